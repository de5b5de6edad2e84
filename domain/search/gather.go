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
	// stride is how many slots a walk takes at once.
	stride = 32
)

// A slot is a ticket of the batch, flat for the inner loops.
type slot struct {
	mmr, latency float64
	credit       float64 // of each player, now
	entry        *Entry
	gathered     uint32  // the number of the last gathering that sought it out
	protection   float32 // the greatest of its players'
	traits       Traits
	primary      roleSet // of a solo
	secondary    roleSet
	lane         uint8 // the one first pick of a solo, or noLane
	tried        bool  // in a line-up of this batch
}

const noLane = maxRoles

func (s *slot) solo() bool { return s.traits&sizeTrait(1) != 0 }

// A gatherer collects the tickets around an anchor: the nearest ones each way
// in MMR order, and then farther ones that offer what those lack.
type gatherer struct {
	*shape
	nearest  int
	autofill bool

	slots []slot
	// latencies has each slot's as bits, which order as the numbers do. A taken ticket's is in no window.
	latencies []uint64
	blocks    []Traits
	edges     [2]float64 // the batch's Below and Above
	absent    Traits
	number    uint32

	windows windows
	anchor  *Entry
	at      int     // its slot
	found   []int32 // slots, without the anchor
	rest    [2]int  // where each way's walk stopped
	partial bool    // some tickets in reach may not have been found
	cut     bool    // the stripe ended inside the windows, where more were wanted
	counted census
	spare   []int32
	weary   bool // a walk ran into maxWalk
}

var ways = [2]int{-1, 1}

func (g *gatherer) load(b Batch, credit func(wait int64) float64) {
	g.slots = slices.Grow(g.slots[:0], len(b.Tickets))[:len(b.Tickets)]
	g.latencies = slices.Grow(g.latencies[:0], len(b.Tickets))[:len(b.Tickets)]
	g.blocks = append(g.blocks[:0], make([]Traits, len(b.Tickets)/blockSize+1)...)
	for i, e := range b.Tickets {
		m := &e.members[0]
		g.slots[i] = slot{e.MMR, e.Latency, credit(b.Now - e.QueuedAt), e, 0, e.protection(), e.Traits, m.primary, m.secondary, noLane, false}
		if len(e.members) == 1 && m.primary.single() {
			g.slots[i].lane = uint8(m.primary.first())
		}
		g.latencies[i] = math.Float64bits(math.Abs(e.Latency))
		g.blocks[i/blockSize] |= e.Traits
	}
	g.edges, g.absent, g.number = [2]float64{b.Below, b.Above}, b.Absent, 0
}

func (g *gatherer) take(at int)       { g.latencies[at] = math.MaxInt64 }
func (g *gatherer) taken(at int) bool { return g.latencies[at] == math.MaxInt64 }

// gather walks out from the anchor at a slot.
func (g *gatherer) gather(at int, w windows) {
	g.number, g.at = g.number+1, at
	g.windows, g.anchor, g.partial, g.cut, g.weary = w, g.slots[at].entry, false, false, false
	g.found = g.found[:0]
	for way, step := range ways {
		before := len(g.found)
		g.rest[way] = g.walk(at+step, step)
		if len(g.found)-before == g.nearest || g.rest[way] == at+step*maxWalk && w.coversMMR(g.slots[g.rest[way]-step].mmr) {
			g.partial = true
		} else if w.coversMMR(g.edges[way]) {
			g.cut = true
		}
	}
}

// walk finds the nearest tickets in reach one way, and returns where it stopped.
// It looks at MMR only between strides, and afterwards drops what it overshot by.
func (g *gatherer) walk(i, step int) int {
	w, first := &g.windows, len(g.found)
	low, high := w.latencies()
	left := min(maxWalk-1, len(g.slots)-i)
	if step < 0 {
		left = min(maxWalk-1, i+1)
	}
	found, n := slices.Grow(g.found, g.nearest+stride)[:first+g.nearest+stride], first
	for ; left > 0 && n < first+g.nearest && w.coversMMR(g.slots[i].mmr); left -= stride {
		end := i + step*min(left, stride)
		n, i = n+sift((*[stride]int32)(found[n:]), g.latencies, i, end, step, math.Float64bits(max(low, 0)), math.Float64bits(high)), end
	}
	for n = min(n, first+g.nearest); n > first && !w.coversMMR(g.slots[found[n-1]].mmr); {
		n--
	}
	if g.found = found[:n]; n == first+g.nearest {
		return int(found[n-1]) + step
	}
	return i
}

// sift lists the positions from i up to end whose latency is from low to high.
// It is kept apart so that its loop has the registers to itself.
//
//go:noinline
func sift(into *[stride]int32, latencies []uint64, i, end, step int, low, high uint64) (n int) {
	for span := high - low; i != end; i += step {
		into[n&(stride-1)] = int32(i)
		n += one(latencies[i]-low <= span)
	}
	return n
}

// one spares the inner loops a branch that cannot be predicted.
func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// solosFound lists the solos of those found, in the spare memory.
func (g *gatherer) solosFound() []int32 {
	g.spare = slices.Grow(g.spare[:0], len(g.found))
	solos, slots, n := g.spare[:len(g.found)], g.slots, 0
	for _, i := range g.found {
		solos[n] = i
		n += one(slots[i].solo())
	}
	return solos[:n]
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
				if budget--; !g.taken(i) && w.coversLatency(s.latency) {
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
