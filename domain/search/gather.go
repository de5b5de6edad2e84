package search

import (
	"math"
	"slices"
)

const (
	// maxWalk bounds how many tickets one walk looks at, in reach or not, unless it is thorough.
	maxWalk = 8192
	// farthest is how many tickets a thorough walk gathers each way.
	farthest = 4096
	// blockSize is how many slots a seek can skip at once.
	blockSize = 64
	// stride is how many slots a walk takes at once.
	stride = 32
)

// A slot is a ticket of the batch, flat for the inner loops.
type slot struct {
	mmr float64
	// lag and toll are for the anchor and the site of the last gathering that found it.
	lag, toll  float64
	credit     float64 // of each player, now
	entry      *Entry
	sites      siteSet // those that are open to it now
	gathered   uint32  // the number of the last gathering that sought it out
	protection float32 // of a solo
	traits     Traits
	primary    roleSet // of a solo
	secondary  roleSet
	lane       uint8 // the one first pick of a solo, or noLane
	tried      bool  // in a line-up of this batch
	seated     bool  // in the draft at hand
}

const noLane = maxRoles

func (s *slot) solo() bool { return s.traits&sizeTrait(1) != 0 }

// A gatherer collects the tickets in an anchor's reach: the nearest ones each
// way in MMR order, and then farther ones that offer what those lack.
type gatherer struct {
	judge

	slots []slot
	// latencies has each slot's as bits, which order as the numbers do. A taken ticket's is in no window.
	latencies []uint64
	blocks    []Traits
	edges     [2]float64 // the batch's Below and Above
	absent    Traits
	// plain is set if windows are all that there is to the batch's reach.
	plain  bool
	number uint32

	reach
	at      int     // the anchor's slot
	found   []int32 // slots, without the anchor
	rest    [2]int  // where each way's walk stopped
	partial bool    // some tickets in reach may not have been found
	cut     bool    // the stripe ended inside the windows, where more were wanted
	weary   bool    // a seek ran into its bound
	counted census
	spare   []int32
}

var ways = [2]int{-1, 1}

func (g *gatherer) load(b Batch) {
	g.now, g.failing, g.plain = b.Now, b.Failing, !g.ruled && !g.sited
	g.slots = slices.Grow(g.slots[:0], len(b.Tickets))[:len(b.Tickets)]
	g.latencies = slices.Grow(g.latencies[:0], len(b.Tickets))[:len(b.Tickets)]
	g.blocks = append(g.blocks[:0], make([]Traits, len(b.Tickets)/blockSize+1)...)
	for i, e := range b.Tickets {
		m, s := &e.members[0], &g.slots[i]
		*s = slot{mmr: e.MMR, lag: e.Latency, credit: g.credit(e, b.Now), entry: e, protection: m.protection, traits: e.Traits, primary: m.primary, secondary: m.secondary, lane: noLane}
		if len(e.members) == 1 && m.primary.single() {
			s.lane = uint8(m.primary.first())
		}
		if g.sited {
			s.sites = setOf(g.openSites(e, b.Now))
		}
		g.latencies[i], g.plain = math.Float64bits(math.Abs(e.Latency)), g.plain && !e.picky
		g.blocks[i/blockSize] |= e.Traits
	}
	g.edges, g.absent, g.number = [2]float64{b.Below, b.Above}, b.Absent, 0
}

func (g *gatherer) take(at int)       { g.latencies[at] = math.MaxInt64 }
func (g *gatherer) taken(at int) bool { return g.latencies[at] == math.MaxInt64 }

// nearest is how many tickets an ordinary walk gathers each way.
func (g *game) nearest() int { return max(g.prices.Nearest, g.total) }

// gather walks out from the anchor at a slot, for so many tickets each way.
func (g *gatherer) gather(at int, r reach, wanted int) {
	g.number, g.at, g.reach, g.found = g.number+1, at, r, g.found[:0]
	g.partial, g.cut, g.weary = false, false, false
	g.slots[at].lag, g.slots[at].toll = g.lag(&g.reach, r.anchor), 0
	for way, step := range ways {
		before, slots := len(g.found), [2]int{at, len(g.slots) - at - 1}[way]
		left := slots
		if wanted < farthest {
			left = min(slots, maxWalk)
		}
		if g.plain {
			g.rest[way] = g.stride(at+step, step, left, wanted)
		} else {
			g.rest[way] = g.walk(at+step, step, left, wanted)
		}
		if len(g.found)-before == wanted || left < slots && r.coversMMR(g.slots[at+step*left].mmr) {
			g.partial = true
		} else if r.coversMMR(g.edges[way]) {
			g.cut = true
		}
	}
}

// walk finds the nearest tickets in reach one way, among so many slots, and returns where it stopped.
func (g *gatherer) walk(i, step, left, wanted int) int {
	for ; left > 0 && wanted > 0 && g.coversMMR(g.slots[i].mmr); i, left = i+step, left-1 {
		if g.reaches(i) {
			g.found, wanted = append(g.found, int32(i)), wanted-1
		}
	}
	return i
}

// reaches reports whether a ticket inside the MMR window is in reach.
func (g *gatherer) reaches(i int) bool {
	s := &g.slots[i]
	if g.taken(i) || g.sited && g.time == g.now && s.sites&g.site.bit == 0 {
		return false
	}
	if s.lag = g.lag(&g.reach, s.entry); !g.coversLatency(s.lag) {
		return false
	}
	var broken *rule
	s.toll, broken = g.meets(&g.reach, s.entry)
	return broken == nil
}

// stride is walk for a plain batch. It looks at MMR only between strides, and afterwards drops what it overshot by.
func (g *gatherer) stride(i, step, left, wanted int) int {
	w, first := &g.windows, len(g.found)
	low, high := w.latencies()
	found, n := slices.Grow(g.found, wanted+stride)[:first+wanted+stride], first
	for ; left > 0 && n < first+wanted && w.coversMMR(g.slots[i].mmr); left -= stride {
		end := i + step*min(left, stride)
		n, i = n+sift((*[stride]int32)(found[n:]), g.latencies, i, end, step, math.Float64bits(max(low, 0)), math.Float64bits(high)), end
	}
	for n = min(n, first+wanted); n > first && !w.coversMMR(g.slots[found[n-1]].mmr); {
		n--
	}
	if g.found = found[:n]; n == first+wanted {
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
