package sim

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/domain"
)

func setupOf(t testing.TB, name string, duration time.Duration) Setup {
	t.Helper()
	file, rules, err := scenario.BuiltIn(name)
	if err != nil {
		t.Fatal(err)
	}
	s, _, err := file.Fit(rules)
	if err != nil {
		t.Fatal(err)
	}
	s.Duration = duration
	return Setup{Scenario: s, Rules: rules}
}

// fullLoop has a quarter of its players in a short test.
func fullLoop(t *testing.T, duration time.Duration) Setup {
	s := setupOf(t, "loop", duration)
	if testing.Short() {
		s.Scenario.Players /= 4
	}
	return s
}

func run(t testing.TB, s Setup, seed uint64) *Record {
	t.Helper()
	r, err := Run(t.Context(), s, seed)
	if err != nil {
		t.Fatalf("seed %d: %v", seed, err)
	}
	return r
}

func TestTheSeedAloneDecidesARun(t *testing.T) {
	loop := fullLoop(t, 90*time.Second)
	want := run(t, loop, 1)
	for _, layout := range []domain.Layout{domain.LayoutSingle, domain.LayoutGrid, domain.LayoutQuadtree, domain.LayoutMerged} {
		got := run(t, loop.With(func(_ *scenario.Scenario, q *domain.Queue) { q.Layout = layout }), 1)
		if !reflect.DeepEqual(got.Matches, want.Matches) || !reflect.DeepEqual(got.Visits, want.Visits) {
			t.Errorf("the run differs under %s", layout)
		}
	}
	if len(want.Matches) < loop.Scenario.Players/10 || reflect.DeepEqual(run(t, loop, 2).Matches, want.Matches) {
		t.Errorf("%d matches, which another seed may have repeated", len(want.Matches))
	}
}

func TestALoopsTraceReplaysToTheSameMatches(t *testing.T) {
	// A trace has no results. So the model must be one that tells the search nothing but the tickets' ratings.
	loop := fullLoop(t, 2*time.Minute).With(func(_ *scenario.Scenario, q *domain.Queue) { q.Rating = domain.RatingElo })
	played := run(t, loop, 1)
	replayed, err := Replay(t.Context(), loop.Rules, played.Arrivals)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(replayed.Matches[:len(played.Matches)], played.Matches) {
		t.Error("the replay formed other matches")
	}
}

func TestALoopLosesNobody(t *testing.T) {
	r := run(t, setupOf(t, "loop", 4*time.Minute).With(func(s *scenario.Scenario, q *domain.Queue) {
		s.Players, s.Rest, s.CancelAfter = 200, population.Span{}, population.Span{Min: 5 * time.Second, Max: 40 * time.Second}
		q.Timeout, q.ReadyCheck = 30*time.Second, time.Minute
		q.Bands.Ranges = map[string]domain.Range{"NA": {MaxMMR: domain.MaxMMR, MaxLatencyMS: 100}}
	}), 1)
	states, latest, outOfRange, retired := map[domain.TicketState]int{}, map[string]Visit{}, map[string]bool{}, map[string]bool{}
	for _, a := range r.Arrivals {
		for _, p := range a.Players {
			outOfRange[p.ID] = a.Region == "NA" && p.LatencyMS > 100
		}
	}
	for _, v := range r.Visits {
		if before, ok := latest[v.Player]; ok && (before.State == domain.TicketSearching || v.Queued.Seconds() < before.Queued.Seconds()+before.WaitS-1e-6) {
			t.Fatalf("%+v overlaps %+v", v, before)
		}
		if states[v.State]++; retired[v.Player] {
			t.Fatalf("%+v came back after a refusal", v)
		}
		retired[v.Player] = outOfRange[v.Player]
		latest[v.Player] = v
	}
	for _, v := range latest {
		if !retired[v.Player] && v.Queued < r.Scenario.Duration-75*time.Second {
			t.Errorf("%s never came back after %+v", v.Player, v)
		}
	}
	last := r.Seconds[len(r.Seconds)-1]
	if len(states) != 5 || len(latest) != 200 || last.Searching != states[domain.TicketSearching] || last.Matched != 10*len(r.Matches) {
		t.Errorf("%d players ended as %v, and the last second is %+v", len(latest), states, last)
	}
}

func TestALoopStopsAtTheTicketLimit(t *testing.T) {
	s := setupOf(t, "loop", time.Minute)
	l := newLoop(s, 1)
	l.tickets = scenario.MaxTickets - 100
	if err := newRecorder(s, population.Epoch).run(t.Context(), l, 1); !errors.Is(err, domain.ErrTooLarge) || !strings.Contains(err.Error(), "limit of 500000 tickets after ") {
		t.Errorf("got %v", err)
	}
}

func TestTheLineFollowsEveryTicket(t *testing.T) {
	r := run(t, setupOf(t, "platinum", 2*time.Minute), 1)
	queued, provisional := map[time.Duration]int{}, map[time.Duration]int{}
	for _, s := range r.Line.Sightings {
		if queued[s.At]++; s.Provisional {
			provisional[s.At]++
		}
	}
	for _, s := range r.Seconds {
		if queued[s.At] != s.Searching || provisional[s.At]%5 != 0 {
			t.Fatalf("at %v: %d sighted of %d, and %d provisional", s.At, queued[s.At], s.Searching, provisional[s.At])
		}
	}
	if len(r.Line.Teams) == 0 || len(provisional) == 0 {
		t.Fatal("no team formed")
	}
	for _, team := range r.Line.Teams {
		if slices.Min(team.Places) != 1 || team.TookS <= 0 || team.Spread > 90 && team.LongestWaitS < 60 {
			t.Errorf("%+v breaks the narrowing search's rules", team)
		}
	}
}

func TestServiceCountsEveryonesWait(t *testing.T) {
	got := ServiceOf([]Visit{
		{State: domain.TicketMatched, WaitS: 2, Fit: domain.FitPrimary}, {State: domain.TicketMatched, WaitS: 4, Fit: domain.FitAutofill},
		{State: domain.TicketCancelled, WaitS: 30}, {State: domain.TicketSearching, WaitS: 4}, {},
	})
	if want := (Service{5, 10, 4, 30, 30, 40, 0, 50, 50, 0, 0}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// shortOfSupports has a support for one seat in fifty, and no autofill.
func shortOfSupports(t *testing.T, traffic population.Traffic) Setup {
	return setupOf(t, "loop", time.Minute).With(func(s *scenario.Scenario, q *domain.Queue) {
		s.Players, s.Arrivals, s.Population, q.Autofill = 0, traffic, s.Population.In([]string{"KR"}), false
		s.Population.PrimaryRoles, s.Population.SecondaryRolePct = population.SupportAt(2), 0
	})
}

func TestAReplayGoesOnUntilNobodyWaits(t *testing.T) {
	s := shortOfSupports(t, population.Traffic{Backlog: 200})
	r, err := Replay(t.Context(), s.Rules, s.Scenario.Stream().Arrivals("ranked", s.Queue(), 1))
	if err != nil {
		t.Fatal(err)
	}
	if m := r.Measures(); m.WaitP90S != s.Queue().Timeout.Seconds() || m.UnmatchedPct < 80 || m.StalledPct != 0 {
		t.Errorf("%+v", m)
	}
}

func BenchmarkScenario(b *testing.B) {
	for name, duration := range map[string]time.Duration{"loop": 20 * time.Minute, "day": 6 * time.Hour, "launch": 5 * time.Minute} {
		b.Run(name, func(b *testing.B) {
			setup := setupOf(b, name, duration)
			for b.Loop() {
				run(b, setup, 1)
			}
		})
	}
}
