package pace

import (
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/muster/muster/domain/search/internal/ticket"
)

const (
	// An anchor with leastCrowding neighbours each way is searched only once a beat. With crowded, it is in a crowd.
	leastCrowding, crowded = 2, 32
	// Neighbours would propose much the same, so a solo takes one turn for every so many, and at least
	// one in as many as a match has seats. A party takes every turn, or in a crowd partyTurns times as many.
	neighboursPerTurn, partyTurns = 4, 2
	// A party's neighbours may have no seats for it, so it takes at least one turn in mostPartyBeats.
	mostPartyBeats = 4
)

// Turns yields those of a batch's anchors that are due a turn, by their place in the list of anchors, oldest first.
// In a crowd the parties go ahead, while the solos that they need are still there.
func (b *Budget) Turns(tickets []*ticket.Entry, anchors []int) iter.Seq[int] {
	oldest := uint64(math.MaxUint64)
	for _, at := range anchors {
		oldest = min(oldest, tickets[at].Seq)
	}
	// Plain numbers sort quickest: a bit for going later, then the age, then the place.
	const later = 1 << 63
	placeBits := bits.Len(uint(len(anchors)))
	b.order = b.order[:0]
	for place, at := range anchors {
		crowding := b.crowding(tickets, at)
		if !b.due(tickets[at], crowding) {
			continue
		}
		key := (tickets[at].Seq-oldest)<<placeBits | uint64(place)
		if tickets[at].Size() == 1 || crowding < crowded {
			key |= later
		}
		b.order = append(b.order, key)
	}
	slices.Sort(b.order)
	return func(yield func(int) bool) {
		for _, key := range b.order {
			if !yield(int(key & (1<<placeBits - 1))) {
				return
			}
		}
	}
}

// due reports whether an anchor has a turn on this tick. One that sits it out has neighbours who can seat it.
func (b *Budget) due(e *ticket.Entry, crowding int) bool {
	waited, solo := b.now-e.Since, e.Size() == 1
	betweenBeats := waited%b.beat >= int64(b.queue.Tick)
	fresh := waited < b.beat // it has earned next to nothing
	switch {
	case b.LastCall(e):
		return true
	case betweenBeats && crowding > 0, solo && fresh && crowding >= crowded:
		return false
	case !solo && crowding < crowded:
		return true
	}
	every := min(crowding/neighboursPerTurn, b.seats)
	if !solo {
		every = min(every/partyTurns, mostPartyBeats)
	}
	return every <= 1 || b.rotation(e)%uint64(every) == 0
}

// crowding is the highest power of two, from [leastCrowding] up, that an anchor has of neighbours
// each way in its MMR window, or 0. It is counted no further than it matters.
func (b *Budget) crowding(tickets []*ticket.Entry, at int) (neighbours int) {
	e := tickets[at]
	width := b.queue.MMRWindow.After(e.WaitS(b.now))
	for next := leastCrowding; next <= max(crowded, neighboursPerTurn*b.seats); next *= 2 {
		hasBelow := at >= next && e.MMR-tickets[at-next].MMR <= width
		hasAbove := at+next < len(tickets) && tickets[at+next].MMR-e.MMR <= width
		if !hasBelow || !hasAbove {
			break
		}
		neighbours = next
	}
	return neighbours
}
