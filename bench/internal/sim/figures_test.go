//go:build !race

// These check figures from long runs, which the race detector only makes longer.

package sim

import (
	"reflect"
	"testing"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/domain"
)

func TestRatingsLearnHiddenSkill(t *testing.T) {
	r := run(t, setupOf(t, "loop", 15*time.Minute).With(func(s *scenario.Scenario, q *domain.Queue) {
		s.Players, q.Roles, q.TeamSize, q.MaxParty = 200, nil, 1, 1
	}), 1)
	if first, last := r.Learning[0], r.Learning[len(r.Learning)-1]; first.Correlation > 0.2 || last.Correlation < first.Correlation+0.3 {
		t.Errorf("from %+v to %+v", first, last)
	}
}

func TestThoseStillSearchingKeepTheirFirstEstimate(t *testing.T) {
	upTo := func(end time.Duration) []Visit {
		return run(t, setupOf(t, "loop", end).With(func(s *scenario.Scenario, _ *domain.Queue) { s.Players = 300 }), 1).Visits
	}
	later, compared := upTo(2*time.Minute), 0
	for i, v := range upTo(time.Minute) {
		if v.State == domain.TicketSearching && later[i].Matched() && later[i].Estimate != nil {
			if compared++; !reflect.DeepEqual(v.Estimate, later[i].Estimate) {
				t.Fatalf("%s has %v, and was told %v", v.Player, v.Estimate, later[i].Estimate)
			}
		}
	}
	if compared == 0 {
		t.Error("nobody with an estimate was searching")
	}
}

func TestAStallShowsBeforeAnyTimeout(t *testing.T) {
	if m := run(t, shortOfSupports(t, population.Traffic{Backlog: 200}), 1).Measures(); m.UnmatchedPct != 0 || m.StalledPct < 80 {
		t.Errorf("short of supports: %+v", m)
	}
	healthy := setupOf(t, "loop", time.Minute).With(func(s *scenario.Scenario, _ *domain.Queue) {
		s.Players, s.Population = 300, s.Population.In([]string{"KR"})
	})
	const seeds = 5 // since one run's share ranges from 0 to 3
	var searching, stalledPct float64
	for seed := range uint64(seeds) {
		r := run(t, healthy, seed)
		searching += float64(r.Seconds[len(r.Seconds)-1].Searching) / seeds
		stalledPct += r.Measures().StalledPct / seeds
	}
	if searching < 50 || stalledPct > 2 {
		t.Errorf("healthy, with %.0f searching: %.1f%% count as stalled", searching, stalledPct)
	}
}
