package trace

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

// mostWarnings is how many of one kind are spelled out.
const mostWarnings = 10

// A File is what was read, with the line of each item.
type File[T any] struct {
	Items []T
	Lines []int
	// Warnings are about what was passed over.
	Warnings []string
}

// Tickets reads a trace, checks it against the rules, and puts it in order of
// time and then of line. An error names the first bad line and its field.
func Tickets(r io.Reader, rules domain.Rules) (File[domain.Arrival], error) {
	file, err := Read(r, domain.MaxRequestBytes, func(d *decode.Decoder, rec Record) (domain.Arrival, error) {
		a, err := d.Arrival(rec.Text)
		if err != nil {
			return a, err
		}
		if a.ID == "" {
			a.ID = fmt.Sprint("line-", rec.number)
		}
		a.TicketRequest, err = rules.Normalise(a.TicketRequest)
		return a, err
	})
	file.Warnings = append(file.Warnings, strays(file, rules)...)
	if err != nil || slices.IsSortedFunc(file.Items, func(a, b domain.Arrival) int { return a.QueuedAt.Compare(b.QueuedAt) }) {
		return file, err
	}
	order := make([]int, len(file.Items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(file.Items[a].QueuedAt.Compare(file.Items[b].QueuedAt), a-b) })
	sorted := File[domain.Arrival]{make([]domain.Arrival, len(order)), make([]int, len(order)), file.Warnings}
	for to, from := range order {
		sorted.Items[to], sorted.Lines[to] = file.Items[from], file.Lines[from]
	}
	return sorted, nil
}

// strays warns of each region that has too few players for one match beside
// one that has enough, since its name is probably a slip.
func strays(file File[domain.Arrival], rules domain.Rules) (warnings []string) {
	type place struct{ queue, region string }
	players, enough := map[place]int{}, false
	few := func(p place) bool { return players[p] < rules.Queues[p.queue].Teams*rules.Queues[p.queue].Seats() }
	var firsts []int
	for i := range file.Items {
		a := &file.Items[i]
		p := place{a.Queue, a.Region}
		if players[p] += len(a.Players); players[p] == len(a.Players) {
			firsts = append(firsts, i)
		}
		enough = enough || !few(p)
	}
	for _, i := range firsts {
		if p := (place{file.Items[i].Queue, file.Items[i].Region}); enough && few(p) && len(warnings) < mostWarnings {
			warnings = append(warnings, fmt.Sprintf("line %d: region %q has too few players in %s for one match (%d)", file.Lines[i], p.region, p.queue, players[p]))
		}
	}
	return warnings
}

// A page is records that one goroutine decodes.
type page[T any] struct {
	records []Record
	items   []T
	lines   []int
	unknown []string
	err     error
}

func (p *page[T]) decode(d *decode.Decoder, parse func(*decode.Decoder, Record) (T, error)) {
	p.items, p.lines, d.Unknown = make([]T, len(p.records)), make([]int, len(p.records)), nil
	for i, rec := range p.records {
		var err error
		if p.items[i], err = parse(d, rec); err != nil {
			p.err = AtLine(rec.line, err)
			break
		}
		p.lines[i] = rec.line
	}
	p.records, p.unknown = nil, d.Unknown
}

// Read decodes a file on every processor, while it is still being cut into records of up to so many bytes.
func Read[T any](r io.Reader, maxBytes int, parse func(*decode.Decoder, Record) (T, error)) (File[T], error) {
	const pageSize = 1024
	var (
		pages    []*page[T]
		decoders sync.WaitGroup
		failed   atomic.Bool
		work     = make(chan *page[T], runtime.GOMAXPROCS(0))
	)
	for range cap(work) {
		decoders.Go(func() {
			d := decode.Decoder{Tolerant: true}
			for p := range work {
				if p.decode(&d, parse); p.err != nil {
					failed.Store(true)
				}
			}
		})
	}
	var err error
	for s := newScanner(r, maxBytes); err == nil && !failed.Load(); {
		p := &page[T]{records: make([]Record, 0, pageSize)}
		for len(p.records) < pageSize && err == nil {
			var rec Record
			if rec, err = s.next(); err == nil {
				p.records = append(p.records, rec)
			}
		}
		pages = append(pages, p)
		work <- p
	}
	close(work)
	decoders.Wait()
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return join(pages, pageSize, err)
}

// join puts the pages together. A bad record comes before whatever stopped the scanner.
func join[T any](pages []*page[T], pageSize int, scanErr error) (File[T], error) {
	var unknown []string
	count := 0
	for _, p := range pages {
		if p.err != nil {
			return File[T]{}, p.err
		}
		count += len(p.items)
		for _, name := range p.unknown {
			if quoted := fmt.Sprintf("%q", name); len(unknown) < 8 && !slices.Contains(unknown, quoted) {
				unknown = append(unknown, quoted)
			}
		}
	}
	if scanErr != nil {
		return File[T]{}, scanErr
	}
	file := File[T]{Items: make([]T, count), Lines: make([]int, count)}
	var copying sync.WaitGroup
	for i, p := range pages {
		copying.Go(func() {
			copy(file.Items[i*pageSize:], p.items)
			copy(file.Lines[i*pageSize:], p.lines)
		})
	}
	if copying.Wait(); len(unknown) > 0 {
		file.Warnings = []string{"ignoring unknown fields: " + strings.Join(unknown, ", ")}
	}
	return file, nil
}
