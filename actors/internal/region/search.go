package region

import (
	"cmp"
	"slices"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A matcher sees only its own stripe, so no two line-ups share a ticket.
// Anchors that a stripe's end left short go again on stripes so many times wider.
const widening = 8

// Form makes matches of another portion of what a tick found. Other messages may come in between,
// so that none waits for all of a large tick to be stored. A line-up that one of them breaks is dropped.
type Form struct{ call.Returns[*Ticked] }

// found is what is left to do of a tick's search.
type found struct {
	lineups  []search.Lineup // oldest anchor first
	anchors  []*search.Entry // of the pass that gave those
	orphans  map[*search.Entry]bool
	sleepers []search.Sleeper
	// cut are the anchors of the next pass, and stripe the size of its stripes.
	cut    []*search.Entry
	stripe int
	// newcomers counts the players who came while it was pending, since its last portion.
	newcomers int
}

func (f *found) pending() bool { return len(f.lineups)+len(f.cut) > 0 }

func (*Form) step(c *Core) (call.Reply, error) {
	c.lastTick = c.now.UnixNano() // since a further pass may meet newer tickets
	err := c.formFound(c.portion())
	return &Ticked{Matches: c.ready.Formed, More: c.found.pending()}, err
}

// portion outruns the players who have come since the last one, or a flood of them could keep a tick from ever ending.
func (c *Core) portion() int { return max(cmp.Or(c.setup.Portion, commitSize), 2*c.found.newcomers) }

func (c *Core) pass(stripes ...shards.Stripe) Pass {
	return Pass{Rules: c.rules, Stripes: stripes, Now: c.lastTick, Memo: c.memo, Failing: c.sites.shunned}
}

func (c *Core) search() error {
	switch {
	case c.sites.held():
	case search.Local(c.rules):
		c.found.cut, c.found.stripe, c.awake = c.awake, c.stripeSize(), make([]*search.Entry, 0, len(c.awake))
	default:
		outcomes, err := c.setup.Matchers.Run(c.pass(c.queue.View().Whole(nil)))
		if err != nil {
			return err
		}
		c.awake, c.memo, c.found.lineups = nil, outcomes[0].Memo, outcomes[0].Lineups
	}
	return c.formFound(c.portion())
}

// stripeSize gives matchers enough stripes to share evenly. It changes from
// tick to tick, so that no ticket stays at a stripe's end.
func (c *Core) stripeSize() int {
	size := min(max(1024, c.queue.Len()/4), 4096)
	return size + size/2*int(c.lastTick/int64(c.rules.Tick)%2)
}

// formFound goes on with the tick's passes and line-ups, until it has filled about so many seats.
func (c *Core) formFound(seats int) (err error) {
	for f := &c.found; seats > 0 && f.pending() && err == nil; {
		if len(f.lineups) == 0 {
			err = c.searchStripes()
		}
		for ; seats > 0 && len(f.lineups) > 0; f.lineups = f.lineups[1:] {
			seats -= len(f.lineups[0].Seats)
			c.formIfWhole(f.lineups[0])
			f.lineups[0] = search.Lineup{} // which lets its tickets go
		}
		if len(f.lineups) == 0 {
			c.endPass()
		}
	}
	// No sleeper may wait for the next portion, since the bands might hear of an arrival meanwhile.
	c.bands.Sleep(slices.DeleteFunc(c.found.sleepers, func(z search.Sleeper) bool { return c.searching(z.Anchor) == nil }))
	c.found.sleepers, c.found.newcomers = nil, 0
	return err
}

func (c *Core) searchStripes() error {
	f := &c.found
	outcomes, err := c.setup.Matchers.Run(c.pass(c.queue.View().Stripes(f.cut, f.stripe)...))
	c.searches += len(f.cut)
	f.anchors, f.cut, f.stripe = f.cut, nil, f.stripe*widening
	for _, o := range outcomes {
		f.lineups, f.cut = append(f.lineups, o.Lineups...), append(f.cut, o.Cut...)
		c.awake, f.sleepers = append(c.awake, o.Restless...), append(f.sleepers, o.Sleepers...)
	}
	slices.SortFunc(f.lineups, func(a, b search.Lineup) int { return cmp.Compare(a.Anchor.Seq, b.Anchor.Seq) })
	return err
}

// searching returns the ticket that an entry stands for, unless it has left the queue or changed since.
func (c *Core) searching(e *search.Entry) *ticket {
	if t := c.tickets[e.Ticket.ID]; t != nil && t.forming == nil && t.entry == e {
		return t
	}
	return nil
}

func (c *Core) formIfWhole(lineup search.Lineup) {
	seated := make([]*ticket, 0, 16)
	for _, seat := range lineup.Seats {
		seated = append(seated, c.searching(seat.Entry))
	}
	if !slices.Contains(seated, nil) {
		c.form(lineup, seated)
		return
	} else if c.found.orphans == nil {
		c.found.orphans = map[*search.Entry]bool{}
	}
	for i, seat := range lineup.Seats {
		if seated[i] != nil && seat.Player == 0 { // the search counted it as gone, in its proofs of sleep too
			c.found.orphans[seat.Entry] = true
			c.bands.Return(seat.Entry)
		}
	}
}

// endPass has those anchors go again whose line-up was dropped. Its other tickets are asleep, and stay so.
func (c *Core) endPass() {
	f := &c.found
	for i := 0; i < len(f.anchors) && f.orphans != nil; i++ {
		if f.orphans[f.anchors[i]] {
			c.awake = append(c.awake, f.anchors[i])
		}
	}
	f.lineups, f.anchors, f.orphans = nil, nil, nil
}
