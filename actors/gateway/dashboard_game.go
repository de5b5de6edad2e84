package gateway

import (
	"slices"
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
	Sample       *sample                `json:"sample,omitempty"`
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

// A sample says what each rule shuts out for one waiting ticket.
type sample struct {
	Ticket  string         `json:"ticket"`
	Others  int            `json:"others"`
	ShutOut map[string]int `json:"shut_out"`
}

func (r *request) game() (g game, err error) {
	rules, version := r.engine.StoredRules()
	name, q, err := rules.Queue(r.query().Get("queue"))
	if err != nil {
		return g, err
	}
	var text strings.Builder
	if err := (domain.Rules{Queues: map[string]*domain.Queue{name: q}}).WriteYAML(&text); err != nil {
		return g, err
	}
	g = game{Rules: text.String(), RulesVersion: version, Constraints: constraintsOf(q)}
	if g.Leaders, err = r.leaders(q); err != nil {
		return g, err
	}
	if region := r.query().Get("region"); region != "" {
		if g.Region, err = r.region(name, region); err == nil && g.Region != nil && len(g.Constraints) > 0 {
			g.Sample, err = r.sample(name, g.Region)
		}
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
		boards = append(boards, leaderboard{pool, append([]domain.PlayerRating{}, ratings...)})
	}
	return boards, nil
}

// region has the matches as they are now, where the region remembers them as they formed, and only since it started.
func (r *request) region(queue, name string) (*domain.RegionView, error) {
	view, err := ifAny(r.engine.Region(r.Context(), queue, name))
	if view == nil {
		return nil, err
	}
	matches, _, err := r.engine.Matches(r.Context(), actors.Filter{Queue: queue, Region: name, Newest: true, Limit: recentMatches})
	view.Matches = each(matches, r.viewMatch)
	return view, err
}

// sample explains the oldest of a page of the region's tickets.
func (r *request) sample(queue string, region *domain.RegionView) (*sample, error) {
	tickets, _, err := r.engine.Tickets(r.Context(), actors.Filter{Queue: queue, Region: region.Name, State: string(domain.TicketSearching), Limit: 50})
	if len(tickets) == 0 {
		return nil, err
	}
	oldest := slices.MinFunc(tickets, func(a, b domain.Ticket) int { return a.QueuedAt.Compare(b.QueuedAt) })
	why, err := ifAny(r.engine.Explain(r.Context(), oldest.ID))
	if why == nil {
		return nil, err
	}
	s := &sample{Ticket: oldest.ID, Others: max(0, region.Tickets-1), ShutOut: map[string]int{}}
	for _, rule := range why.Rules {
		s.ShutOut[rule.Rule] = rule.ShutOut
	}
	return s, nil
}
