package rule

import (
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func init() {
	Register(func(_ *domain.Queue, s *shape.Shape) []Rule {
		terms := Terms{Name: "mmr_range", About: "players meet only the ratings that they asked for", Personal: true}
		if len(s.RoleNames) == 1 {
			return []Rule{&mmrRange{terms}}
		}
		seated := terms
		seated.Scope = Sides
		return []Rule{&mmrRange{terms}, &seatedRange{seated}}
	})
}

// mmrRange wants every player of the other tickets to be inside a ticket's own range, in some role at least.
type mmrRange struct{ Terms }

func hasRange(a *draft.Seat) bool { return a.Player.Range != nil }

func (*mmrRange) Breach(g *Group) float64 {
	return g.refusals(hasRange, func(a, b *draft.Seat) bool {
		if b.Player.RoleMMR == nil {
			return !a.Player.Accepts(b.Player.MMR)
		}
		return !slices.ContainsFunc(b.Player.RoleMMR, a.Player.Accepts)
	})
}

// keyMMR is how many ratings share a key.
const keyMMR = 50

func keyOfMMR(mmr float64) Key { return Key(min(max(mmr, 0), domain.MaxMMR) / keyMMR) }

func (*mmrRange) Offers(keys []Key, e *ticket.Entry) []Key {
	for _, mmr := range e.Players[0].RoleMMR {
		keys = append(keys, keyOfMMR(mmr))
	}
	return append(keys, keyOfMMR(e.Players[0].MMR))
}

func (*mmrRange) Needs(keys []Key, e *ticket.Entry) []Key {
	if e.Players[0].Range == nil {
		return keys
	}
	low, high := e.Players[0].Range.Ends()
	for key := keyOfMMR(low); key <= keyOfMMR(high); key++ {
		keys = append(keys, key)
	}
	return keys
}

// seatedRange holds those who have a rating for each role to the one of their seat, once the seats are settled.
type seatedRange struct{ Terms }

func (*seatedRange) Breach(g *Group) float64 {
	return g.refusals(hasRange, func(a, b *draft.Seat) bool {
		return b.Player.RoleMMR != nil && eitherJoins(a, b) && !a.Player.Accepts(b.MMR)
	})
}
