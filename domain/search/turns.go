package search

import (
	"iter"
	"math"
	"math/bits"
	"slices"
	"time"
	"unique"

	"github.com/muster/muster/domain"
)

const (
	// In a crowd, a solo anchor is searched once it has earned this much or has waited this many beats.
	leastCredit, freshBeats = 0.06, 2
	// Under rules, an anchor that has earned stuckCredit sits one more beat out for each stuckBeats that it has waited.
	stuckCredit, stuckBeats, mostBeatsOut = 20, 6, 32
	// In a large match, one anchor for so many seats takes a turn on each tick. Its neighbours would propose much the same.
	seatsATurn = 12
	// A beat is at most a second, and at most this part of the queue's patience.
	beatsAPatience = 12
	// After so many beats, one more is little beside an anchor's wait.
	manyBeats = 16
)

// beatOf is the time, in whole ticks, over which waiting changes an anchor's answer enough to ask again.
// Effort is measured out in beats, so that a short tick answers arrivals sooner and costs little more.
func beatOf(q *domain.Queue) int64 {
	return int64(max(min(time.Second, q.Patience/beatsAPatience)/q.Tick, 1) * q.Tick)
}

// A turn is an anchor, and what became of it.
type turn struct {
	at   int
	cut  bool
	lack Traits
	// deficit is how far it surely was from the gate: infinite if its reach
	// lacks something, and 0 if it did not look at all of its reach.
	deficit float64
	// barren is set if whatever passed the gate proved to hold no legal line-up.
	barren bool
}

// pools yields a batch in parts that never meet, leaving out those without an anchor.
func (g *game) pools(b Batch) iter.Seq[Batch] {
	if !slices.ContainsFunc(g.rules, func(r rule) bool { return r.pools }) {
		return slices.Values([]Batch{b})
	}
	var pools []Batch
	numbers := map[unique.Handle[string]]int{}
	for _, at := range b.Anchors {
		if key := b.Tickets[at].pool; numbers[key] == 0 {
			part := b
			part.Tickets, part.Anchors = make([]*Entry, 0, 16), make([]int, 0, 16)
			pools = append(pools, part)
			numbers[key] = len(pools)
		}
	}
	anchors := slices.Sorted(slices.Values(b.Anchors))
	for at, e := range b.Tickets {
		if number := numbers[e.pool]; number > 0 {
			part := &pools[number-1]
			for ; len(anchors) > 0 && anchors[0] == at; anchors = anchors[1:] {
				part.Anchors = append(part.Anchors, len(part.Tickets))
			}
			part.Tickets = append(part.Tickets, e)
		}
	}
	return slices.Values(pools)
}

// inTurn gives each anchor a turn, and yields them oldest first. In a crowd the
// parties go ahead, while the solos that they need are still there, and a
// solo that is new and has earned nothing to speak of sits the tick out.
func (c *credit) inTurn(anchors []int) iter.Seq[*turn] {
	c.turns, c.places = c.turns[:0], c.places[:0]
	oldest := uint64(math.MaxUint64)
	for _, at := range anchors {
		c.turns, oldest = append(c.turns, turn{at: at}), min(oldest, c.slots[at].entry.Seq)
	}
	// Plain numbers sort quickest: a bit for going later, then the age, then the turn.
	const later = 1 << 63
	turnBits, beat := bits.Len(uint(len(anchors))), beatOf(c.queue)
	for i, at := range anchors {
		s := &c.slots[at]
		place := (s.entry.Seq-oldest)<<turnBits | uint64(i)
		if c.rests(at, beat) || c.leavesItToOthers(at, beat) || c.backsOff(at, beat) {
			continue
		}
		fresh := s.credit-float64(s.entry.worth) < leastCredit && c.now-s.entry.QueuedAt < freshBeats*beat
		switch crowd := (fresh || !s.solo()) && c.crowded(at); {
		case !crowd:
			c.places = append(c.places, later|place)
		case !s.solo():
			c.places = append(c.places, place)
		}
	}
	slices.Sort(c.places)
	return func(yield func(*turn) bool) {
		for _, place := range c.places {
			if !yield(&c.turns[place&(1<<turnBits-1)]) {
				return
			}
		}
	}
}

// rests reports whether an anchor sits out a tick between two beats of its own wait. With more company in
// its MMR window than a match has seats, it does. With less it does once it has waited long, unless someone has just come.
func (c *credit) rests(at int, beat int64) bool {
	e, tick := c.slots[at].entry, int64(c.queue.Tick)
	if beat == tick || (c.now-e.since)%beat < tick || c.thorough(e) {
		return false
	}
	others, newcomer := c.company(at)
	return others > c.total || !newcomer && c.now-e.since >= manyBeats*beat
}

// company counts the other tickets in an anchor's MMR window, up to one more than a match has seats.
func (c *credit) company(at int) (others int, newcomer bool) {
	w, lastTick := windowsOf(c.queue, c.slots[at].entry, c.now), c.now-int64(c.queue.Tick)
	for _, step := range ways {
		for i := at + step; others <= c.total && uint(i) < uint(len(c.slots)) && w.coversMMR(c.slots[i].mmr); i += step {
			others, newcomer = others+1, newcomer || c.slots[i].entry.since > lastTick
		}
	}
	return others, newcomer
}

func (c *credit) leavesItToOthers(at int, beat int64) bool {
	every, e := c.total/seatsATurn, c.slots[at].entry
	return every > 1 && (e.Seq+uint64(c.now/beat))%uint64(every) != 0 && c.flanked(at, every) && !c.thorough(e)
}

// backsOff reports whether an anchor sits a beat out. One that could long have paid is held up by a
// rule, which most likely still does. It has many neighbours, who take turns and can seat it meanwhile.
func (c *credit) backsOff(at int, beat int64) bool {
	s := &c.slots[at]
	if s.credit-float64(s.entry.worth) < stuckCredit || !c.ruled && !slices.ContainsFunc(c.rules, func(r rule) bool { return r.levels() }) {
		return false
	}
	every := min((c.now-s.entry.since)/beat/stuckBeats, mostBeatsOut)
	if every < 2 || (s.entry.Seq+uint64(c.now/beat))%uint64(every) == 0 || c.thorough(s.entry) {
		return false
	}
	w := windowsOf(c.queue, s.entry, c.now)
	return slices.ContainsFunc(ways[:], func(step int) bool {
		i := at + step*max(int(every), smallPool)/2
		return uint(i) < uint(len(c.slots)) && w.coversMMR(c.slots[i].mmr)
	})
}

// crowded reports whether an anchor's MMR window holds, each way, half as many tickets as it could look at.
func (c *credit) crowded(at int) bool { return c.flanked(at, c.nearest()/2) }

func (c *credit) flanked(at, by int) bool {
	if at < by || at+by >= len(c.slots) {
		return false
	}
	w := windowsOf(c.queue, c.slots[at].entry, c.now)
	return w.coversMMR(c.slots[at-by].mmr) && w.coversMMR(c.slots[at+by].mmr)
}

// thorough reports whether this is one of the few ticks on which no effort is spared for an anchor:
// the first of its 8th, 32nd and 128th beats and of every 256th, and its last.
func (c *credit) thorough(e *Entry) bool {
	waited, tick := c.now-e.QueuedAt, int64(c.queue.Tick)
	if last := waited+tick >= int64(c.queue.Timeout); last || waited < 8*tick {
		return last
	}
	beat := beatOf(c.queue)
	beats := waited / beat
	return waited%beat < tick && (beats == 8 || beats == 32 || beats == 128 || beats%256 == 0)
}
