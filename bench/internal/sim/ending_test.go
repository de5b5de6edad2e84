package sim

import (
	"fmt"
	"testing"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

func TestTheEndOfATraceAddsNoTimeoutsToItsWaits(t *testing.T) {
	rules, err := domain.ParseRules([]byte("queues: {duel: {team_size: 1, timeout: 100s}}"))
	if err != nil {
		t.Fatal(err)
	}
	type solo struct {
		atS    int
		region string
	}
	for name, c := range map[string]struct {
		solos                              []solo
		longestS, unmatchedPct, stalledPct float64
	}{
		"the last to come":    {[]solo{{0, "A"}, {0, "A"}, {0, "B"}, {0, "B"}, {60, "A"}}, 1, 0, 0},
		"one who was stalled": {[]solo{{0, "A"}, {0, "A"}, {0, "B"}, {60, "A"}, {60, "A"}}, 60, 0, 20},
		"one who timed out":   {[]solo{{0, "A"}, {0, "A"}, {0, "B"}, {200, "A"}, {200, "A"}}, 100, 20, 0},
		"a backlog":           {[]solo{{0, "A"}, {0, "A"}, {0, "A"}, {0, "A"}, {0, "B"}}, 100, 20, 0},
	} {
		var trace []domain.Arrival
		for i, s := range c.solos {
			id := fmt.Sprint("p", i)
			players := []domain.Player{{ID: id, MMR: new(1500.0), LatencyMS: 30}}
			trace = append(trace, domain.Arrival{
				TicketRequest: domain.TicketRequest{ID: id, Queue: "duel", Region: s.region, Players: players},
				QueuedAt:      population.Epoch.Add(time.Duration(s.atS) * time.Second),
			})
		}
		r, err := ReplayExcerpt(t.Context(), rules, trace)
		if err != nil {
			t.Fatal(err)
		}
		longestS := 0.0
		for _, v := range r.Visits {
			longestS = max(longestS, v.WaitS)
		}
		m := r.Measures()
		if longestS > c.longestS+1 || longestS < c.longestS-1 || m.UnmatchedPct != c.unmatchedPct || m.StalledPct != c.stalledPct {
			t.Errorf("%s: the longest wait is %v s, with %v%% unmatched and %v%% stalled", name, longestS, m.UnmatchedPct, m.StalledPct)
		}
	}
}
