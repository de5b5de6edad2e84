package sim

import (
	"context"
	"slices"

	"github.com/muster/muster/bench/internal/trial"
	"github.com/muster/muster/domain"
)

// A waiver lifts one rule from a run, and leaves its players as they are. The zero value lifts none.
type waiver struct {
	rule  string
	queue func(*domain.Queue)
	// wishes drops one of the lists that a ticket and a player both have.
	wishes func(requires *map[string][]string, avoid *[]string)
	// ranges drops each ticket's mmr_range.
	ranges bool
	// backfill keeps game servers from offering seats.
	backfill bool
}

func (w waiver) tickets(arrivals []domain.Arrival) []domain.Arrival {
	if w.wishes == nil && !w.ranges {
		return arrivals
	}
	arrivals = slices.Clone(arrivals)
	for i := range arrivals {
		t := &arrivals[i]
		if w.ranges {
			t.MMRRange = nil
			continue
		}
		w.wishes(&t.Requires, &t.Avoid)
		t.Players = slices.Clone(t.Players)
		for n := range t.Players {
			w.wishes(&t.Players[n].Requires, &t.Players[n].Avoid)
		}
	}
	return arrivals
}

// waivers has one for each rule that could have kept players of this run apart.
func (r *Record) waivers() (all []waiver) {
	q := r.Queue()
	for i, c := range q.Constraints {
		drop := func(q *domain.Queue) { q.Constraints = slices.Delete(q.Constraints, i, i+1) }
		all = append(all, waiver{rule: c.Label(), queue: drop})
	}
	hasRequires := func(p domain.Player) bool { return p.Requires != nil }
	hasAvoid := func(p domain.Player) bool { return p.Avoid != nil }
	requires, avoids := false, q.Avoid.Tag != ""
	for i := range r.Arrivals {
		t := &r.Arrivals[i]
		requires = requires || t.Requires != nil || slices.ContainsFunc(t.Players, hasRequires)
		avoids = avoids || t.Avoid != nil || slices.ContainsFunc(t.Players, hasAvoid)
	}
	add := func(applies bool, w waiver) {
		if applies {
			all = append(all, w)
		}
	}
	add(requires, waiver{rule: "requires", wishes: func(requires *map[string][]string, _ *[]string) { *requires = nil }})
	add(avoids, waiver{
		rule:   "avoid",
		queue:  func(q *domain.Queue) { q.Avoid.Tag = "" },
		wishes: func(_ *map[string][]string, avoid *[]string) { *avoid = nil },
	})
	hasRange := func(a domain.Arrival) bool { return a.MMRRange != nil }
	add(slices.ContainsFunc(r.Arrivals, hasRange), waiver{rule: "mmr_range", ranges: true})
	add(q.Rematch.Last > 0, waiver{rule: "rematch", queue: func(q *domain.Queue) { q.Rematch = domain.RematchRules{} }})
	add(q.MaxTeamGap != nil, waiver{rule: "max_team_gap", queue: func(q *domain.Queue) { q.MaxTeamGap = nil }})
	add(q.MaxLaneGap != nil, waiver{rule: "max_lane_gap", queue: func(q *domain.Queue) { q.MaxLaneGap = nil }})
	add(q.MaxPartyDifference != nil, waiver{
		rule: "max_party_difference", queue: func(q *domain.Queue) { q.MaxPartyDifference = nil },
	})
	return all
}

// A Price is how a run's players fared with one rule, and without it.
type Price struct {
	Rule          string
	With, Without Service
}

// Prices runs the same players again without each of the rules that keep players apart.
func (r *Record) Prices(ctx context.Context, progress trial.Progress) ([]Price, error) {
	waivers := r.waivers()
	with := ServiceOf(r.Measured())
	if len(waivers) == 0 {
		return nil, nil
	}
	price := func(ctx context.Context, w waiver, _ uint64) (Price, error) {
		without, err := r.without(ctx, w)
		return Price{w.rule, with, ServiceOf(without.Measured())}, err
	}
	prices, err := trial.Grid(ctx, "without each rule", progress, waivers, 0, 1, price)
	return slices.Concat(prices...), err
}

func (r *Record) without(ctx context.Context, w waiver) (*Record, error) {
	s := r.Setup
	s.waiver = w
	s.Progress = nil
	s.Scenario.RecordQueue = false
	return r.again(ctx, s)
}
