package tune

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

func TestBudgetsAreReadAsPeopleWriteThem(t *testing.T) {
	for text, want := range map[string]string{
		"p90 wait under 60 s":                          "p90 wait under 60 s",
		" P90  Wait <= 1.5min ":                        "p90 wait under 90 s",
		"median wait below 20 and off-role < 10%":      "p50 wait under 20 s, off role under 10 %",
		"team_gap at most 5, and autofill < 1":         "team gap under 5 mmr, autofill under 1 %",
		"p90 wait under 60 s in every hour, ping < 50": "p90 wait under 60 s in every hour, ping under 50 ms",
		"p90 wait < 60 and ping < 50, in each hour":    "p90 wait under 60 s in every hour, ping under 50 ms in every hour",
	} {
		if budget, err := ParseBudget(text); err != nil || budget.String() != want {
			t.Errorf("%q gives %q, %v", text, budget, err)
		}
	}
	for text, want := range map[string]string{
		"":                      "is not a limit",
		"in every hour":         `"in every hour" is not a limit`,
		"ping < 5 in every day": "is not a limit",
		"p90 wait over 60 s":    "is not a limit",
		"p90 wait under 1,5 s":  `"5 s" is not a limit`,
		"p80 wait under 60 s":   `"p80 wait" is not one of mean wait`,
		"off role under 10 s":   `off role is measured in %, not "s"`,
	} {
		if _, err := ParseBudget(text); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestABacklogThatCannotDrainMissesItsBudget(t *testing.T) {
	rules, stream := domain.DefaultRules(), population.Stream{Profile: population.Default().In([]string{"KR"}), Traffic: population.Traffic{Backlog: 200}}
	rules.Queues["ranked"].Autofill, stream.Profile.PrimaryRoles, stream.Profile.SecondaryRolePct = false, population.SupportAt(4), 0
	backlog := func(ctx context.Context, rules domain.Rules) (*sim.Record, error) {
		return sim.Replay(ctx, rules, stream.Arrivals("ranked", rules.Queues["ranked"], 1))
	}
	budget, _ := ParseBudget("p90 wait under 2 min")
	o, err := Run(t.Context(), Plan{Rules: rules, Queue: "ranked", Budget: budget, Training: backlog, HeldOut: backlog, Trials: 3})
	if err != nil || o.Met() || !strings.Contains(o.Verdict(), "p90 wait at 900.0 s") {
		t.Errorf("%v: %s", err, o.Verdict())
	}
}

func TestRulesMayNotMeetABudgetByStalling(t *testing.T) {
	budget, _ := ParseBudget("team gap under 5")
	start := sim.Measures{Service: sim.Service{Players: 100, StalledPct: 2}, Matches: 9}
	stalled := start
	stalled.StalledPct = 30
	if guarded := budget.guarded(start); guarded.excess(Setting{Measures: start}, caution) > 0 || guarded.excess(Setting{Measures: stalled}, 1) == 0 {
		t.Errorf("the guarded budget is %v", guarded)
	}
}

func TestEveryFigureOfABudgetIsShown(t *testing.T) {
	s := Setting{Measures: sim.Measures{
		Service: sim.Service{WaitMeanS: 1, WaitP50S: 2, WaitP90S: 3, WaitP99S: 4, UnmatchedPct: 5, OffRolePct: 6, AutofillPct: 7, PingMS: 11, ExtraPingMS: 12},
		TeamGap: 8, MMRSpread: 9, LatencySpread: 10, EvenPartiesPct: 50, ShortPct: 13,
	}}
	table := (&Outcome{Tried: []Setting{s}}).comparison()
	for _, f := range figures {
		column := strings.NewReplacer("mean wait", "wait_mean", "p50 wait", "wait_p50", "p90 wait", "wait_p90", "p99 wait", "wait_p99", "uneven", "even", " ", "_").Replace(f.name)
		column += map[string]string{"s": "_s", "ms": "_ms", "%": "_pct"}[f.unit]
		if got := table.Column(column)[0].Value; got != f.of(s.Measures) {
			t.Errorf("%s is %v, and %s shows %v", f.name, f.of(s.Measures), column, got)
		}
	}
}
