package harness

import (
	"context"

	"github.com/muster/muster/bench/internal/speed"
	"github.com/muster/muster/domain"
)

// Speed times workloads of so many tickets, and reports the median of some runs.
func Speed(ctx context.Context, o Options, tickets, runs int) (*Result, error) {
	const fewest, most = 100, 1_000_000
	if tickets < fewest || tickets > most {
		return nil, domain.ErrInvalid.Errorf("%d is not from %d to %d", tickets, fewest, most).In("tickets")
	} else if runs < 1 || runs > mostSeeds {
		return nil, domain.ErrInvalid.Errorf("%d is not from 1 to %d", runs, mostSeeds).In("runs")
	}
	section, err := speed.Measure(ctx, speed.Plan{Tickets: tickets, Runs: runs, Seed: o.Seed, Progress: o.Progress})
	if err != nil {
		return nil, err
	}
	return resultOf("muster bench speed", section), nil
}
