// Package replay runs a trace through the engine in virtual time, and sums up the matches.
package replay

import (
	"context"
	"log/slog"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
)

// Start returns an engine for a replay. Nobody is there to answer a ready check, so it has none.
func Start(ctx context.Context, rules domain.Rules, workers int) (*actors.Virtual, error) {
	rules = rules.Clone()
	for _, q := range rules.Queues {
		q.ReadyCheck = 0
	}
	options := actors.Options{Rules: rules, Workers: workers, ReportsOnly: true, Logger: slog.Default()}
	return actors.StartVirtual(ctx, options)
}

// A Step is a report, with the arrivals that its refusals index. Those hold only while it is shown.
type Step struct {
	actors.Report
	Arrivals trace.File[domain.Arrival]
}

// Run admits a source's arrivals, and ticks until no ticket is left. It shows each step, with matches numbered m1,
// m2 and so on.
func Run(ctx context.Context, engine *actors.Virtual, source Source, show func(Step) error) error {
	matches := docket{open: map[string]*domain.Match{}}
	tick := time.Hour
	for _, q := range engine.Rules().Queues {
		tick = min(tick, q.Tick)
	}
	steps := stepper{source: source}
	advance := func(to time.Time, arrivals trace.File[domain.Arrival]) (err error) {
		var report actors.Report
		if steps.open {
			report, err = engine.Admit(ctx, arrivals.Items)
		} else {
			report, err = engine.Advance(ctx, to, arrivals.Items)
		}
		if err != nil {
			return err
		}
		report.Matches = matches.settle(report, to)
		return show(Step{report, arrivals})
	}

	for {
		arrivals, err := steps.next()
		if err != nil {
			return err
		} else if len(arrivals.Items) == 0 {
			break
		} else if err := advance(steps.latest, arrivals); err != nil {
			return err
		}
	}
	// The steps grow, since most tickets go early and the last may wait for days.
	for stride := tick; engine.Waiting() > 0; stride += stride / 8 {
		if err := advance(engine.Now().Add(stride), trace.File[domain.Arrival]{}); err != nil {
			return err
		}
	}
	const never = 1 << 62
	return show(Step{Report: actors.Report{Matches: matches.settle(actors.Report{}, engine.Now().Add(never))}})
}
