package replay

import (
	"errors"
	"io"
	"time"

	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
)

// stepSize is about how many arrivals the engine is given between two reports.
const stepSize = 2048

var errOutOfOrder = errors.New("the tickets are not in time order")

// A Source returns some more arrivals in time order, or io.EOF, as often as it is asked.
type Source func() (trace.File[domain.Arrival], error)

// Pages is the source of a file in memory.
func Pages(file trace.File[domain.Arrival]) Source {
	return func() (page trace.File[domain.Arrival], _ error) {
		page.Skipped = file.Skipped
		file.Skipped = 0
		n := min(len(file.Items), stepSize)
		page.Items, file.Items = file.Items[:n], file.Items[n:]
		if n == 0 {
			return page, io.EOF
		} else if file.Lines == nil {
			page.Lines = make([]int, n)
		} else {
			page.Lines, file.Lines = file.Lines[:n], file.Lines[n:]
		}
		return page, nil
	}
}

// A stepper cuts a source into steps, at the same places however it was paged.
type stepper struct {
	source Source
	rest   trace.File[domain.Arrival]
	step   trace.File[domain.Arrival]
	latest time.Time
	// open says that more arrivals come at the latest moment.
	open bool
}

// next returns a step, which holds until the next call and is empty at the end. It ends with a whole moment, unless
// that has a crowd.
func (s *stepper) next() (step trace.File[domain.Arrival], err error) {
	step.Items, step.Lines = s.step.Items[:0], s.step.Lines[:0]
	defer func() { s.step = step }()
	for s.open = false; ; {
		for len(s.rest.Items) == 0 {
			s.rest, err = s.source()
			if errors.Is(err, io.EOF) {
				return step, nil
			} else if err != nil {
				return step, err
			}
		}
		a := &s.rest.Items[0]
		if a.QueuedAt.Before(s.latest) {
			return step, errOutOfOrder
		}
		if len(step.Items) >= stepSize && a.QueuedAt.After(s.latest) {
			return step, nil
		}
		s.open = len(step.Items) >= 2*stepSize
		if s.open {
			return step, nil
		}
		step.Items = append(step.Items, *a)
		step.Lines = append(step.Lines, s.rest.Lines[0])
		s.latest = a.QueuedAt
		s.rest.Items, s.rest.Lines = s.rest.Items[1:], s.rest.Lines[1:]
	}
}
