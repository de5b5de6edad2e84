package search

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// In a crowd, a solo anchor is searched once it has this much credit or has waited this many ticks.
const leastCredit, freshTicks = 0.06, 2

// A turn is an anchor, and what became of it.
type turn struct {
	at   int
	cut  bool
	lack Traits
	// deficit is how far it surely was from the gate: infinite if its reach
	// lacks something, and 0 if it did not look at all of its reach.
	deficit float64
}

// inTurn gives each anchor a turn, and yields them oldest first. In a crowd the
// parties go ahead, while the solos that they need are still there, and a
// solo that is new and has no credit to speak of sits the tick out.
func (c *credit) inTurn(anchors []int) iter.Seq[*turn] {
	c.turns, c.order = c.turns[:0], c.order[:0]
	oldest := uint64(math.MaxUint64)
	for _, at := range anchors {
		c.turns, oldest = append(c.turns, turn{at: at}), min(oldest, c.slots[at].entry.Seq)
	}
	// Plain numbers sort quickest: a bit for going later, then the age, then the turn.
	const later = 1 << 63
	turnBits := bits.Len(uint(len(anchors)))
	for i, at := range anchors {
		s := &c.slots[at]
		place := (s.entry.Seq-oldest)<<turnBits | uint64(i)
		fresh := s.credit < leastCredit && c.now-s.entry.QueuedAt < freshTicks*int64(c.queue.Tick)
		if crowd := (fresh || !s.solo()) && c.crowded(at); !crowd {
			c.order = append(c.order, later|place)
		} else if !s.solo() {
			c.order = append(c.order, place)
		}
	}
	slices.Sort(c.order)
	return func(yield func(*turn) bool) {
		for _, place := range c.order {
			if !yield(&c.turns[place&(1<<turnBits-1)]) {
				return
			}
		}
	}
}

// crowded reports whether an anchor's MMR window holds, each way, half as many tickets as it could look at.
func (c *credit) crowded(at int) bool {
	half := c.nearest / 2
	if at < half || at+half >= len(c.slots) {
		return false
	}
	w := windowsOf(c.queue, c.slots[at].entry, c.now)
	return w.coversMMR(c.slots[at-half].mmr) && w.coversMMR(c.slots[at+half].mmr)
}
