package actors

import (
	"container/heap"
	"context"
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
	cancels cancels
	batch   batch
	report  Report
}

// A Report is what happened in one [Virtual.Advance]. It shares memory with the
// engine, so copy what you want to change.
type Report struct {
	// Matches are in order of tick, queue, region and commit.
	Matches  []*domain.Match
	TimedOut []*domain.Ticket
	// Cancelled are the tickets whose CancelAt came.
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
	if options.Store == nil {
		options.Store = store.Wrap(store.NewMemory(options.KeepEvents > 0))
	}
	v := new(Virtual)
	var err error
	if v.Engine, err = start(ctx, options, v.Now); err != nil {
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
	defer func() { v.report = Report{} }()
	for i := range arrivals {
		a := &arrivals[i]
		if a.QueuedAt.After(to) || a.QueuedAt.Before(v.Now()) {
			return v.report, domain.ErrInvalid.Errorf("arrival %d, at %v, is out of order or past %v", i, a.QueuedAt, to)
		}
		if err := v.runUpTo(ctx, a.QueuedAt, false); err != nil {
			return v.report, err
		}
		if err := v.admit(ctx, i, a); err != nil {
			return v.report, err
		}
	}
	err := v.runUpTo(ctx, to, true)
	return v.report, err
}

// runUpTo runs the cancels and ticks before a time, and the cancels at it. The last call of an Advance finishes that moment too.
func (v *Virtual) runUpTo(ctx context.Context, to time.Time, last bool) error {
	for {
		tick, due := v.nextTick()
		if due = due && (tick.Before(to) || last && tick.Equal(to)); !due {
			tick = to
		}
		if len(v.cancels) > 0 && !v.cancels[0].at.After(tick) {
			if err := v.cancelAt(ctx, heap.Pop(&v.cancels).(cancellation)); err != nil {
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
	for _, r := range v.host.Regions() {
		if at, ok := v.dueOf(r); ok && (!due || at.Before(next)) {
			next, due = at, true
		}
	}
	return next, due
}

func (v *Virtual) dueOf(r *region.Region) (time.Time, bool) {
	at, due := r.Due()
	if soonest := v.soonestTick(r); at.Before(soonest) {
		at = soonest
	}
	return at, due
}

// soonestTick is a region's first tick from now on that has not been run.
func (v *Virtual) soonestTick(r *region.Region) time.Time {
	if now := v.Now(); now.After(v.ticked) {
		return r.NextTick(now.Add(-1))
	}
	return r.NextTick(v.ticked)
}

func (v *Virtual) tick(ctx context.Context, at time.Time) (err error) {
	var due []*region.Region
	for _, r := range v.host.Regions() {
		if next, ok := v.dueOf(r); ok && next.Equal(at) {
			due = append(due, r)
		}
	}
	v.moveTo(at)
	v.ticked = at
	waits := make([]func(context.Context) (region.Ticked, error), len(due))
	for i, r := range due {
		waits[i] = r.Tick(at)
	}
	for _, wait := range waits {
		did, failure := wait(ctx)
		if failure != nil {
			err = failure
			continue
		}
		v.report.Matches, v.report.TimedOut = append(v.report.Matches, did.Matches...), append(v.report.TimedOut, did.TimedOut...)
	}
	return err
}
