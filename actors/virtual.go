package actors

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Virtual is an engine whose clock moves only in [Virtual.Advance]. The same
// calls give the same matches, but for their ids, whatever the workers and the
// layout. It is for one goroutine.
type Virtual struct {
	*Engine
	clock   atomic.Int64
	ticked  time.Time // the latest tick
	swept   time.Time
	agenda  agenda
	cancels timeline[cancellation]
	batch   batch
	report  Report
}

// A Report is what happened in one [Virtual.Advance]. It shares memory with the
// engine, so copy what you want to change.
type Report struct {
	// Matches are in order of tick, queue, region and commit.
	Matches []*domain.Match
	// Updated has running matches as they stood each time that a tick seated joiners in them.
	Updated  []*domain.Match
	TimedOut []*domain.Ticket
	// Cancelled are the tickets whose CancelAt came, and those that a cooldown has ended since the last report.
	Cancelled []*domain.Ticket
	// Refused has the arrivals that made no new ticket, in order.
	Refused []Refusal
}

// A Refusal names an arrival by its index. For a repeat of a ticket, Err is nil.
type Refusal struct {
	Arrival int
	Err     error
}

// StartVirtual runs an engine in virtual time, which starts at the Unix epoch.
// With no store given it keeps no events, unless KeepEvents is set.
func StartVirtual(ctx context.Context, options Options) (*Virtual, error) {
	inMemory := options.Store == nil
	if inMemory && options.ReportsOnly {
		options.Store = store.Wrap(store.NewLean())
	} else if inMemory {
		options.Store = store.Wrap(store.NewMemory(options.KeepEvents > 0))
	}
	if inMemory {
		options = options.inMemory()
		options.unsummed = true
	}
	v := &Virtual{agenda: agenda{next: map[*region.Region]time.Time{}}}
	options.rescheduled = v.agenda.note
	options.withdrawn = func(t *domain.Ticket) { v.report.Cancelled = append(v.report.Cancelled, t) }
	var err error
	v.Engine, err = start(ctx, options, v.Now)
	if err != nil {
		return nil, err
	}
	return v, nil
}

// Now is the virtual time.
func (v *Virtual) Now() time.Time { return time.Unix(0, v.clock.Load()).UTC() }

func (v *Virtual) moveTo(t time.Time) { v.clock.Store(max(v.clock.Load(), t.UnixNano())) }

// Waiting is the number of live tickets.
func (v *Virtual) Waiting() int { return int(v.waiting.Load()) }

// Advance moves the clock to a time. On the way it admits the arrivals, which
// must be in time order and not past it, cancels each at its CancelAt, and runs
// every tick that has work. A tick sees what happened up to and including its
// own moment. The engine keeps the arrivals' data, so do not change them afterwards.
func (v *Virtual) Advance(ctx context.Context, to time.Time, arrivals []domain.Arrival) (Report, error) {
	err := v.admitAll(ctx, to, arrivals)
	if err == nil {
		err = v.runUpTo(ctx, to, true)
	}
	return v.takeReport(), err
}

// Admit is [Virtual.Advance] to the last of some arrivals, but leaves that moment open: a tick
// at it waits for the next Advance. So a crowd that comes at once need not be held at once.
func (v *Virtual) Admit(ctx context.Context, arrivals []domain.Arrival) (_ Report, err error) {
	if len(arrivals) > 0 {
		err = v.admitAll(ctx, arrivals[len(arrivals)-1].QueuedAt, arrivals)
	}
	if err == nil {
		err = v.flush(ctx)
	}
	return v.takeReport(), err
}

// takeReport hands over what has happened since the last one.
func (v *Virtual) takeReport() Report {
	report := v.report
	v.report = Report{}
	slices.SortFunc(report.Refused, func(a, b Refusal) int { return cmp.Compare(a.Arrival, b.Arrival) })
	return report
}

func (v *Virtual) admitAll(ctx context.Context, to time.Time, arrivals []domain.Arrival) error {
	if err := v.herald.Flush(ctx); err != nil { // the news of the requests since the last call
		return err
	}
	for i := range arrivals {
		a := &arrivals[i]
		if a.QueuedAt.After(to) || a.QueuedAt.Before(v.Now()) {
			return domain.ErrInvalid.Errorf("arrival %d, at %v, is out of order or past %v", i, a.QueuedAt, to)
		}
		if err := v.runUpTo(ctx, a.QueuedAt, false); err != nil {
			return err
		}
		if err := v.admit(ctx, i, a); err != nil {
			return err
		}
	}
	return nil
}

// runUpTo runs the cancels and ticks before a time, and the cancels at it.
// The last call of an Advance finishes that moment too.
func (v *Virtual) runUpTo(ctx context.Context, to time.Time, last bool) error {
	for {
		tick, due := v.nextTick()
		inRange := tick.Before(to) || last && tick.Equal(to)
		due = due && inRange
		if !due {
			tick = to
		}
		if len(v.cancels) > 0 && !v.cancels[0].at.After(tick) {
			next := v.cancels.take()
			if err := v.cancelAt(ctx, next.at, next.what); err != nil {
				return err
			}
			continue
		}
		var err error
		switch {
		case (due || last) && v.batch.size > 0:
			err = v.flush(ctx)
		case due:
			err = v.tick(ctx, tick)
		default:
			v.moveTo(to)
			return v.sweepIfDue(ctx)
		}
		if err != nil {
			return err
		}
	}
}

// sweepIfDue is only reached at times that the caller chose, so that what has
// been forgotten never depends on which ticks had work.
func (v *Virtual) sweepIfDue(ctx context.Context) error {
	if v.Now().Sub(v.swept) < keepTickets/2 {
		return nil
	}
	if err := v.flush(ctx); err != nil {
		return err
	}
	v.swept = v.Now()
	return v.sweep(ctx)
}

// nextTick is the first that has work, counting what the batch will give.
func (v *Virtual) nextTick() (next time.Time, due bool) {
	if v.batch.size > 0 {
		return v.batch.nextTick, true
	}
	return v.firstTick()
}
