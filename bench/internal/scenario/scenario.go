// Package scenario reads and checks what a simulation is to run: who plays,
// when they come, and how long they stay.
package scenario

import (
	"embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/strictyaml"
)

// MaxBytes is the largest scenario file.
const MaxBytes = 1 << 20

// A Scenario is a closed loop if it has Players, and otherwise a stream of Arrivals who each play once.
type Scenario struct {
	// Queue may be empty if the rules have only one.
	Queue string `yaml:"queue"`
	// Queues stands in place of Queue, with each queue's share of first choices.
	Queues map[string]float64 `yaml:"queues"`
	// SeveralPct is how many tickets also tick each of the others that would take them.
	SeveralPct float64 `yaml:"several_pct"`

	Duration time.Duration `yaml:"duration"`
	// WarmUp is the start of the run, which the summary leaves out.
	WarmUp time.Duration `yaml:"warm_up"`

	Players  int                `yaml:"players"`
	Arrivals population.Traffic `yaml:"arrivals"`

	Game        population.Span `yaml:"game"`
	Rest        population.Span `yaml:"rest"`
	CancelAfter population.Span `yaml:"cancel_after"`
	// LeaversPct is how many of a game's first players leave it, each at any moment of it.
	LeaversPct float64            `yaml:"leavers_pct"`
	Population population.Profile `yaml:"population"`

	// RecordQueue notes every waiting ticket and the provisional team each second, and where each team stood in line.
	RecordQueue bool `yaml:"record_queue"`
}

// A File is a scenario as it was read.
type File struct {
	Scenario
	Text []byte
	// lines is nil for a built-in scenario, which gives way to any rules.
	lines strictyaml.Lines
}

//go:embed builtin
var builtin embed.FS

// Names lists the built-in scenarios.
func Names() []string {
	return []string{"loop", "platinum", "day", "launch", "world", "leavers", "modes"}
}

// BuiltIn returns the scenario of a name, and the rules that it was made for.
func BuiltIn(name string) (File, domain.Rules, error) {
	folded := strings.ToLower(strings.TrimSpace(name))
	rules := domain.DefaultRules()
	text, err := builtin.ReadFile("builtin/" + folded + ".yaml")
	if err != nil {
		return File{}, rules, domain.ErrInvalid.Errorf("%q is not one of the scenarios %s", name, strings.Join(Names(), ", "))
	}
	q := rules.Queues["ranked"]
	switch folded {
	case "platinum":
		wideOpen := domain.Fixed(domain.MaxMMR)
		q.Teams, q.MaxParty = 1, 1
		q.Search = domain.SearchNarrowing
		q.Autofill = false
		q.StartMMR = 160
		q.MMRWindow, q.LatencyWindow = wideOpen, wideOpen
		q.Timeout = 24 * time.Hour
	case "world":
		q.Sites = population.WorldSites()
	case "modes":
		rules, err = domain.ParseRules([]byte(modesRules))
		if err != nil {
			return File{}, rules, err
		}
	}
	file, err := Parse(text)
	file.lines = nil
	return file, rules, err
}

// Parse reads and checks a scenario. A key left out keeps its default. An error names the line and the key.
func Parse(text []byte) (File, error) {
	if len(text) > MaxBytes {
		return File{}, domain.ErrTooLarge.Errorf("the scenario is over the limit of 1 MiB")
	}
	f := File{Text: text, Scenario: Scenario{
		Duration:   20 * time.Minute,
		Game:       population.Span{Min: 20 * time.Second, Max: 40 * time.Second},
		Rest:       population.Span{Min: time.Second, Max: 3 * time.Second},
		Population: population.Default(),
	}}
	defaultRegion := population.Region{Share: 1, LatencyMS: 30, LatencyDeviationMS: 12}
	var err error
	f.lines, _, err = strictyaml.Read(text, &f.Scenario, defaultRegion, population.City{Share: 1})
	if err != nil {
		if _, notRules := domain.ParseRules(text); notRules == nil {
			return File{}, domain.ErrInvalid.Errorf("this is a rules file, and not a scenario; give it with --rules")
		}
		return File{}, domain.ErrInvalid.Errorf("%v", err)
	}
	return f, f.locate(f.check())
}

// locate puts the line of the key at fault in front of an error.
func (f File) locate(err error) error {
	if wrong, ok := errors.AsType[*domain.Error](err); ok && f.lines != nil {
		return fmt.Errorf("line %d: %w", f.lines.Of(wrong.Field), wrong)
	}
	return err
}

// Stream returns an open scenario's arrivals.
func (s Scenario) Stream() population.Stream {
	return population.Stream{Profile: s.Population, Duration: s.Duration, Traffic: s.Arrivals, CancelAfter: s.CancelAfter}
}
