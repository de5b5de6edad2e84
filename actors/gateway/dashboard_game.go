package gateway

import (
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A game is all that the page shows of one queue, and of one of its regions.
type game struct {
	Rules        string                 `json:"rules"`
	RulesVersion int                    `json:"rules_version"`
	Constraints  []constraintSummary    `json:"constraints,omitempty"`
	Leaders      []leaderboard          `json:"leaders,omitempty"`
	Examples     []domain.TicketRequest `json:"examples"`
	Region       *domain.RegionView     `json:"region,omitempty"`
}

type constraintSummary struct {
	Name   string  `json:"name"`
	Cost   float64 `json:"cost"`
	UntilS float64 `json:"until_s"`
}

type leaderboard struct {
	Pool    string                `json:"pool"`
	Ratings []domain.PlayerRating `json:"ratings"`
}

func (r *request) game() (g game, err error) {
	rules, version := r.engine.VersionedRules()
	name, q, err := rules.Queue(r.query().Get("queue"))
	if err != nil {
		return g, err
	}
	var text strings.Builder
	if err := (domain.Rules{Queues: map[string]*domain.Queue{name: q}}).WriteYAML(&text); err != nil {
		return g, err
	}
	g = game{Rules: text.String(), RulesVersion: version, Constraints: constraintsOf(q)}
	g.Leaders, err = r.leaders(q)
	if err != nil {
		return g, err
	}
	if region := r.query().Get("region"); region != "" {
		g.Region, err = r.region(name, region)
	}
	g.Examples = examples(name, q, g.Region)
	return g, err
}

func constraintsOf(q *domain.Queue) []constraintSummary {
	all := each(q.Constraints, func(c domain.Constraint) constraintSummary {
		return constraintSummary{c.Label(), c.Cost, c.Until.Seconds()}
	})
	if q.Rematch.Last > 0 {
		all = append(all, constraintSummary{Name: "rematch", UntilS: q.Rematch.Until.Seconds()})
	}
	return all
}

func (r *request) leaders(q *domain.Queue) (boards []leaderboard, err error) {
	if q.Rating == domain.RatingNone {
		return nil, nil
	}
	pools := []string{q.RatingPool}
	if q.RatingByRole {
		pools = each(q.RoleNames(), func(role string) string { return store.RolePool(q.RatingPool, role) })
	}
	for _, pool := range pools {
		ratings, _, err := r.engine.Ratings(r.Context(), pool, actors.RatingFilter{Limit: max(3, 10/len(pools))})
		if _, err := ifAny(ratings, err); err != nil {
			return nil, err
		}
		boards = append(boards, leaderboard{pool, listed(ratings)})
	}
	return boards, nil
}

// region has the matches as they are now, where the region remembers them as they formed, and only since it started.
func (r *request) region(queue, name string) (*domain.RegionView, error) {
	view, err := ifAny(r.engine.Region(r.Context(), queue, name))
	if view == nil {
		return nil, err
	}
	latest := actors.Filter{Queue: queue, Region: name, NewestFirst: true, Limit: recentMatches}
	matches, _, err := r.engine.Matches(r.Context(), latest)
	view.Matches = each(matches, r.viewMatch)
	return view, err
}
