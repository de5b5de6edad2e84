package harness

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/bench/internal/summary"
	"github.com/muster/muster/bench/internal/trial"
	"github.com/muster/muster/domain"
)

// A Scenario says who plays, when they come and how long they stay. docs/harness.md describes its keys.
type Scenario struct {
	name  string
	file  scenario.File
	rules domain.Rules
}

// Scenarios lists the built-in scenarios.
func Scenarios() []string { return scenario.Names() }

// BuiltInScenario returns one of [Scenarios].
func BuiltInScenario(name string) (Scenario, error) {
	file, rules, err := scenario.BuiltIn(name)
	return Scenario{name, file, rules}, err
}

// ReadScenario reads and checks a scenario in YAML. Reports call it by the name.
func ReadScenario(name string, r io.Reader) (Scenario, error) {
	text, err := io.ReadAll(io.LimitReader(r, scenario.MaxBytes+1))
	if err != nil {
		return Scenario{}, err
	}
	file, err := scenario.Parse(text)
	return Scenario{name, file, domain.DefaultRules()}, err
}

// YAML is the scenario as it was written.
func (s Scenario) YAML() string { return string(s.file.Text) }

// Rules are those that the scenario was made for: the built-in ones, but for the single-team scenario.
func (s Scenario) Rules() domain.Rules { return s.rules.Clone() }

// setup fits the scenario to rules. A queue that is named replaces the scenario's own.
func (s Scenario) setup(rules domain.Rules, queue string) (sim.Setup, error) {
	s.file.Queue = cmp.Or(queue, s.file.Queue)
	fitted, err := s.file.Fit(rules)
	if err != nil {
		err = fmt.Errorf("%s: %w", s.name, err)
	}
	return sim.Setup{Scenario: fitted, Rules: rules}, err
}

// A Candidate is rules under the name that a report gives them.
type Candidate struct {
	Name  string
	Rules domain.Rules
}

// A Simulation is a scenario's result, and its records.
type Simulation struct {
	*Result
	runs []summary.Run
}

// Simulate runs a scenario under each candidate's rules, on the same seed.
// The queue may be empty if the scenario names one, or the rules have only one.
func Simulate(ctx context.Context, o Options, s Scenario, queue string, first Candidate, others ...Candidate) (*Simulation, error) {
	candidates := append([]Candidate{first}, others...)
	setups := make([]sim.Setup, len(candidates))
	for i, c := range candidates {
		var err error
		if setups[i], err = s.setup(c.Rules, queue); err != nil {
			return nil, err
		}
	}
	// The candidates run side by side, so one's progress stands for all.
	setups[0].Progress = func(done, total int) { trial.Progress(o.Progress).Tell(s.name, done, total) }
	records, err := trial.Grid(ctx, "", nil, setups, o.Seed, 1, sim.Run)
	if err != nil {
		return nil, err
	}
	runs := make([]summary.Run, len(candidates))
	for i, c := range candidates {
		runs[i] = summary.Run{Name: c.Name, Record: records[i][0]}
	}
	heading := fmt.Sprintf("%s, %v, seed %d", s.name, s.file.Duration, o.Seed)
	return &Simulation{resultOf("muster sim", summary.Section(heading, runs)), runs}, nil
}

// WriteTrace prints the first candidate's tickets, one a line. A replay of them forms the same matches for as long as the scenario lasted.
func (s *Simulation) WriteTrace(w io.Writer) error { return writeLines(w, s.runs[0].Arrivals) }

// WriteMatches prints the first candidate's matches, one a line.
func (s *Simulation) WriteMatches(w io.Writer) error { return writeLines(w, s.runs[0].Matches) }

// WriteSeries prints every candidate's counts at each second, as CSV.
func (s *Simulation) WriteSeries(w io.Writer) error { return summary.Series(s.runs).WriteCSV(w) }

func writeLines[T domain.Arrival | *domain.Match](w io.Writer, items []T) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for _, item := range items {
		if err := encoder.Encode(item); err != nil {
			return err
		}
	}
	return nil
}
