package trace

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"github.com/muster/muster/domain/decode"
)

const pageSize = 1024

// A File is what was read, with the line of each item.
type File[T any] struct {
	Items []T
	Lines []int
	// Warnings are about what was passed over.
	Warnings []string
}

// A Parser makes an item of a record.
type Parser[T any] func(*decode.Decoder, Record) (T, error)

// A page is records that one goroutine decodes.
type page[T any] struct {
	File[T]
	unknown []string
	err     error
	done    chan struct{}
}

func (p *page[T]) decode(records []Record, parse Parser[T]) {
	defer close(p.done)
	d := decode.Decoder{Tolerant: true}
	p.Items, p.Lines = make([]T, len(records)), make([]int, len(records))
	for i, rec := range records {
		var err error
		if p.Items[i], err = parse(&d, rec); err != nil {
			p.err = AtLine(rec.line, err) // it comes before whatever stopped the scanner
			return
		}
		p.Lines[i] = rec.line
	}
	p.unknown = d.Unknown
}

// A reader decodes a few pages ahead of its caller, on every processor.
type reader[T any] struct {
	scanner *scanner // nil once it has stopped
	parse   Parser[T]
	ahead   []*page[T]
	unknown []string
}

// next returns the next page, or io.EOF.
func (r *reader[T]) next() (File[T], error) {
	for r.scanner != nil && len(r.ahead) < 2*runtime.GOMAXPROCS(0) {
		r.scanPage()
	}
	if len(r.ahead) == 0 {
		return File[T]{}, io.EOF
	}
	p := r.ahead[0]
	r.ahead = slices.Delete(r.ahead, 0, 1)
	<-p.done
	for _, name := range p.unknown {
		if quoted := fmt.Sprintf("%q", name); len(r.unknown) < 8 && !slices.Contains(r.unknown, quoted) {
			r.unknown = append(r.unknown, quoted)
		}
	}
	return p.File, p.err
}

func (r *reader[T]) scanPage() {
	p, records := &page[T]{done: make(chan struct{})}, make([]Record, 0, pageSize)
	for len(records) < pageSize && r.scanner != nil {
		if rec, err := r.scanner.next(); err == nil {
			records = append(records, rec)
		} else if r.scanner = nil; !errors.Is(err, io.EOF) {
			p.err = err
		}
	}
	r.ahead = append(r.ahead, p)
	go p.decode(records, r.parse)
}

func (r *reader[T]) warnings() []string {
	if len(r.unknown) == 0 {
		return nil
	}
	return []string{"ignoring unknown fields: " + strings.Join(r.unknown, ", ")}
}

// Read decodes a whole file, whose records have up to so many bytes. An error names the first bad line.
func Read[T any](in io.Reader, maxBytes int, parse Parser[T]) (File[T], error) {
	r := reader[T]{scanner: newScanner(in, maxBytes), parse: parse}
	return gather(r.next, r.warnings)
}

func gather[T any](next func() (File[T], error), warnings func() []string) (File[T], error) {
	var items [][]T
	var lines []int
	for {
		switch p, err := next(); {
		case errors.Is(err, io.EOF):
			return File[T]{slices.Concat(items...), lines, warnings()}, nil
		case err != nil:
			return File[T]{}, err
		default:
			items, lines = append(items, p.Items), append(lines, p.Lines...)
		}
	}
}
