package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/shape"
)

func init() {
	Register(func(q *domain.Queue, s *shape.Shape) []Rule {
		if q.Autofill || len(s.RoleNames) == 1 {
			return nil
		}
		terms := Terms{
			Name: "autofill", About: "everyone plays a role that they picked", Scope: Team, Reason: domain.ReasonMissingRoles,
		}
		return []Rule{&picks{terms}}
	})
}

// picks wants everyone in a role that they picked, in a queue without autofill.
type picks struct{ Terms }

func (*picks) Breach(g *Group) (players float64) {
	for _, s := range g.Players {
		if !s.Player.Picks.Any().Has(s.Role) && s.MayMove() {
			players++
		}
	}
	return players
}
