package sim

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/domain"
)

// recorded returns a ticket of some players, queued at a second. It gives up after so many more, unless that is 0.
func recorded(players string, at, patience int) domain.Arrival {
	a := domain.Arrival{QueuedAt: population.Epoch.Add(time.Duration(at) * time.Second)}
	a.ID, a.Queue, a.Region = fmt.Sprint(players, at), "q", "EU"
	if patience > 0 {
		a.CancelAt = a.QueuedAt.Add(time.Duration(patience) * time.Second)
	}
	for _, id := range strings.Split(players, "") {
		tags := map[string]domain.Tag{"n": {Values: []string{id}}}
		a.Players = append(a.Players, domain.Player{ID: id, MMR: new(1500.0), Tags: tags})
	}
	return a
}

func TestARecordedTicketIsQueuedWhenItsPlayersEarlierWaitsEnd(t *testing.T) {
	const slow = "team_size: 1, constraints: [{same: n, until: 44s}]"
	for name, c := range map[string]struct {
		keys    string
		tickets []domain.Arrival
		want    string
	}{
		"in a match": {
			slow + ", refuse_in_match: true",
			[]domain.Arrival{recorded("a", 0, 0), recorded("b", 0, 0), recorded("a", 20, 0), recorded("b", 20, 0)},
			"a 0s+44 matched, b 0s+44 matched, a 44s+44 matched, b 44s+44 matched",
		},
		"one after another, each with its own patience": {
			slow + ", timeout: 10m",
			[]domain.Arrival{recorded("a", 0, 0), recorded("a", 1, 5), recorded("a", 2, 0), recorded("a", 3, 7)},
			"a 0s+600 timed_out, a 10m0s+5 cancelled, a 10m5s+600 timed_out, a 20m5s+7 cancelled",
		},
		"those of a whole party, in their order": {
			"team_size: 3",
			[]domain.Arrival{recorded("a", 0, 10), recorded("b", 0, 30), recorded("ab", 1, 5), recorded("a", 15, 1)},
			"a 0s+10 cancelled, b 0s+30 cancelled, a 30s+5 cancelled, b 30s+5 cancelled, a 35s+1 cancelled",
		},
		"and a repeated line is no ticket": {
			slow, []domain.Arrival{recorded("a", 0, 9), recorded("a", 0, 9)}, "a 0s+9 cancelled",
		},
	} {
		rules, err := domain.ParseRules([]byte("queues: {q: {" + c.keys + "}}"))
		if err != nil {
			t.Fatal(err)
		}
		r, err := Replay(t.Context(), rules, c.tickets)
		var visits []string
		for _, v := range r.Visits {
			visits = append(visits, fmt.Sprintf("%s %v+%v %s", v.Player, v.Queued, v.WaitS, v.State))
		}
		if got := strings.Join(visits, ", "); err != nil || got != c.want {
			t.Errorf("%s: %v\n got %s\nwant %s", name, err, got, c.want)
		}
	}
}

func TestALeaverWhoseCooldownEndsTheirTicketIsNotLeftWaiting(t *testing.T) {
	rules, err := domain.ParseRules([]byte("queues: {ranked: {team_size: 2, cooldown: {leavers: true}}}"))
	if err != nil {
		t.Fatal(err)
	}
	s := setupOf(t, "loop", 10*time.Minute).With(func(s *scenario.Scenario, _ *domain.Queue) {
		s.Players, s.LeaversPct = 60, 50
		s.Game.Min, s.Game.Max, s.Rest.Min, s.Rest.Max = time.Minute, time.Minute, time.Second, time.Second
	})
	s.Rules = rules
	if !slices.ContainsFunc(run(t, s, 1).Visits, func(v Visit) bool { return v.State == domain.TicketCancelled }) {
		t.Error("no ticket was seen to end for a cooldown")
	}
}
