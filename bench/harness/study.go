package harness

import (
	"context"
	"fmt"

	"github.com/muster/muster/bench/internal/study"
)

// Studies lists the studies.
func Studies() []string { return study.Names() }

// Study runs one of [Studies], or "all", with each setting repeated on so many seeds.
func Study(ctx context.Context, o Options, name string, seeds int) (*Result, error) {
	if err := checkSeeds(seeds); err != nil {
		return nil, err
	}
	sections, err := study.Run(ctx, name, study.Plan{Seed: o.Seed, Seeds: seeds, Progress: o.Progress})
	if err != nil {
		return nil, err
	}
	title := fmt.Sprintf("muster study: a figure with ± is a mean over %d seeds, and its 95%% interval", seeds)
	return resultOf(title, sections...), nil
}
