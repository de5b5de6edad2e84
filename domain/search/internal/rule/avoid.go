package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
)

func init() {
	Register(func(q *domain.Queue, s *shape.Shape) []Rule {
		terms := Terms{Name: "avoid", About: "players may avoid one another", UntilS: q.Avoid.Until.Seconds(), Personal: true}
		return []Rule{&avoid{terms.within(q.Avoid.Within, s)}}
	})
}

// avoid keeps players from those on their lists.
type avoid struct{ Terms }

func (*avoid) Breach(g *Group) float64 {
	return g.refusals(
		func(a *draft.Seat) bool { return len(a.Player.Avoids.Words) > 0 },
		func(a, b *draft.Seat) bool { return a.Player.Avoids.Has(b.ID()) },
	)
}
