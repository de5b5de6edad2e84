package rule

import (
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func init() {
	Register(func(q *domain.Queue, _ *shape.Shape) []Rule {
		terms := Terms{
			Name: "rematch", About: "recent opponents do not meet again", UntilS: q.Rematch.Until.Seconds(), Personal: true,
		}
		switch {
		case q.Rematch.Last == 0:
			return nil
		case q.Rematch.MaxShared != nil:
			return []Rule{&reunion{terms, *q.Rematch.MaxShared}}
		}
		return []Rule{&rematch{terms}}
	})
}

// rematch keeps apart those who were opponents lately.
type rematch struct{ Terms }

func (*rematch) Breach(g *Group) float64 {
	return g.refusals(func(a *draft.Seat) bool { return len(a.Player.Recent) > 0 }, wereOpponents)
}

func wereOpponents(a, b *draft.Seat) bool {
	id := b.ID()
	return slices.ContainsFunc(a.Player.Recent, func(m ticket.Meeting) bool { return m.Opponents.Has(id) })
}

// reunion lets only so many players of one recent match meet again, unless they are all of one party.
type reunion struct {
	Terms
	most int
}

// Breach gives each player their part of the excess of each match that they remember.
func (r *reunion) Breach(g *Group) (excess float64) {
	if len(g.Players) <= r.most {
		return 0
	}
	for _, a := range g.Players {
		g.Steps.Spend(len(a.Player.Recent) * len(g.Players))
		for i := range a.Player.Recent {
			players, strangers := 0, false
			for _, b := range g.Players {
				if a.Player.Recent[i].Everyone.Has(b.ID()) {
					players++
					strangers = strangers || a.Entry != b.Entry
				}
			}
			if strangers && players > r.most {
				excess += float64(players-r.most) / float64(players)
			}
		}
	}
	return excess
}
