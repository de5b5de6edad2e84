package actors

import (
	"cmp"
	"context"
	"errors"
	"slices"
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
	// sweepTimeout ends each half of a sweep that has much to do. The next sweep goes on from there.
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
	for _, half := range []func(context.Context) error{e.compact, e.endOverdue} {
		e.every(sweeps, sweepTimeout, func(ctx context.Context) {
			if !e.sweeps() {
				return
			}
			if err := half(ctx); err != nil && ctx.Err() == nil {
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

// sweep is both halves, for virtual time.
func (e *Engine) sweep(ctx context.Context) error {
	return errors.Join(e.compact(ctx), e.endOverdue(ctx))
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

// endOverdue voids overdue matches, and ends the tickets of their leavers. No client
// repeats a sweep that fails, and those matches are overdue no longer, so it remembers them.
func (e *Engine) endOverdue(ctx context.Context) error {
	failures := []error{e.voidOverdue(ctx)}
	pending := e.voided
	e.voided = nil
	for matches := range slices.Chunk(pending, overduePage) {
		if err := e.enforceOnLeavers(ctx, matches...); err != nil {
			e.voided = append(e.voided, matches...)
			failures = append(failures, err)
		}
	}
	e.voided = slices.Compact(slices.Sorted(slices.Values(e.voided)))
	return cmp.Or(failures...)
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
		e.voided = append(e.voided, void.Matches...) // a call that fails may yet have landed
		if _, err := e.site.Call(ctx, store.RatingActor, void); err != nil {
			return err
		}
		filter.After = overdue[len(overdue)-1].ID
		more = len(overdue) == overduePage
	}
	return nil
}
