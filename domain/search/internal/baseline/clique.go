package baseline

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A clique gathers a baseline's tickets whose windows all cover one another, where the
// rules ask for that. Tickets offered early keep later ones out.
type clique struct {
	queue        *domain.Queue
	now          int64
	mmr, latency overlap
}

// An overlap is one axis of a clique: the span of its points, and the span that all its windows share.
type overlap struct{ lowest, highest, from, to float64 }

func newClique(q *domain.Queue, anchor *ticket.Entry, now int64) clique {
	empty := overlap{math.Inf(1), math.Inf(-1), math.Inf(-1), math.Inf(1)}
	c := clique{q, now, empty, empty}
	c.admit(anchor)
	return c
}

func (c *clique) admit(e *ticket.Entry) bool {
	if !c.queue.MutualWindows {
		return true
	}
	w := e.Windows(c.queue, c.now)
	mmr, mmrFits := c.mmr.with(w.MMR, w.MMRWidth)
	latency, latencyFits := c.latency.with(w.Latency, w.LatencyWidth)
	if mmrFits && latencyFits {
		c.mmr, c.latency = mmr, latency
	}
	return mmrFits && latencyFits
}

func (o overlap) with(point, width float64) (overlap, bool) {
	o = overlap{min(o.lowest, point), max(o.highest, point), max(o.from, point-width), min(o.to, point+width)}
	return o, o.from <= o.lowest && o.highest <= o.to
}
