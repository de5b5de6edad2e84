package rule

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func init() {
	Register(func(q *domain.Queue, _ *shape.Shape) []Rule {
		terms := Terms{Name: "mutual_windows", About: "everyone must be near everyone else"}
		if !q.MutualWindows {
			terms = Terms{Name: "own_window", About: "new players meet only those near their rating", Personal: true}
		}
		return []Rule{&mutualWindows{terms, q}}
	})
}

// mutualWindows wants other windows than the anchor's to cover the match. Those are everyone's if the queue
// asks for it or the anchor has its last call, and otherwise the MMR windows of the tickets that are sheltered.
type mutualWindows struct {
	Terms
	queue *domain.Queue
}

// Breach counts, for each end of the line-up, the players whose windows miss it.
func (r *mutualWindows) Breach(g *Group) (players float64) {
	lowest := ticket.Entry{MMR: math.Inf(1), Latency: math.Inf(1)}
	highest := ticket.Entry{MMR: math.Inf(-1), Latency: math.Inf(-1)}
	for _, s := range g.Players {
		lowest.MMR, highest.MMR = min(lowest.MMR, s.Entry.MMR), max(highest.MMR, s.Entry.MMR)
		lowest.Latency, highest.Latency = min(lowest.Latency, s.Entry.Latency), max(highest.Latency, s.Entry.Latency)
	}
	everyone := r.queue.MutualWindows || g.LastCall
	for _, s := range g.Players {
		if !everyone && !s.Entry.Sheltered {
			continue
		}
		w := s.Entry.Windows(r.queue, g.Now)
		for _, end := range [...]*ticket.Entry{&lowest, &highest} {
			if !w.CoversMMR(end.MMR) || everyone && !w.CoversLatency(end.Latency) {
				players++
			}
		}
	}
	return players
}
