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
	// Skipped counts the records that were good, and yet are not among the items.
	Skipped int
}

// A Parser makes an item of a record.
type Parser[T any] func(*decode.Decoder, Record) (T, error)

// A skip is a parser's error for a record that is to be left out, and does not spoil the file.
type skip struct{ error }

// A page is records that one goroutine decodes.
type page[T any] struct {
	File[T]
	unknown []string
	skips   []string // the first few
	err     error
	done    chan struct{}
}

func (p *page[T]) decode(records []Record, parse Parser[T]) {
	defer close(p.done)
	d := decode.Decoder{Tolerant: true}
	p.Items, p.Lines = make([]T, 0, len(records)), make([]int, 0, len(records))
	for _, rec := range records {
		item, err := parse(&d, rec)
		if _, skipped := errors.AsType[skip](err); skipped {
			p.Skipped++
			if len(p.skips) < mostWarnings {
				p.skips = append(p.skips, fmt.Sprintf("line %d: %v", rec.line, err))
			}
			continue
		}
		if err != nil {
			p.err = AtLine(rec.line, err) // it comes before whatever stopped the scanner
			return
		}
		p.Items, p.Lines = append(p.Items, item), append(p.Lines, rec.line)
	}
	p.unknown = d.Unknown
}

// A reader decodes a few pages ahead of its caller, on every processor.
type reader[T any] struct {
	scanner *scanner // nil once it has stopped
	parse   Parser[T]
	ahead   []*page[T]
	unknown []string
	// skips has the causes of the first few of the skipped records.
	skips   []string
	skipped int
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
	r.skipped += p.Skipped
	r.skips = append(r.skips, p.skips[:min(len(p.skips), mostWarnings-len(r.skips))]...)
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

func (r *reader[T]) warnings() (all []string) {
	if len(r.unknown) > 0 {
		all = append(all, "ignoring unknown fields: "+strings.Join(r.unknown, ", "))
	}
	all = append(all, r.skips...)
	if more := r.skipped - len(r.skips); more > 0 {
		all = append(all, fmt.Sprintf("skipped %d more that the rules refuse", more))
	}
	return all
}

// Read decodes a whole file, whose records have up to so many bytes. An error names the first bad line.
func Read[T any](in io.Reader, maxBytes int, parse Parser[T]) (File[T], error) {
	r := reader[T]{scanner: newScanner(in, maxBytes), parse: parse}
	return gather(r.next, r.warnings)
}

func gather[T any](next func() (File[T], error), warnings func() []string) (File[T], error) {
	var items [][]T
	var lines []int
	skipped := 0
	for {
		switch p, err := next(); {
		case errors.Is(err, io.EOF):
			return File[T]{slices.Concat(items...), lines, warnings(), skipped}, nil
		case err != nil:
			return File[T]{}, err
		default:
			items, lines = append(items, p.Items), append(lines, p.Lines...)
			skipped += p.Skipped
		}
	}
}
