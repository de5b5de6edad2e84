// Package tune searches a queue's patience, windows and weights for the best
// rules within a budget, and checks them on data that it did not search on.
package tune

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/bench/internal/trial"
	"github.com/muster/muster/domain"
)

const (
	// caution is the share of a budget that the search aims for, since other data will differ.
	caution = 0.95
	// roundSize is how many settings are tried around one best, whatever the number of processors.
	roundSize = 6
)

// ladder is the first settings tried, by strictness. It starts with the rules as they are.
var ladder = []float64{0, -1, 1, -2, 2, -3, 3, -4.5, -6}

// Data runs rules on some players.
type Data func(context.Context, domain.Rules) (*sim.Record, error)

// A Plan is one queue to tune.
type Plan struct {
	Rules  domain.Rules
	Queue  string
	Budget Budget
	// The search sees only Training.
	Training, HeldOut Data
	Trials            int
	Seed              uint64
	Progress          trial.Progress
	// Notes are for the report.
	Notes []string
}

// A Setting is rules that were tried, and how they did.
type Setting struct {
	Rules domain.Rules
	sim.Measures
	Parts []sim.Part
	turns []float64
}

// An Outcome is what a search found.
type Outcome struct {
	Plan
	// Tried is on the training data, and begins with the rules as they were.
	Tried []Setting
	Best  Setting
	// These two are on the held-out data.
	StartHeldOut, BestHeldOut Setting
	// Prices are those of the best setting, on the training data.
	Prices []sim.Price
}

// Run climbs a ladder from hasty to strict, and then tries ever smaller random steps from the best so far.
func Run(ctx context.Context, p Plan) (*Outcome, error) {
	o := &Outcome{Plan: p}
	random := rand.New(rand.NewPCG(p.Seed, 5))
	for done := 0; done < p.Trials; {
		round := o.rungs()
		if done > 0 {
			round = o.steps(random, 1-0.7*float64(done)/float64(p.Trials))
		}
		round = round[:min(len(round), p.Trials-done)]
		tried, err := o.try(ctx, fmt.Sprintf("settings %d to %d of %d", done+1, done+len(round), p.Trials), p.Training, round)
		if err != nil {
			return nil, err
		}
		o.Tried = append(o.Tried, tried...)
		done += len(round)
		o.Best = slices.MinFunc(o.Tried, o.compare)
	}
	held, err := o.try(ctx, "held-out data", p.HeldOut, [][]float64{o.Tried[0].turns, o.Best.turns})
	if err != nil {
		return nil, err
	}
	o.StartHeldOut, o.BestHeldOut = held[0], held[1]
	best, err := p.Training(ctx, o.Best.Rules)
	if err == nil {
		o.Prices, err = best.Prices(ctx, p.Progress)
	}
	return o, err
}

func (o *Outcome) rungs() (round [][]float64) {
	for _, strictness := range ladder {
		var turns []float64
		for _, k := range knobsOf(o.Rules.Queues[o.Queue]) {
			turns = append(turns, strictness*k.strictness)
		}
		round = append(round, turns)
	}
	return round
}

// steps turns each knob of the best setting at random, by about so many doublings.
func (o *Outcome) steps(random *rand.Rand, size float64) (round [][]float64) {
	for range roundSize {
		turns := slices.Clone(o.Best.turns)
		for i := range turns {
			turns[i] = min(max(turns[i]+0.6*size*random.NormFloat64(), -mostTurn), mostTurn)
		}
		round = append(round, turns)
	}
	return round
}

// try passes over the turns that take a key out of its range.
func (o *Outcome) try(ctx context.Context, stage string, data Data, round [][]float64) ([]Setting, error) {
	var settings []Setting
	for _, turns := range round {
		if rules := turned(o.Rules, o.Queue, turns); rules.Check() == nil {
			settings = append(settings, Setting{Rules: rules, turns: turns})
		}
	}
	measure := func(ctx context.Context, s Setting, _ uint64) (Setting, error) {
		record, err := data(ctx, s.Rules)
		if err == nil {
			s.Measures = record.Measures()
			s.Parts = record.Parts()
		}
		return s, err
	}
	results, err := trial.Grid(ctx, stage, o.Progress, settings, 0, 1, measure)
	return slices.Concat(results...), err
}

// compare puts first what meets the budget, then what meets it with caution, and then what does best on the rest.
func (o *Outcome) compare(a, b Setting) int {
	budget := o.Budget.guarded(o.Tried[0].Measures)
	aim := flaws
	if !o.Budget.limitsWait() {
		aim = func(m sim.Measures) float64 { return m.WaitP90S }
	}
	return cmp.Or(
		cmp.Compare(budget.excess(a, 1), budget.excess(b, 1)),
		cmp.Compare(budget.excess(a, caution), budget.excess(b, caution)),
		cmp.Compare(aim(a.Measures), aim(b.Measures)),
	)
}

// Met reports whether the best setting meets the budget on the training data.
func (o *Outcome) Met() bool {
	return o.Budget.guarded(o.Tried[0].Measures).excess(o.Best, 1) == 0
}

// Confirmed reports whether it also does on the held-out data.
func (o *Outcome) Confirmed() bool {
	return o.Met() && o.Budget.guarded(o.StartHeldOut.Measures).excess(o.BestHeldOut, 1) == 0
}

// Frontier returns the settings that none beats on both p90 wait and flaws, quickest first.
func (o *Outcome) Frontier() (frontier []Setting) {
	byWait := slices.SortedStableFunc(slices.Values(o.Tried), func(a, b Setting) int {
		return cmp.Or(cmp.Compare(a.WaitP90S, b.WaitP90S), cmp.Compare(flaws(a.Measures), flaws(b.Measures)))
	})
	for _, s := range byWait {
		if s.Matches > 0 && (len(frontier) == 0 || flaws(s.Measures) < flaws(frontier[len(frontier)-1].Measures)) {
			frontier = append(frontier, s)
		}
	}
	return frontier
}
