package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func init() {
	Register(func(*domain.Queue, *shape.Shape) []Rule {
		terms := Terms{Name: "requires", About: "players get only the company that they asked for", Personal: true}
		return []Rule{&requires{terms}}
	})
}

// requires wants everyone to have one of the values that a player asks for.
type requires struct{ Terms }

func (*requires) Breach(g *Group) float64 {
	return g.refusals(func(a *draft.Seat) bool { return len(a.Player.Requires) > 0 }, unmet)
}

func unmet(a, b *draft.Seat) bool {
	for i := range a.Player.Requires {
		if r := &a.Player.Requires[i]; !r.Values.Meets(&b.Player.Tag(r.Tag).Values) {
			return true
		}
	}
	return false
}

// Offers gives every value of every tag, since anybody may ask for it.
func (*requires) Offers(keys []Key, e *ticket.Entry) []Key {
	for i := range e.Players[0].Tags {
		keys = appendValues(keys, &e.Players[0].Tags[i].Values)
	}
	return keys
}

// Needs gives the values of the ticket's first requirement.
func (*requires) Needs(keys []Key, e *ticket.Entry) []Key {
	for i := range e.Players {
		if all := e.Players[i].Requires; len(all) > 0 {
			return appendValues(keys, &all[0].Values)
		}
	}
	return keys
}
