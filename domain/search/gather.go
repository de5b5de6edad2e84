package search

import (
	"math"
	"slices"
)

const (
	// maxWalk bounds how many tickets one walk looks at, in reach or not.
	maxWalk = 8192
	// blockSize is how many slots a seek can skip at once.
	blockSize = 64
)

// A slot is a ticket of the batch, flat for the inner loops.
type slot struct {
	mmr, latency float64 // latency is infinite once the ticket is taken
	credit       float64 // of each player, now
	entry        *Entry
	gathered     uint32  // the number of the last gathering that sought it out
	protection   float32 // the greatest of its players'
	traits       Traits
	primary      roleSet // of a solo
	secondary    roleSet
	tried        bool // in a line-up of this batch
}

func (s *slot) solo() bool { return s.traits&sizeTrait(1) != 0 }

// A gatherer collects the tickets around an anchor: the nearest ones each way
// in MMR order, and then farther ones that offer what those lack.
type gatherer struct {
	*shape
	nearest  int
	autofill bool

	slots  []slot
	blocks []Traits
	edges  [2]float64 // the batch's Below and Above
	absent Traits
	number uint32

	windows    windows
	anchor     *Entry
	at         int     // its slot
	found      []int32 // slots, without the anchor
	rest       [2]int  // where each way's walk stopped
	partial    bool    // some tickets in reach may not have been found
	cut        bool    // the stripe ended inside the windows, where more were wanted
	counted    census
	foundSolos int  // on the walk
	weary      bool // a walk ran into maxWalk
}

var ways = [2]int{-1, 1}

func (g *gatherer) load(b Batch, credit func(wait int64) float64) {
	g.slots = slices.Grow(g.slots[:0], len(b.Tickets))[:len(b.Tickets)]
	g.blocks = append(g.blocks[:0], make([]Traits, len(b.Tickets)/blockSize+1)...)
	for i, e := range b.Tickets {
		m := &e.members[0]
		g.slots[i] = slot{e.MMR, e.Latency, credit(b.Now - e.QueuedAt), e, 0, e.protection(), e.Traits, m.primary, m.secondary, false}
		g.blocks[i/blockSize] |= e.Traits
	}
	g.edges, g.absent, g.number = [2]float64{b.Below, b.Above}, b.Absent, 0
}

func (g *gatherer) take(at int)       { g.slots[at].latency = math.Inf(1) }
func (g *gatherer) taken(at int) bool { return math.IsInf(g.slots[at].latency, 1) }

// gather walks out from the anchor at a slot.
func (g *gatherer) gather(at int, w windows) {
	g.number, g.at = g.number+1, at
	g.windows, g.anchor, g.partial, g.cut, g.weary = w, g.slots[at].entry, false, false, false
	g.found, g.foundSolos = g.found[:0], 0
	for way, step := range ways {
		before := len(g.found)
		g.rest[way] = g.walk(at+step, step)
		if len(g.found)-before == g.nearest || g.rest[way] == at+step*maxWalk {
			g.partial = true
		} else if w.coversMMR(g.edges[way]) {
			g.cut = true
		}
	}
}

// walk finds the nearest tickets in reach one way, and returns where it stopped.
func (g *gatherer) walk(i, step int) int {
	slots, w, last := g.slots, g.windows, i-step+step*maxWalk
	found, n, solos := slices.Grow(g.found, g.nearest), len(g.found), 0
	for found = found[:n+g.nearest]; uint(n) < uint(len(found)) && uint(i) < uint(len(slots)) && i != last; i += step {
		s := &slots[i]
		if !(s.mmr-w.mmr <= w.mmrWidth && w.mmr-s.mmr <= w.mmrWidth) {
			break
		}
		near := one(s.latency-w.latency <= w.latencyWidth) & one(w.latency-s.latency <= w.latencyWidth)
		found[n] = int32(i)
		n, solos = n+near, solos+near&int(s.traits/sizeTrait(1))
	}
	g.found, g.foundSolos = found[:n], g.foundSolos+solos
	return i
}

// one spares the inner loops a branch that cannot be predicted.
func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// dropParties leaves only the solos of those found.
func (g *gatherer) dropParties() {
	found, slots, n := g.found, g.slots, 0
	for _, i := range found {
		found[n] = i
		n += one(slots[i].solo())
	}
	g.found, g.partial = found[:n], true
}

// seek goes on past the nearest tickets for a few more with any of the wanted
// traits, and reports whether it found one.
func (g *gatherer) seek(wants Traits) bool {
	if wants&^g.absent == 0 {
		return false
	}
	before, w := len(g.found), g.windows
	for way, step := range ways {
		full, budget := len(g.found)+g.total, maxWalk
		for i := g.rest[way]; len(g.found) < full && budget > 0; i += step {
			if uint(i) >= uint(len(g.slots)) || !w.coversMMR(g.slots[i].mmr) {
				g.cut = g.cut || w.coversMMR(g.edges[way])
				break
			}
			if g.blocks[i/blockSize]&wants == 0 {
				i = i/blockSize*blockSize + way*(blockSize-1)
			} else if s := &g.slots[i]; s.traits&wants != 0 && s.gathered != g.number {
				if budget--; math.Abs(s.latency-w.latency) <= w.latencyWidth {
					s.gathered, g.found = g.number, append(g.found, int32(i))
				}
			}
		}
		g.weary = g.weary || budget == 0
	}
	return len(g.found) > before
}

// complete seeks whatever the gathered tickets lack. It returns the traits of
// which too few could be found for any match, or 0.
func (g *gatherer) complete() Traits {
	for sought := Traits(0); ; {
		c := g.census()
		lack := c.lack(g.shape, g.anchor.Size(), g.autofill)
		if !g.partial || lack != 0 && !g.seek(lack) {
			return lack
		}
		if lack != 0 {
			continue
		}
		// A match is possible, but a scarce role would take an autofill. That is not worth a wider stripe.
		cut := g.cut
		for role, seats := range g.roleSeats {
			if wanted := Traits(1) << role; sought&wanted == 0 && c.pickers(role) < seats*g.teams {
				sought |= wanted
				g.seek(wanted)
			}
		}
		g.cut = cut
		return 0
	}
}

func (g *gatherer) census() *census {
	c := &g.counted
	c.roles, c.sizes = len(g.roleSeats), sizes{}
	clear(c.picks[:1<<c.roles])
	c.addPlayers(g.anchor)
	for _, i := range g.found {
		if s := &g.slots[i]; s.solo() {
			c.sizes[1]++
			c.picks[(s.primary|s.secondary)&c.all()]++
		} else {
			c.sizes[s.entry.Size()]++
			c.addPlayers(s.entry)
		}
	}
	return c
}
