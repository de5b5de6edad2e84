package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/shape"
)

func init() {
	Register(func(q *domain.Queue, _ *shape.Shape) []Rule {
		if len(q.Sites) == 0 || q.RelaxBy != domain.RelaxByNewest {
			return nil // each ticket's own wait has opened the site
		}
		terms := Terms{Name: "max_ping", About: "limits ping", Schedules: []*domain.Schedule{&q.MaxPing}}
		return []Rule{&maxPing{terms, &q.MaxPing}}
	})
}

// maxPing holds everyone's ping to the limit that the match's newest ticket has.
type maxPing struct {
	Terms
	most *domain.Schedule
}

func (r *maxPing) Breach(g *Group) (players float64) {
	most := r.most.After(g.WaitS) + tagged.Rounding
	for _, s := range g.Players {
		if s.Latency > most {
			players++
		}
	}
	return players
}
