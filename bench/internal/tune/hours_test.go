package tune

import (
	"context"
	"strings"
	"testing"

	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

// tuneDuels tunes a duel on one seed of a scenario, and confirms on the next.
func tuneDuels(t *testing.T, text, limits string, trials int) *Outcome {
	t.Helper()
	rules, err := domain.ParseRules([]byte("queues: {duel: {team_size: 1, tick: 2s}}"))
	if err != nil {
		t.Fatal(err)
	}
	file, err := scenario.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	fitted, _, err := file.Fit(rules)
	if err != nil {
		t.Fatal(err)
	}
	budget, err := ParseBudget(limits)
	if err != nil {
		t.Fatal(err)
	}
	onSeed := func(seed uint64) Data {
		return func(ctx context.Context, rules domain.Rules) (*sim.Record, error) {
			return sim.Run(ctx, sim.Setup{Scenario: fitted, Rules: rules}, seed)
		}
	}
	plan := Plan{Rules: rules, Queue: "duel", Budget: budget, Training: onSeed(1), HeldOut: onSeed(2), Trials: trials}
	o, err := Run(t.Context(), plan)
	if err != nil {
		t.Fatal(err)
	}
	t.Log(o.Verdict())
	return o
}

// A night of about 130 tickets is followed by a busy minute and a half.
const shortDay = `
duration: 61m30s
arrivals: {per_second: 15, curve: [{at: 50m, times: 0}, {at: 50m, times: 0.015}, {at: 1h, times: 0.015}, {at: 1h, times: 1}]}
population: {regions: {NA: {}}}`

func TestADayWhoseNightBreaksTheBudgetIsNotConfirmed(t *testing.T) {
	if o := tuneDuels(t, shortDay, "p90 wait under 40 s", 1); !o.Confirmed() {
		t.Error("the day as a whole misses the budget, so its night proves nothing")
	} else if !strings.Contains(o.Verdict(), "its worst hour is 00:00 in NA") {
		t.Error("the night is not named")
	}
	if o := tuneDuels(t, shortDay, "p90 wait under 40 s in every hour", 1); o.Met() || o.Confirmed() {
		t.Error("the night was let off")
	} else if !strings.Contains(o.Verdict(), "against 40 (00:00 in NA)") {
		t.Error("the miss does not name the night")
	}
}

func TestTheSearchFindsRulesThatKeepTheBudgetAtNight(t *testing.T) {
	o := tuneDuels(t, shortDay, "p90 wait under 40 s in every hour", 4)
	if night, _ := sim.WorstHour(o.Best.Parts); !o.Met() || night.Hour != "00:00" || night.WaitP90S > 40 {
		t.Errorf("the best setting's worst hour is %+v", night)
	}
}

func TestAnHourlyLimitHoldsInEachPartWithEnoughTickets(t *testing.T) {
	waits := func(p90 float64) sim.Measures {
		return sim.Measures{Service: sim.Service{Players: 1, WaitP90S: p90}, Matches: 1}
	}
	budget, _ := ParseBudget("p90 wait under 60 s in every hour")
	for _, c := range []struct {
		part sim.Part
		met  bool
	}{
		{sim.Part{Hour: "04:00", Region: "NA", Tickets: 99, Measures: waits(102)}, true},
		{sim.Part{Hour: "04:00", Region: "NA", Tickets: 100, Measures: waits(102)}, false},
		{sim.Part{Hour: "04:00", Region: "NA", Tickets: 100, Measures: waits(60)}, true},
		{sim.Part{Region: "NA", Tickets: 100, Measures: waits(102)}, false},
	} {
		s := Setting{Measures: waits(30), Parts: []sim.Part{c.part}}
		if met := budget.excess(s, 1) == 0; met != c.met {
			t.Errorf("%s, with %d tickets and a p90 of %v: met is %v", c.part, c.part.Tickets, c.part.WaitP90S, met)
		}
	}
}
