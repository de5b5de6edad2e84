package baseline

import (
	"math"

	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// moments sums values for their standard deviation.
type moments struct{ count, sum, squares float64 }

func (m moments) with(x float64) moments { return moments{m.count + 1, m.sum + x, m.squares + x*x} }

func (m moments) deviation() float64 {
	mean := m.sum / m.count
	return math.Sqrt(max(0, m.squares/m.count-mean*mean))
}

// A selection is some tickets of a classic pool.
type selection struct {
	set          uint32
	mmr, latency moments // of its players, measured from the anchor
	waitShare    float64 // of its oldest ticket
}

// A grouper tries every group of the pool that includes the anchor and fills the match.
type grouper struct {
	*Classic
	counts    shape.Sizes
	left      []int // players from each position of the pool on
	best      uint32
	bestScore float64
}

func (c *Classic) bestGroup() (tickets []*ticket.Entry) {
	g := grouper{Classic: c, left: make([]int, len(c.pool)+1), bestScore: math.Inf(1)}
	for i := len(c.pool) - 1; i >= 0; i-- {
		g.left[i] = g.left[i+1] + c.pool[i].Size()
	}
	g.add(0, selection{})
	for i, e := range c.pool {
		if g.best>>i&1 == 1 {
			tickets = append(tickets, e)
		}
	}
	return tickets
}

// add puts the pool's ticket i in a group, and tries every way to complete it with later ones.
func (g *grouper) add(i int, to selection) {
	e, anchor := g.pool[i], g.pool[0]
	to.set |= 1 << i
	to.waitShare = max(to.waitShare, g.waitShare(e))
	for _, m := range e.Players {
		to.mmr, to.latency = to.mmr.with(m.MMR-anchor.MMR), to.latency.with(m.Latency-anchor.Latency)
	}
	g.counts[e.Size()]++
	if missing := g.Seats - int(to.mmr.count); missing == 0 {
		g.weigh(to)
	} else {
		for next := i + 1; missing > 0 && g.left[next] >= missing; next++ {
			g.add(next, to)
		}
	}
	g.counts[e.Size()]--
}

func (g *grouper) weigh(full selection) {
	w := g.rules.Group
	score := w.MMR*full.mmr.deviation()/g.rules.MMRUnit + w.Latency*full.latency.deviation()/g.rules.LatencyUnit +
		w.Duos*float64(g.LeastUnevenness(&g.counts))/g.rules.DuoUnit - w.Wait*full.waitShare
	if score < g.bestScore && g.Packs(&g.counts, 0) {
		g.best, g.bestScore = full.set, score
	}
}
