package replay

import (
	"bufio"
	"encoding/json"
	"io"

	"github.com/muster/muster/domain"
)

// A Writer prints one match a line, beside the work that finds the next ones.
type Writer struct {
	queue chan []*domain.Match
	done  chan struct{}
	err   error // set before done is closed
}

// NewWriter returns a writer that must be closed.
func NewWriter(out io.Writer) *Writer {
	w := &Writer{queue: make(chan []*domain.Match, 16), done: make(chan struct{})}
	go func() {
		defer close(w.done)
		buffer := bufio.NewWriterSize(out, 256<<10)
		encoder := json.NewEncoder(buffer)
		encoder.SetEscapeHTML(false)
		for matches := range w.queue {
			for _, m := range matches {
				if w.err = encoder.Encode(m); w.err != nil {
					return
				}
			}
		}
		w.err = buffer.Flush()
	}()
	return w
}

// Write queues matches, and returns an error that an earlier write met.
func (w *Writer) Write(matches []*domain.Match) error {
	select {
	case w.queue <- matches:
		return nil
	case <-w.done:
		return w.err
	}
}

// Close waits until everything is written.
func (w *Writer) Close() error {
	close(w.queue)
	<-w.done
	return w.err
}
