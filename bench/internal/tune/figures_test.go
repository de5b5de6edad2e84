//go:build !race

// These check figures from long runs, which the race detector only makes longer.

package tune

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

func traffic(perSecond float64, seed uint64) Data {
	stream := population.Stream{Profile: population.Default().In([]string{"KR"}), Duration: 90 * time.Second, Traffic: population.Traffic{PerSecond: perSecond}}
	return func(ctx context.Context, rules domain.Rules) (*sim.Record, error) {
		return sim.Replay(ctx, rules, stream.Arrivals("ranked", rules.Queues["ranked"], seed))
	}
}

func search(t *testing.T, text string, heldOut Data) *Outcome {
	t.Helper()
	if testing.Short() {
		t.Skip("-short leaves out long simulations")
	}
	budget, err := ParseBudget(text)
	if err != nil {
		t.Fatal(err)
	}
	o, err := Run(t.Context(), Plan{Rules: domain.DefaultRules(), Queue: "ranked", Budget: budget, Training: traffic(6, 1), HeldOut: heldOut, Trials: 15, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return o
}

func TestATightBudgetBuysShorterWaits(t *testing.T) {
	o := search(t, "p50 wait under 7 s", traffic(6, 2))
	if !o.Confirmed() || o.Tried[0].WaitP50S <= 7 || o.BestHeldOut.WaitP50S > 7 {
		t.Errorf("%s: from %v s to %v s", o.Verdict(), o.Tried[0].WaitP50S, o.BestHeldOut.WaitP50S)
	}
	var text strings.Builder
	if err := o.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	if rules, err := domain.ParseRules([]byte(text.String())); err != nil || rules.Queues["ranked"].Patience != o.Best.Rules.Queues["ranked"].Patience {
		t.Errorf("the text is not the best rules: %v\n%s", err, &text)
	}
	for _, on := range o.Frontier() {
		for _, s := range o.Tried {
			if s.WaitP90S < on.WaitP90S && flaws(s.Measures) < flaws(on.Measures) {
				t.Errorf("%+v beats %+v, which is on the frontier", s.Measures, on.Measures)
			}
		}
	}
}

func TestALooseBudgetBuysBetterMatches(t *testing.T) {
	if o := search(t, "p50 wait under 5 min", traffic(6, 2)); !o.Met() || flaws(o.Best.Measures) >= flaws(o.Tried[0].Measures) {
		t.Errorf("%s: from %+v to %+v", o.Verdict(), o.Tried[0].Measures, o.Best.Measures)
	}
}

func TestAMissIsOwnedUpTo(t *testing.T) {
	if o := search(t, "p90 wait under 0.1 s", traffic(6, 2)); o.Met() || !strings.Contains(o.Verdict(), "none of the 15 settings") {
		t.Error(o.Verdict())
	}
	if o := search(t, "p50 wait under 7 s", traffic(0.5, 2)); !o.Met() || o.Confirmed() || !strings.Contains(o.Verdict(), "held-out data it has p50 wait at") {
		t.Error(o.Verdict())
	}
}
