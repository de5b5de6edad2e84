package actors

import (
	"context"
	"errors"
	"time"

	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/sums"
)

const (
	probeEvery = 250 * time.Millisecond
	// probeTimeout is short, so that a probe on a silent connection soon makes way for one on another.
	probeTimeout = 3 * time.Second
	sweepEvery   = 10 * time.Second
	// sweepTimeout ends each part of a sweep that has much to do. The next sweep goes on from there.
	sweepTimeout = 30 * time.Second
	// overduePage is how many matches without a result are voided in one commit.
	overduePage = 128
	// keepLessons is how long a region that has emptied keeps what it learned.
	keepLessons = 24 * time.Hour
)

// keepHouse looks after the store until the engine closes. Each chore has a goroutine, so none waits for another.
func (e *Engine) keepHouse(ctx context.Context) {
	o := e.options
	e.every(probeEvery, probeTimeout, e.store.probe)
	e.keepRules()
	e.takeOver()
	e.every(recountEvery, store.Patience, e.recount)
	e.watchDisk(ctx)
	sweeps := max(probeEvery, min(sweepEvery, o.KeepEvents/2, o.KeepMatches/2, o.ResultTimeout/2))
	for _, part := range e.sweepParts() {
		e.every(sweeps, sweepTimeout, func(ctx context.Context) {
			if !e.sweeps() {
				return
			}
			if err := part(ctx); err != nil && ctx.Err() == nil {
				o.Logger.Warn("sweeping the store failed", "cause", err)
			}
		})
	}
}

// keepRules follows the stored rules: another node's, or those of a commit that failed and yet landed.
// It looks at the pools under each version.
func (e *Engine) keepRules() {
	period := sweepEvery
	complaint := ""
	checked := e.inForce.Load()
	if e.member != nil {
		period = rulesEvery
	}
	e.every(period, store.Patience, func(ctx context.Context) {
		if err := e.followRules(ctx); errors.Is(err, errUnreadRules) && err.Error() != complaint {
			complaint = err.Error()
			e.options.Logger.Error("keeping the rules in force", "cause", err)
		}
	})
	e.workers.Go(func() { e.tendPools(e.life) })
	e.every(time.Second, store.Patience, func(ctx context.Context) {
		if d := e.inForce.Load(); d != checked {
			checked = d
			e.tendPools(ctx)
		}
		_ = e.readLearned(ctx, checked) // until the store answers, regions go by what they last knew
	})
}

// every repeats a chore in the background, with a deadline each time.
func (e *Engine) every(period, timeout time.Duration, chore func(context.Context)) {
	e.workers.Go(func() {
		ticks := time.NewTicker(period)
		defer ticks.Stop()
		for {
			select {
			case <-ticks.C:
				ctx, cancel := context.WithTimeout(e.life, timeout)
				chore(ctx)
				cancel()
			case <-e.life.Done():
				return
			}
		}
	})
}

func (e *Engine) sweepParts() []func(context.Context) error {
	return []func(context.Context) error{e.compact, e.voidOverdue, e.enforceOnBarred}
}

// sweep is all the parts in turn, for virtual time.
func (e *Engine) sweep(ctx context.Context) (err error) {
	for _, part := range e.sweepParts() {
		err = errors.Join(err, part(ctx))
	}
	return err
}

// compact deletes old records.
func (e *Engine) compact(ctx context.Context) error {
	now := e.now()
	o := e.options
	return e.store.Compact(ctx, store.Horizon{
		Tickets: now.Add(-keepTickets), Matches: now.Add(-o.KeepMatches), Events: now.Add(-o.KeepEvents),
		Players: now.Add(-o.KeepMatches), Regions: now.Add(-keepLessons), Sums: sums.FirstKept(now),
	})
}

// voidOverdue finishes the matches whose result is overdue, a page at a time, so that other results get in between.
func (e *Engine) voidOverdue(ctx context.Context) error {
	filter := store.Filter{ReadyBefore: e.now().Add(-e.options.ResultTimeout), Limit: overduePage}
	for more := true; more; {
		page, cancel := store.Within(ctx)
		overdue, err := e.store.ListMatches(page, filter)
		cancel()
		if len(overdue) == 0 {
			return err
		}
		void := new(rater.Void)
		for _, m := range overdue {
			void.Matches = append(void.Matches, m.ID)
		}
		if _, err := e.site.Call(ctx, store.RatingActor, void); err != nil {
			return err
		}
		filter.After = overdue[len(overdue)-1].ID
		more = len(overdue) == overduePage
	}
	return nil
}
