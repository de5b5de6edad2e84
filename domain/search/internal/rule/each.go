package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/shape"
)

func init() {
	registerExpression(domain.ConstraintEach, func(_ *shape.Shape, e expressed) Rule {
		if e.Side == "" {
			e.Scope = Match
		}
		return &each{e}
	})
}

// each wants an expression to be true of every player. Admission has refused those who could never sit anywhere.
type each struct{ expressed }

func (r *each) Breach(g *Group) (players float64) {
	for _, s := range g.Players {
		verdict := r.runner.Each(r.view(s))
		players += r.breachOf(&verdict, g)
	}
	return players
}

// Supplies counts those of whom it is true.
func (r *each) Supplies(g *Group, d Demand) bool {
	needed := d.Seats
	for i := 0; i < len(d.Candidates) && needed > 0; i++ {
		players := d.Candidates[i].Entry.Players
		for k := range players {
			if verdict := r.runner.Each(&players[k].Views[r.place]); r.breachOf(&verdict, g) == 0 {
				needed--
			}
		}
	}
	return needed <= 0
}
