package region

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A matcher sees only its own stripe, so no two proposals share a ticket.
// Anchors that a stripe's end left short go again on stripes so many times wider.
const widening = 8

// Tick ends what is out of time, and searches.
type Tick struct {
	call.Returns[*Ticked]
	alone
}

// Ticked is what a tick did.
type Ticked struct {
	Matches []*domain.Match // in the order of their commit
	// Updated has the running matches in which it seated joiners.
	Updated  []*domain.Match
	TimedOut []*domain.Ticket
}

// A tick looks at the matches that are being joined, so that no joiner waits for one that has finished.
func (*Tick) want(c *Core, w *Wants) {
	for _, r := range c.offers() {
		if r.join != nil {
			w.matches = append(w.matches, r.record.ID)
		}
	}
}

func (*Tick) step(c *Core) (call.Reply, error) {
	did := new(Ticked)
	var err error
	c.lastTick, c.ticked = c.now.UnixNano(), did
	c.expireOffers()
	c.expire()
	if moved := c.reviewSites(); len(c.tickets) > 0 {
		did.TimedOut = c.timeOut()
		c.refill()
		c.backfill()
		c.wake(moved)
		err = c.search()
	}
	if every := c.setup.LessonEvery; every > 0 && c.now.Sub(c.lesson.savedAt) >= every {
		c.remember()
	}
	if c.setup.ReviewEvery > 0 && err == nil {
		c.takeSurvey()
	}
	did.Matches = c.ready.Formed
	return did, err
}

// late lists the searching tickets that have waited too long.
func (c *Core) late() (late []*search.Entry) {
	overdue := func(e *search.Entry) bool { return e != nil && c.lastTick-e.QueuedAt >= int64(c.rules.Timeout) }
	if overdue(c.queue.Oldest()) { // which spares most ticks a walk of the age order
		for e := range c.queue.View().Oldest() {
			if !overdue(e) {
				break
			} else if c.successors[e.Ticket.ID] == nil {
				late = append(late, e)
			}
		}
	}
	for _, id := range slices.Sorted(maps.Keys(c.successors)) {
		if t := c.successors[id]; c.now.Sub(t.record.TimeoutFrom) >= c.rules.Timeout {
			late = append(late, t.entry)
		}
	}
	return late
}

// timeOut ends those tickets, each with what it lacked.
func (c *Core) timeOut() (ended []*domain.Ticket) {
	late := c.late()
	if len(late) == 0 {
		return nil
	}
	batch := c.pass(c.queue.View().Whole(late)).batch(0)
	for i, why := range search.Explain(c.rules, batch) {
		t := c.tickets[batch.Tickets[batch.Anchors[i]].Ticket.ID]
		if c.unplaced(t) {
			why.Reason, why.Summary = domain.ReasonPlacementFailed, noServer
		}
		if why.Rule != "" {
			c.ready.Blamed = append(c.ready.Blamed, why.Rule)
		}
		c.dequeue(t, false)
		c.end(t, domain.TicketTimedOut, why.Reason, why.Summary)
		ended = append(ended, &t.record.Ticket)
		c.sealIfFull()
	}
	return ended
}

const noServer = "No game server could be found for its match."

// unplaced reports whether placement is what keeps a ticket from playing.
func (c *Core) unplaced(t *ticket) bool {
	return c.sites.held() || t.record.LastAbort != nil && t.record.LastAbort.Reason == domain.ReasonPlacementFailed
}

func (c *Core) pass(stripes ...shards.Stripe) Pass {
	return Pass{Rules: c.rules, Stripes: stripes, Now: c.lastTick, Memo: c.memo, Failing: c.sites.shunned}
}

func (c *Core) search() error {
	switch {
	case c.sites.held():
		return nil
	case search.Local(c.rules):
		return c.searchStripes()
	}
	outcomes, err := c.setup.Matchers.Run(c.pass(c.queue.View().Whole(nil)))
	if err == nil {
		c.awake, c.memo = nil, outcomes[0].Memo
		c.form(outcomes[0].Lineups)
	}
	return err
}

// stripeSize gives matchers enough stripes to share evenly. It changes from
// tick to tick, so that no ticket stays at a stripe's end.
func (c *Core) stripeSize() int {
	size := min(max(1024, c.queue.Len()/4), 4096)
	return size + size/2*int(c.lastTick/int64(c.rules.Tick)%2)
}

func (c *Core) searchStripes() error {
	anchors, sleepers := c.awake, []search.Sleeper(nil)
	c.awake = make([]*search.Entry, 0, len(anchors))
	for size := c.stripeSize(); len(anchors) > 0; size *= widening {
		c.searches += len(anchors)
		outcomes, err := c.setup.Matchers.Run(c.pass(c.queue.View().Stripes(anchors, size)...))
		if err != nil {
			return err
		}
		var lineups []search.Lineup
		anchors = nil
		for _, o := range outcomes {
			lineups, anchors = append(lineups, o.Lineups...), append(anchors, o.Cut...)
			c.awake, sleepers = append(c.awake, o.Restless...), append(sleepers, o.Sleepers...)
		}
		slices.SortFunc(lineups, func(a, b search.Lineup) int { return cmp.Compare(a.Anchor.Seq, b.Anchor.Seq) })
		c.form(lineups)
	}
	c.bands.Sleep(slices.DeleteFunc(sleepers, func(z search.Sleeper) bool {
		t := c.tickets[z.Anchor.Ticket.ID]
		return t == nil || t.forming != nil // a later round took it
	}))
	return nil
}

// nextDue is the first tick that may have anything to do.
func (c *Core) nextDue() int64 {
	if len(c.tickets)+len(c.running) == 0 {
		return search.Never
	}
	next := TickAfter(max(c.lastTick, c.now.UnixNano()-1), c.rules.Tick)
	if len(c.awake)+len(c.forming)+len(c.running)+len(c.successors)+len(c.sites.shunned) > 0 || !search.Local(c.rules) {
		return next
	}
	due := c.bands.Due()
	if oldest := c.queue.Oldest(); oldest != nil {
		due = min(due, oldest.QueuedAt+int64(c.rules.Timeout)-1)
	}
	return max(next, TickAfter(due, c.rules.Tick))
}

// TickAfter is the first whole multiple of a tick after a time, in Unix nanoseconds.
func TickAfter(at int64, tick time.Duration) int64 {
	if at < 0 {
		return 0
	}
	return (at/int64(tick) + 1) * int64(tick)
}
