package harness

import (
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

// Rules are those that the scenario was made for: the built-in ones, but for the single-team scenario, the
// world's sites and the three modes.
func (s Scenario) Rules() domain.Rules { return s.rules.Clone() }

// setup fits the scenario to rules. A queue that is named replaces the scenario's own.
func (s Scenario) setup(rules domain.Rules, queue string) (_ sim.Setup, madeUp []string, _ error) {
	if queue != "" {
		s.file.Queue, s.file.Queues = queue, nil
	}
	fitted, madeUp, err := s.file.Fit(rules)
	if err != nil {
		err = fmt.Errorf("%s: %w", s.name, err)
	}
	return sim.Setup{Scenario: fitted, Rules: rules}, madeUp, err
}

// setups fits the scenario to each candidate. A site that was given a place for one keeps it for the next.
func (s Scenario) setups(queue string, candidates []Candidate) (setups []sim.Setup, notes []string, _ error) {
	for _, c := range candidates {
		setup, madeUp, err := s.setup(c.Rules, queue)
		if err != nil {
			return nil, nil, err
		}
		s.file.Population = s.file.Population.Knowing(setup.Scenario.Population)
		setup.Scenario, err = setup.Scenario.Close(setup.Scenario.Union(c.Rules), c.Closed)
		if err != nil {
			return nil, nil, err
		}
		setups = append(setups, setup)
		notes = append(notes, madeUp...)
	}
	return setups, notes, nil
}

// A Candidate is rules under the name that a report gives them.
type Candidate struct {
	Name  string
	Rules domain.Rules
	// Closed names sites that no player of a simulation can reach.
	Closed []string
}

// A Simulation is a scenario's result, and its records.
type Simulation struct {
	*Result
	runs []summary.Run
}

// Simulate runs a scenario under each candidate's rules, on the same seed.
// The queue may be empty if the scenario names one, or the rules have only one.
func Simulate(
	ctx context.Context, o Options, s Scenario, queue string, first Candidate, others ...Candidate,
) (*Simulation, error) {
	candidates := append([]Candidate{first}, others...)
	setups, notes, err := s.setups(queue, candidates)
	if err != nil {
		return nil, err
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
		runs[i].Prices, err = runs[i].Record.Prices(ctx, o.Progress)
		if err != nil {
			return nil, err
		}
		runs[i].Unfilled, err = runs[i].WithoutBackfill(ctx)
		if err != nil {
			return nil, err
		}
		runs[i].Baseline, err = runs[i].WithoutSeveral(ctx)
		if err != nil {
			return nil, err
		}
	}
	heading := fmt.Sprintf("%s, %v, seed %d", s.name, s.file.Duration, o.Seed)
	section := summary.Section(heading, runs)
	section.Notes = append(section.Notes, notes...)
	return &Simulation{resultOf("muster sim", section), runs}, nil
}

// WriteTrace prints the first candidate's tickets, one a line. A replay of them forms the same matches for as long
// as the scenario lasted.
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
