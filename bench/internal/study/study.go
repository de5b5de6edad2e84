// Package study repeats experiments over several seeds, and sets the results
// beside those published for the systems that Muster grows from.
package study

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/bench/internal/layouts"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/bench/internal/trial"
	"github.com/muster/muster/domain"
)

// A Plan says how often to repeat each setting.
type Plan struct {
	Seed     uint64 // the first
	Seeds    int
	Progress trial.Progress
}

type study struct {
	name string
	run  func(context.Context, Plan) (report.Section, error)
}

var studies = []study{
	{"tradeoff", tradeoff}, {"duos", duos}, {"roles", roles}, {"narrowing", narrowing},
	{"ratings", ratings}, {"estimates", estimates}, {"layouts", compareLayouts},
}

// Names lists the studies.
func Names() (names []string) {
	for _, s := range studies {
		names = append(names, s.name)
	}
	return names
}

// Run runs the study of a name, or every one for "all".
func Run(ctx context.Context, name string, p Plan) (sections []report.Section, err error) {
	chosen := studies
	folded := strings.ToLower(strings.TrimSpace(name))
	if i := slices.Index(Names(), folded); i >= 0 {
		chosen = studies[i : i+1]
	} else if folded != "all" {
		return nil, domain.ErrInvalid.Errorf("%q is not one of the studies %s, or all", name, strings.Join(Names(), ", "))
	}
	for _, s := range chosen {
		section, err := s.run(ctx, p)
		if err != nil {
			return nil, err
		}
		sections = append(sections, section)
	}
	return sections, nil
}

func compareLayouts(ctx context.Context, p Plan) (report.Section, error) {
	plan := layouts.Plan{Rules: domain.DefaultRules(), Seed: p.Seed, Seeds: p.Seeds, Progress: p.Progress}
	return layouts.Compare(ctx, plan)
}

// A setting is one row of a study: its leading cells, and what to run for it.
type setting struct {
	cells []report.Cell
	setup sim.Setup
}

// row returns the setting's own cells, followed by what was measured.
func (s setting) row(measured ...report.Cell) []report.Cell { return slices.Concat(s.cells, measured) }

// vary returns a setting that differs from a setup by a change.
func vary(base sim.Setup, change func(*scenario.Scenario, *domain.Queue), cells ...report.Cell) setting {
	return setting{cells, base.With(change)}
}

// repeat runs each setting on every seed, and keeps only a measure of each run.
func repeat[Measure any](
	ctx context.Context, p Plan, stage string, settings []setting, measure func(*sim.Record) Measure,
) ([][]Measure, error) {
	run := func(ctx context.Context, s setting, seed uint64) (m Measure, err error) {
		record, err := sim.Run(ctx, s.setup, seed)
		if err == nil {
			m = measure(record)
		}
		return m, err
	}
	return trial.Grid(ctx, stage, p.Progress, settings, p.Seed, p.Seeds, run)
}

// builtIn returns a built-in scenario under its own rules. The tests show that every one fits them.
func builtIn(name string, duration, warmUp time.Duration) sim.Setup {
	file, rules, _ := scenario.BuiltIn(name)
	s, _, _ := file.Fit(rules)
	s.Duration, s.WarmUp = duration, warmUp
	s.RecordQueue = false
	return sim.Setup{Scenario: s, Rules: rules}
}

// shortLoop is the closed loop, for long enough to form some 500 matches after it has settled.
func shortLoop() sim.Setup { return builtIn("loop", 5*time.Minute, time.Minute) }

var bothSearches = []domain.Search{domain.SearchClassic, domain.SearchCredit}

// The measures that several studies share.

func meanWait(m sim.Measures) float64    { return m.WaitMeanS }
func teamGap(m sim.Measures) float64     { return m.TeamGap }
func offRole(m sim.Measures) float64     { return m.OffRolePct }
func evenParties(m sim.Measures) float64 { return m.EvenPartiesPct }

// unfairness is the published measure: the gaps in team mean MMR and latency, by the classic match score's weights
// and units.
func unfairness(m sim.Measures) float64 { return 0.7*m.TeamGap/280 + 0.1*m.LatencyGap/12 }
