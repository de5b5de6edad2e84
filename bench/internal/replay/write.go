package replay

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
)

// A Printer replays tickets on an engine of its own, and writes one match a line. Only its rules are required.
type Printer struct {
	Rules   domain.Rules
	Workers int
	// Matched hears that so many more players have a match.
	Matched func(players int)
	Warn    func(warning string)
}

func (p Printer) warn(warnings ...string) {
	for i := 0; i < len(warnings) && p.Warn != nil; i++ {
		p.Warn(warnings[i])
	}
}

// Print runs a source to its end.
func (p Printer) Print(ctx context.Context, source Source, to io.Writer) (Summary, error) {
	engine, err := Start(ctx, p.Rules, p.Workers)
	if err != nil {
		return Summary{}, err
	}
	defer engine.Close()
	tally := newTally(p.Rules)
	out := newWriter(to, tally.AddMatch)
	counted := func() (trace.File[domain.Arrival], error) {
		page, err := source()
		tally.sum.Refused += page.Skipped
		return page, err
	}
	err = Run(ctx, engine, counted, func(s Step) error {
		for _, r := range s.Refused {
			why := cmp.Or(r.Err, errRepeat)
			line, id := s.Arrivals.Lines[r.Arrival], s.Arrivals.Items[r.Arrival].ID
			p.warn(fmt.Sprintf("line %d: skipped ticket %q: %v", line, id, why))
		}
		matches := s.Matches
		s.Matches = nil // the writer counts them, as it has them at hand
		tally.Add(s.Report)
		if p.Matched != nil {
			p.Matched(playersIn(matches))
		}
		return out.Write(matches)
	})
	err = cmp.Or(err, out.Close())
	return tally.Summary(), err
}

func playersIn(matches []*domain.Match) (players int) {
	for _, m := range matches {
		for i := range m.Teams {
			players += len(m.Teams[i].Players)
		}
	}
	return players
}

var errRepeat = errors.New("it repeats an earlier line")

// A writer prints one match a line, beside the work that finds the next ones.
type writer struct {
	queue chan []*domain.Match
	done  chan struct{}
	err   error // set before done is closed
}

// newWriter returns a writer that must be closed. It shows count each match, on its own goroutine.
func newWriter(out io.Writer, count func(*domain.Match)) *writer {
	w := &writer{queue: make(chan []*domain.Match, 16), done: make(chan struct{})}
	go func() {
		defer close(w.done)
		buffer := bufio.NewWriterSize(out, 256<<10)
		for matches := range w.queue {
			for _, m := range matches {
				count(m)
				text, err := appendMatch(buffer.AvailableBuffer(), m)
				if err == nil {
					_, err = buffer.Write(text)
				}
				w.err = err
				if err != nil {
					return
				}
			}
		}
		w.err = buffer.Flush()
	}()
	return w
}

// Write queues matches, and returns an error that an earlier write met.
func (w *writer) Write(matches []*domain.Match) error {
	select {
	case w.queue <- matches:
		return nil
	case <-w.done:
		return w.err
	}
}

// Close waits until everything is written.
func (w *writer) Close() error {
	close(w.queue)
	<-w.done
	return w.err
}
