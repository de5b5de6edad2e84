package gateway

import (
	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// mostModels bounds the work of making a queue's examples.
const mostModels = 32

// A game is all that the page shows of one queue, and of one of its regions.
type game struct {
	RulesVersion int                    `json:"rules_version"`
	Constraints  []constraintSummary    `json:"constraints,omitempty"`
	Region       *domain.RegionView     `json:"region,omitempty"`
	Examples     []domain.TicketRequest `json:"examples"`
	// MadeUpTags is set if no real player was at hand for the examples to take after.
	MadeUpTags bool `json:"made_up_tags,omitempty"`
}

type constraintSummary struct {
	Name   string  `json:"name"`
	Cost   float64 `json:"cost"`
	UntilS float64 `json:"until_s"`
}

func (r *request) game() (g game, err error) {
	rules, version := r.engine.VersionedRules()
	name, q, err := rules.Queue(r.query().Get("queue"))
	if err != nil {
		return g, err
	}
	g = game{RulesVersion: version, Constraints: constraintsOf(q)}
	if region := r.query().Get("region"); region != "" {
		g.Region, err = r.region(name, region)
		if err != nil {
			return g, err
		}
	}
	models, err := r.models(name, q, g.Region)
	g.Examples = examples(name, q, g.Region, models)
	g.MadeUpTags = len(models) == 0
	return g, err
}

// models are real players for the examples to take after: those of the region's latest matches, who are likely
// to be matched, or else some who wait in the queue.
func (r *request) models(name string, q *domain.Queue, region *domain.RegionView) (seats []domain.Seat, err error) {
	if region != nil {
		for _, match := range region.Matches {
			if match.Given || len(seats) >= mostModels {
				continue
			}
			for _, team := range match.Teams {
				seats = append(seats, team.Players...)
			}
		}
	}
	if len(seats) > 0 {
		return seats[:min(len(seats), mostModels)], nil
	}
	waiting := actors.Filter{Queue: name, State: string(domain.TicketSearching), Limit: mostModels}
	tickets, _, err := r.engine.Tickets(r.Context(), waiting)
	for _, t := range tickets {
		seats = append(seats, domain.Seat{Role: t.Players[0].PrimaryRole, Tags: q.SeatTags(&t.TicketRequest, 0)})
	}
	return seats, err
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

// region is nil if it has had no ticket. Its matches include those that were aborted.
func (r *request) region(queue, name string) (*domain.RegionView, error) {
	view, err := ifAny(r.engine.Region(r.Context(), queue, name))
	if view == nil {
		return nil, err
	}
	view.Matches, err = r.newestMatches(actors.Filter{Queue: queue, Region: view.Name})
	return view, err
}
