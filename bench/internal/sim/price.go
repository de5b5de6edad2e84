package sim

import (
	"context"
	"reflect"
	"slices"

	"github.com/muster/muster/bench/internal/population"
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
	// several leaves each ticket only the first of its queues.
	several bool
}

func (w waiver) tickets(rules domain.Rules, arrivals []domain.Arrival) []domain.Arrival {
	if w.wishes == nil && !w.ranges && !w.several {
		return arrivals
	}
	arrivals = slices.Clone(arrivals)
	for i := range arrivals {
		t := &arrivals[i]
		if w.several {
			t.TicketRequest = population.FirstChoice(rules, t.TicketRequest)
			continue
		}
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
	some := func(has func(*domain.Queue) bool) bool { return slices.ContainsFunc(r.Queues(), has) }
	var priced []domain.Constraint
	for _, c := range r.Scenario.Union(r.Rules).Constraints {
		same := func(other domain.Constraint) bool { return reflect.DeepEqual(c, other) }
		if slices.ContainsFunc(priced, same) {
			continue // several queues have it, and lose it together
		}
		priced = append(priced, c)
		drop := func(q *domain.Queue) { q.Constraints = slices.DeleteFunc(q.Constraints, same) }
		all = append(all, waiver{rule: c.Label(), queue: drop})
	}
	hasRequires := func(p domain.Player) bool { return p.Requires != nil }
	hasAvoid := func(p domain.Player) bool { return p.Avoid != nil }
	requires, avoids := false, some(func(q *domain.Queue) bool { return q.Avoid.Tag != "" })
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
	addKey := func(rule string, has func(*domain.Queue) bool, drop func(*domain.Queue)) {
		add(some(has), waiver{rule: rule, queue: drop})
	}
	addKey("rematch",
		func(q *domain.Queue) bool { return q.Rematch.Last > 0 },
		func(q *domain.Queue) { q.Rematch = domain.RematchRules{} })
	addKey("max_team_gap",
		func(q *domain.Queue) bool { return q.MaxTeamGap != nil },
		func(q *domain.Queue) { q.MaxTeamGap = nil })
	addKey("max_lane_gap",
		func(q *domain.Queue) bool { return q.MaxLaneGap != nil },
		func(q *domain.Queue) { q.MaxLaneGap = nil })
	addKey("max_party_difference",
		func(q *domain.Queue) bool { return q.MaxPartyDifference != nil },
		func(q *domain.Queue) { q.MaxPartyDifference = nil })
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
