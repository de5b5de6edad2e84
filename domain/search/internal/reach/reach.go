package reach

import (
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// placesPerLook is how many tickets the index may pass over for the price of looking at one.
const placesPerLook = 16

// stepsPerLook is how much of a costly rule's work counts as one more look.
const stepsPerLook = 32

// A Query asks for the candidates of the anchor at a place in the pool.
type Query struct {
	Anchor int
	Site   ticket.Site
	// At is the time whose windows, limits and credits count.
	At       int64
	LastCall bool
	// Nearest is how many to gather each way in MMR, and Looks the most tickets to look at.
	Nearest, Looks int
	// Misses is how many of those looks may be in vain: at tickets that the rules refuse, or [Reach.Blindly].
	Misses int
}

// A Reach is what a query has gathered. It holds until its pool is asked again.
type Reach struct {
	Query
	// Candidates has the anchor first.
	Candidates []draft.Candidate
	// Whole is set if there are no others in the pool. Cut is set if a walk came to the batch's end inside the window.
	Whole, Cut bool
	// GaveUp is set if a walk stopped because too many of its looks were in vain.
	GaveUp bool

	pool    *Pool
	windows ticket.Windows
	// admit has the last word on a ticket that is inside the windows. It is nil if all are let in.
	admit   func(*Reach, *draft.Candidate) bool
	filters []filter
	keys    []rule.Key
	// next has the place where each way's walk goes on: down in MMR, and up.
	next [2]int
	// exhausted has the traits of which every ticket in reach has been gathered.
	exhausted ticket.Traits
	// extraLooks is what the last admit cost beyond its one look. With the time that
	// its slow steps took beyond their number, it cost extraMisses if it was in vain.
	extraLooks, extraMisses int
}

// Gather finds the nearest tickets each way that are in an anchor's reach.
func (p *Pool) Gather(q Query) *Reach {
	anchor := p.slots[q.Anchor]
	anchor.Lag = p.Lag(q.Anchor, q.Site, q.At)
	anchor.Credit = p.price.Credit(anchor.Entry, q.At)
	r := p.start(q, anchor.Entry.Windows(p.queue, q.At), [2]int{q.Anchor - 1, q.Anchor + 1})
	r.Candidates = append(r.Candidates, anchor)
	r.filterByRules(anchor.Entry)
	if p.sited || !p.AllMeet() || q.LastCall || q.At != p.Now {
		r.admit = (*Reach).meetsAnchor
	}
	r.widen(ticket.AnyTrait, q.Nearest)
	return r
}

// Around finds, each way from a rating, the nearest tickets within some distance of a centre that a test admits.
// It is for a match that exists already, and so has no anchor.
func (p *Pool) Around(q Query, mmr, centre, distance float64, admit func(*draft.Candidate) bool) *Reach {
	above := sort.Search(len(p.slots), func(i int) bool { return p.slots[i].MMR >= mmr })
	windows := ticket.Windows{MMR: centre, MMRWidth: distance, LatencyWidth: math.Inf(1)}
	r := p.start(q, windows, [2]int{above - 1, above})
	r.admit = func(_ *Reach, c *draft.Candidate) bool {
		c.Lag = p.Lag(int(c.Place), q.Site, q.At)
		return !math.IsInf(c.Lag, 1) && admit(c)
	}
	r.widen(ticket.AnyTrait, q.Nearest)
	return r
}

func (p *Pool) start(q Query, windows ticket.Windows, next [2]int) *Reach {
	r := &p.reach
	*r = Reach{
		Query: q, Candidates: r.Candidates[:0], pool: p, windows: windows,
		filters: r.filters[:0], keys: r.keys[:0], next: next, exhausted: p.Absent,
	}
	if p.sited && q.At == p.Now {
		r.keys = appendBits(r.keys, q.Site.Bit)
		r.filters = append(r.filters, filter{p.siteTable(), r.keys})
	}
	return r
}

func (r *Reach) filterByRules(anchor *ticket.Entry) {
	rules := r.pool.rules
	if rules.AllMeet() && !anchor.Picky {
		return
	}
	for number := range rules.Len() {
		before := len(r.keys)
		r.keys = rules.Needs(number, r.keys, anchor)
		if len(r.keys) > before {
			r.filters = append(r.filters, filter{r.pool.ruleTable(number), r.keys[before:]})
		}
	}
}

// meetsAnchor is the admit of a reach that has an anchor.
func (r *Reach) meetsAnchor(c *draft.Candidate) bool {
	p := r.pool
	c.Lag = p.filteredLag(int(c.Place), r.Site, r.At)
	if math.IsInf(c.Lag, 1) {
		return false
	}
	if r.At != p.Now {
		c.Credit = p.price.Credit(c.Entry, r.At)
	}
	if p.AllMeet() && !r.LastCall {
		return true
	}
	spent, worked := p.rules.Spent(), p.rules.Worked()
	toll, may := p.rules.Meet(rule.Pair{Anchor: r.Candidates[0].Entry, Other: c.Entry, At: r.At, LastCall: r.LastCall})
	c.Toll = float32(toll)
	r.extraLooks = (p.rules.Spent() - spent) / stepsPerLook
	r.extraMisses = (p.rules.Worked() - worked) / stepsPerLook
	return may
}

// Exhausted reports whether every ticket in reach with one of some traits has been gathered.
func (r *Reach) Exhausted(traits ticket.Traits) bool { return traits&^r.exhausted == 0 }

// Blindly goes up to twice as far when nothing says who would help, and reports whether it found anybody.
// All of them count as misses.
func (r *Reach) Blindly() bool {
	gathered := len(r.Candidates)
	found := r.Further(ticket.AnyTrait, min(gathered, (r.Misses+1)/2))
	r.Misses -= len(r.Candidates) - gathered
	r.GaveUp = r.GaveUp || r.Misses <= 0 && !r.Whole
	return found
}

// Further goes on past the nearest tickets for so many more each way that have one
// of some traits, and reports whether it found any.
func (r *Reach) Further(traits ticket.Traits, count int) bool {
	if r.Whole || r.Exhausted(traits) || r.Looks <= 0 || r.Misses <= 0 {
		return false
	}
	gathered := len(r.Candidates)
	for i := range gathered {
		r.pool.mark(int(r.Candidates[i].Place), false)
	}
	r.widen(traits, count)
	for i := range gathered {
		r.pool.mark(int(r.Candidates[i].Place), true)
	}
	return len(r.Candidates) > gathered
}

// widen walks both ways. The first may use half of the looks and the misses that are left.
func (r *Reach) widen(traits ticket.Traits, count int) {
	filters, next := r.filters, r.next
	if traits != ticket.AnyTrait {
		var keys [16]rule.Key
		filters = append(filters, filter{r.pool.traitTable(), slices.Clone(appendBits(keys[:0], uint64(traits)))})
	}
	down := r.walk(&next[0], -1, filters, count, r.Looks/2, r.Misses/2)
	up := r.walk(&next[1], 1, filters, count, r.Looks, r.Misses)
	cutBelow := down && r.windows.CoversMMR(r.pool.Below)
	cutAbove := up && r.windows.CoversMMR(r.pool.Above)
	cut := cutBelow || cutAbove
	r.Cut = r.Cut || cut
	if traits == ticket.AnyTrait {
		r.next, r.Whole = next, down && up
	}
	if down && up && !cut {
		r.exhausted |= traits
	}
}

// walk gathers so many tickets one way from a place, which it moves on. It reports whether it came to the end of the
// MMR window or of the batch. What it does depends only on the tickets inside the window.
func (r *Reach) walk(at *int, step int, filters []filter, count, looks, misses int) (ended bool) {
	slots := r.pool.slots
	found := len(r.Candidates)
	candidates := slices.Grow(r.Candidates, count+1)[:found+count+1]
	full, looked := found+count, 0
	var tally missTally
	enough := func() bool { return found == full || looked >= looks || tally.missed >= misses }
	place, last := *at, *at+step*(looks*placesPerLook-1)
	for place >= 0 && place < len(slots) && r.windows.CoversMMR(slots[place].MMR) {
		if enough() || (place-last)*step > 0 {
			break
		}
		tickets, span := r.ahead(place, step, filters, (last-place)*step+1)
		next := place + step*span
		for ; tickets != 0; tickets &= tickets - 1 {
			i := place + step*bits.TrailingZeros64(tickets)
			if enough() || !r.windows.CoversMMR(slots[i].MMR) {
				next = i
				break
			}
			looked++
			candidates[found] = slots[i]
			keep := r.windows.CoversLatency(slots[i].Lag)
			if r.admit != nil && keep {
				r.extraLooks, r.extraMisses = 0, 0
				keep = r.admit(r, &candidates[found])
				looked += r.extraLooks
				tally.add(keep, 1+r.extraMisses)
			}
			found += one(keep)
		}
		place = next
	}
	r.Candidates, *at = candidates[:found], place
	r.Looks -= looked
	r.Misses -= max(tally.missed, 0)
	ended = place < 0 || place >= len(slots) || !r.windows.CoversMMR(slots[place].MMR)
	r.GaveUp = r.GaveUp || !ended && tally.missed >= misses
	return ended
}

// ahead returns the free tickets that pass the filters, from a place to the end of
// its block or for at most so many places, with the nearest in the lowest bit.
func (r *Reach) ahead(place, step int, filters []filter, most int) (tickets uint64, span int) {
	block, offset := place/blockSize, place%blockSize
	tickets = r.pool.free[block]
	for i := range filters {
		tickets &= filters[i].passes(block)
	}
	if step < 0 {
		tickets, offset = bits.Reverse64(tickets), blockSize-1-offset
	}
	span = min(blockSize-offset, most)
	return tickets >> offset & (1<<span - 1), span
}

// one spares the walk a branch that cannot be predicted.
func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}
