package region

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/muster/muster/domain/search"
)

// found is the line-ups of a pass that have yet to become matches.
type found struct {
	lineups []search.Lineup // oldest anchor first
	// anchors has the Seq of each that the pass had. Its entry would keep a ticket in memory after its match.
	anchors []uint64
	// orphans has, by Seq, the tickets whose line-up was dropped.
	orphans map[uint64]*search.Entry
	// newcomers counts the players who have come since the last portion, while line-ups or anchors were waiting.
	newcomers int
}

func (f *found) noteAnchors(anchors []*search.Entry) {
	f.anchors = make([]uint64, len(anchors))
	for i, anchor := range anchors {
		f.anchors[i] = anchor.Seq
	}
}

// portion outruns the players who have come since the last one, or a flood of them could keep a tick from ever ending.
func (c *Core) portion() int { return max(cmp.Or(c.setup.Portion, commitSize), 2*c.found.newcomers) }

// formPortion makes matches of some of the line-ups. Other messages get a turn before the
// next portion, so that none waits for all of a large tick to be stored.
func (c *Core) formPortion() *Job {
	f := &c.found
	for seats := c.portion(); seats > 0 && len(f.lineups) > 0; f.lineups = f.lineups[1:] {
		seats -= len(f.lineups[0].Seats)
		c.formIfWhole(f.lineups[0])
		f.lineups[0] = search.Lineup{} // which lets its tickets go
	}
	f.newcomers = 0
	if len(f.lineups) > 0 || c.taking {
		return &Job{then: c.formPortion}
	}
	c.endPass()
	return c.nextPass()
}

// searching returns the ticket that an entry stands for, unless it has left the queue or changed since.
func (c *Core) searching(e *search.Entry) *ticket {
	if t := c.tickets[e.Ticket.ID]; t != nil && t.forming == nil && t.entry == e {
		return t
	}
	return nil
}

// formIfWhole drops a line-up that a message, or another queue, has broken since its snapshot.
func (c *Core) formIfWhole(lineup search.Lineup) {
	preload(lineup.Seats)
	form := func(seated []*ticket) { c.form(lineup, seated) }
	drop := func(seated []*ticket) { c.dropLineup(lineup, seated) }
	c.whenFree(lineup, form, drop)
}

// whenFree calls one of two functions with the ticket in each seat of a line-up: whole, once they are all this
// region's to seat, or else broken, with nil for those that have gone.
func (c *Core) whenFree(lineup search.Lineup, whole, broken func(seated []*ticket)) {
	seated := make([]*ticket, 0, 16)
	for _, seat := range lineup.Seats {
		seated = append(seated, c.searching(seat.Entry))
	}
	switch {
	case slices.Contains(seated, nil):
		broken(seated)
	case slices.ContainsFunc(seated, (*ticket).contested):
		c.takeInTick(func() { c.whenFree(lineup, whole, broken) }, seated...)
	default:
		whole(seated)
	}
}

// dropLineup leaves those of its tickets that are still there as they were.
func (c *Core) dropLineup(lineup search.Lineup, seated []*ticket) {
	if c.found.orphans == nil {
		c.found.orphans = map[uint64]*search.Entry{}
	}
	for i, seat := range lineup.Seats {
		if seated[i] != nil && seat.Player == 0 { // the search counted it as gone, in its proofs of sleep too
			c.found.orphans[seat.Entry.Seq] = seat.Entry
			c.bands.Return(seat.Entry)
		}
	}
}

// preload reads from each part of the records that a match is made of. They have left the processor's caches while
// they waited. In loops this short it fetches them all at once, and not one by one as each is needed.
func preload(seats []search.Seat) {
	sum := 0
	for i := range seats {
		t := seats[i].Entry.Ticket
		sum += len(t.ID) + len(t.Avoid) + len(t.State) + t.QueuedAt.Nanosecond()
		sum += len(t.MatchID) + len(t.Accepted) + len(t.FirstTicketID)
	}
	for i := range seats {
		t := seats[i].Entry.Ticket
		p := &t.Players[seats[i].Player]
		sum += int(t.ID[0]) + len(p.ID) + len(p.PrimaryRole) + len(p.Data)
	}
	runtime.KeepAlive(sum)
}

// endPass has those anchors go again whose line-up was dropped. Its other tickets are asleep, and stay so.
func (c *Core) endPass() {
	f := &c.found
	for _, seq := range f.anchors {
		if orphan := f.orphans[seq]; orphan != nil {
			c.awake = append(c.awake, orphan)
		}
	}
	f.lineups, f.anchors, f.orphans = nil, nil, nil
}
