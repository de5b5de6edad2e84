package harness

import (
	"context"

	"github.com/muster/muster/bench/internal/layouts"
	"github.com/muster/muster/domain"
)

// Workloads lists the built-in work of [Layouts].
func Workloads() []string { return layouts.Workloads() }

// Work is what to compare the layouts on.
type Work struct {
	Rules domain.Rules
	// Queue may be empty if the rules have only one, or to run all of a trace's queues.
	Queue string
	// Workloads are some of [Workloads]. With none and no Trace, all of them run.
	Workloads []string
	Trace     *Trace
	// Seeds is how many maps each patrol is run on.
	Seeds int
}

// Layouts runs every layout on the same work.
func Layouts(ctx context.Context, o Options, w Work) (_ *Result, err error) {
	if err := checkSeeds(w.Seeds); err != nil {
		return nil, err
	}
	plan := layouts.Plan{Rules: w.Rules, Workloads: w.Workloads, Seed: o.Seed, Seeds: w.Seeds, Progress: o.Progress}
	if w.Queue != "" {
		plan.Queue, _, err = w.Rules.Queue(w.Queue)
		if err != nil {
			return nil, err
		}
	}
	if w.Trace != nil {
		plan.Trace = w.Trace.file.Items
		if len(plan.Trace) == 0 {
			return nil, domain.ErrInvalid.Errorf("the trace has no tickets")
		} else if plan.Queue != "" {
			plan.Trace = w.Trace.ticketsFor(plan.Queue)
			if len(plan.Trace) == 0 {
				return nil, domain.ErrInvalid.Errorf("the trace has no tickets for queue %s", plan.Queue)
			}
		}
	}
	section, err := layouts.Compare(ctx, plan)
	if err != nil {
		return nil, err
	}
	result := resultOf("muster bench layouts", section)
	result.json = section.Tables[0]
	return result, nil
}
