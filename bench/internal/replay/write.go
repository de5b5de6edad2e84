package replay

import (
	"bufio"
	"cmp"
	"context"
	"io"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// Print does the work of muster match: it runs arrivals on an engine of its
// own, writes one match a line, and shows each report to step.
func Print(ctx context.Context, rules domain.Rules, workers int, arrivals []domain.Arrival, to io.Writer, step func(actors.Report)) (Summary, error) {
	engine, err := Start(ctx, rules, workers)
	if err != nil {
		return Summary{}, err
	}
	defer engine.Close()
	var tally Tally
	out := newWriter(to)
	err = Run(ctx, engine, arrivals, func(r actors.Report) error {
		tally.Add(r)
		step(r)
		return out.Write(r.Matches)
	})
	return tally.Summary(), cmp.Or(err, out.Close())
}

// A writer prints one match a line, beside the work that finds the next ones.
type writer struct {
	queue chan []*domain.Match
	done  chan struct{}
	err   error // set before done is closed
}

// newWriter returns a writer that must be closed.
func newWriter(out io.Writer) *writer {
	w := &writer{queue: make(chan []*domain.Match, 16), done: make(chan struct{})}
	go func() {
		defer close(w.done)
		buffer := bufio.NewWriterSize(out, 256<<10)
		for matches := range w.queue {
			for _, m := range matches {
				text, err := appendMatch(buffer.AvailableBuffer(), m)
				if err == nil {
					_, err = buffer.Write(text)
				}
				if w.err = err; err != nil {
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
