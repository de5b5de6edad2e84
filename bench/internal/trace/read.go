package trace

import (
	"cmp"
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

// A Parser makes an item of a record, whose text it may not keep.
type Parser[T any] func(*decode.Decoder, Record) (T, error)

// A skip is a parser's error for a record that is to be left out, and does not spoil the file.
type skip struct{ error }

// A page is records that one goroutine decodes. Its memory serves a later page once its items are taken.
type page[T any] struct {
	File[T]
	records []Record
	text    []byte // of the records
	decoder decode.Decoder
	skips   []string // the first few
	err     error
	done    chan struct{}
}

// reset makes a page empty.
func (p *page[T]) reset() {
	p.File = File[T]{Items: p.Items[:0], Lines: p.Lines[:0]}
	p.records, p.text = p.records[:0], p.text[:0]
	p.skips = nil
	p.err = nil
	p.done = make(chan struct{})
}

// add copies a record out of the scanner's memory.
func (p *page[T]) add(rec Record) {
	start := len(p.text)
	p.text = append(p.text, rec.Text...)
	rec.Text = p.text[start:]
	p.records = append(p.records, rec)
}

func (p *page[T]) decode(parse Parser[T]) {
	defer close(p.done)
	p.decoder.Tolerant = true
	for _, rec := range p.records {
		item, err := parse(&p.decoder, rec)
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
}

// A reader decodes a few pages ahead of its caller, on every processor.
type reader[T any] struct {
	scanner *scanner // nil once it has stopped
	parse   Parser[T]
	ahead   []*page[T]
	taken   *page[T] // the last that was returned
	unknown []string
	// skips has the causes of the first few of the skipped records.
	skips   []string
	skipped int
}

// next returns the next page, which holds until the next call, or io.EOF.
func (r *reader[T]) next() (File[T], error) {
	for r.scanner != nil && len(r.ahead) < 2*runtime.GOMAXPROCS(0) {
		r.scanPage()
	}
	if len(r.ahead) == 0 {
		return File[T]{}, io.EOF
	}
	p := r.ahead[0]
	r.ahead = slices.Delete(r.ahead, 0, 1)
	r.taken = p
	<-p.done
	r.skipped += p.Skipped
	r.skips = append(r.skips, p.skips[:min(len(p.skips), mostWarnings-len(r.skips))]...)
	for _, name := range p.decoder.Unknown {
		if quoted := fmt.Sprintf("%q", name); len(r.unknown) < 8 && !slices.Contains(r.unknown, quoted) {
			r.unknown = append(r.unknown, quoted)
		}
	}
	return p.File, p.err
}

func (r *reader[T]) scanPage() {
	p := cmp.Or(r.taken, new(page[T]))
	r.taken = nil
	p.reset()
	for len(p.records) < pageSize {
		rec, err := r.scanner.next()
		if err != nil {
			r.scanner = nil
			if !errors.Is(err, io.EOF) {
				p.err = err
			}
			break
		}
		p.add(rec)
	}
	r.ahead = append(r.ahead, p)
	go p.decode(r.parse)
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
			items, lines = append(items, slices.Clone(p.Items)), append(lines, p.Lines...)
			skipped += p.Skipped
		}
	}
}
