package region

import (
	"cmp"
	"runtime"
	"slices"

	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A matcher sees only its own stripe, so no two line-ups share a ticket.
// Anchors that a stripe's end left short go again on stripes so many times wider.
const widening = 8

// found is what is left to do of a tick's search.
type found struct {
	lineups []search.Lineup // oldest anchor first
	// anchors has the Seq of each that the pass had. Its entry would keep a ticket in memory after its match.
	anchors []uint64
	orphans map[uint64]*search.Entry
	// cut are the anchors of the next pass, and stripe the size of its stripes.
	cut    []*search.Entry
	stripe int
	// newcomers counts the players who came while it was pending, since its last portion.
	newcomers int
	// allWoken is set if the bands were built anew during this search. Every anchor is then awake for the next.
	allWoken bool
}

func (f *found) pending() bool { return len(f.lineups)+len(f.cut) > 0 }

// portion outruns the players who have come since the last one, or a flood of them could keep a tick from ever ending.
func (c *Core) portion() int { return max(cmp.Or(c.setup.Portion, commitSize), 2*c.found.newcomers) }

// search is the stage of a tick that makes new matches.
func (c *Core) search() *Job {
	c.wake(c.tick.sitesMoved)
	if c.sites.held() {
		return nil
	}
	if !search.Local(c.rules) {
		c.awake = nil
		return c.pass([]shards.Stripe{c.queue.View().Whole(nil)})
	}
	c.found = found{cut: c.awake, stripe: c.stripeSize()}
	c.awake = make([]*search.Entry, 0, len(c.awake))
	return c.nextPass()
}

// stripeSize gives matchers enough stripes to share evenly. It changes from
// tick to tick, so that no ticket stays at a stripe's end.
func (c *Core) stripeSize() int {
	size := min(max(1024, c.queue.Len()/4), 4096)
	return size + size/2*int(c.lastTick/int64(c.rules.Tick)%2)
}

// nextPass searches from the anchors that have yet to go, if there are any.
func (c *Core) nextPass() *Job {
	f := &c.found
	if len(f.cut) == 0 || c.queue.Len() == 0 {
		f.cut = nil
		return nil
	}
	stripes := c.queue.View().Stripes(f.cut, f.stripe)
	c.searches += len(f.cut)
	f.anchors = make([]uint64, len(f.cut))
	for i, anchor := range f.cut {
		f.anchors[i] = anchor.Seq
	}
	f.cut = nil
	f.stripe *= widening
	return c.pass(stripes)
}

// pass returns the job that searches some stripes.
func (c *Core) pass(stripes []shards.Stripe) *Job {
	scene := c.scene()
	outcomes := make([]search.Outcome, len(stripes))
	awakeBefore := c.awake
	c.awake = nil // so that it gathers those who come, or wake, while the job is out
	return &Job{
		Parts: len(stripes),
		run: func(part int, scratch *Scratch) {
			outcomes[part] = scratch.searchOf(scene.rules).Run(scene.batch(stripes[part]))
		},
		then: func() *Job {
			unseen := c.awake
			c.awake = append(awakeBefore, unseen...)
			c.takeOutcomes(outcomes, unseen)
			return c.formPortion()
		},
	}
}

func (c *Core) takeOutcomes(outcomes []search.Outcome, unseen []*search.Entry) {
	f := &c.found
	var sleepers []search.Sleeper
	for _, o := range outcomes {
		f.lineups = append(f.lineups, o.Lineups...)
		f.cut = append(f.cut, o.Cut...)
		c.awake = append(c.awake, o.Restless...)
		sleepers = append(sleepers, o.Sleepers...)
		c.ready.Failures = append(c.ready.Failures, o.Failures...)
	}
	if search.Local(c.rules) {
		slices.SortFunc(f.lineups, func(a, b search.Lineup) int { return cmp.Compare(a.Anchor.Seq, b.Anchor.Seq) })
	} else {
		c.memo = outcomes[0].Memo
	}
	if !f.allWoken {
		c.putToSleep(sleepers, unseen)
	}
}

// putToSleep hands anchors to the bands. Their proofs know nothing of the tickets that came during
// the search, and the bands may have heard of those already, so they hear of them once more.
func (c *Core) putToSleep(sleepers []search.Sleeper, unseen []*search.Entry) {
	sleepers = slices.DeleteFunc(sleepers, func(z search.Sleeper) bool { return c.searching(z.Anchor) == nil })
	if len(sleepers) == 0 {
		return
	}
	c.bands.Sleep(sleepers)
	for _, e := range unseen {
		if c.searching(e) != nil {
			c.bands.Return(e)
		}
	}
}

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
	for i := 0; i < len(f.anchors) && f.orphans != nil; i++ {
		if orphan := f.orphans[f.anchors[i]]; orphan != nil {
			c.awake = append(c.awake, orphan)
		}
	}
	f.lineups, f.anchors, f.orphans = nil, nil, nil
}
