// Package replay runs a trace through the engine in virtual time, and sums up the matches.
package replay

import (
	"context"
	"log/slog"
	"strconv"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// stepSize is about how many arrivals the engine is given between two reports.
const stepSize = 2048

// Start returns an engine for a replay. Nobody is there to answer a ready check, so it has none.
func Start(ctx context.Context, rules domain.Rules, workers int) (*actors.Virtual, error) {
	rules = rules.Clone()
	for _, q := range rules.Queues {
		q.ReadyCheck = 0
	}
	return actors.StartVirtual(ctx, actors.Options{Rules: rules, Workers: workers, Logger: slog.Default()})
}

// Run admits arrivals that are in time order, and ticks until no ticket is
// left. It hands each report to step, with matches numbered m1, m2 and so on,
// and refusals indexed into arrivals.
func Run(ctx context.Context, engine *actors.Virtual, arrivals []domain.Arrival, step func(actors.Report) error) error {
	matches, tick := 0, time.Hour
	for _, q := range engine.Rules().Queues {
		tick = min(tick, q.Tick)
	}
	advance := func(to time.Time, first, end int) error {
		report, err := engine.Advance(ctx, to, arrivals[first:end])
		if err != nil {
			return err
		}
		numbered := make([]domain.Match, len(report.Matches))
		for i, m := range report.Matches {
			matches++
			numbered[i], report.Matches[i] = *m, &numbered[i]
			numbered[i].ID = "m" + strconv.Itoa(matches)
		}
		for i := range report.Refused {
			report.Refused[i].Arrival += first
		}
		return step(report)
	}

	for first := 0; first < len(arrivals); {
		end := min(first+stepSize, len(arrivals))
		for end < len(arrivals) && arrivals[end].QueuedAt.Equal(arrivals[end-1].QueuedAt) {
			end++ // a tick at this moment must see them all
		}
		if err := advance(arrivals[end-1].QueuedAt, first, end); err != nil {
			return err
		}
		first = end
	}
	// The steps grow, since most tickets go early and the last may wait for days.
	for stride := tick; engine.Waiting() > 0; stride += stride / 8 {
		if err := advance(engine.Now().Add(stride), 0, 0); err != nil {
			return err
		}
	}
	return nil
}
