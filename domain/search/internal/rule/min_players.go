package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/shape"
)

func init() {
	Register(func(_ *domain.Queue, s *shape.Shape) []Rule {
		if len(s.Minimums) == 0 {
			return nil
		}
		terms := Terms{
			Name: "min_players", About: "sets how few may start a match",
			Scope: Sides, Schedules: s.Minimums, Reason: domain.ReasonTooFewPlayers,
		}
		return []Rule{&minPlayers{terms}}
	})
}

// minPlayers holds a match that starts short to the queue's bounds on that. One that is running has started.
type minPlayers struct{ Terms }

func (*minPlayers) Breach(g *Group) float64 {
	d := g.Draft
	if d.Running || d.Players == d.Shape.Seats {
		return 0
	}
	return float64(d.Shape.Owed(d.Free, g.WaitS))
}
