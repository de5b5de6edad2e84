package region

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// Tick ends what is out of time, searches, and forms the first portion of what it finds.
type Tick struct{ call.Returns[*Ticked] }

// Ticked is what a tick did.
type Ticked struct {
	Matches []*domain.Match // in the order of their commit
	// Updated has the running matches in which it seated joiners.
	Updated  []*domain.Match
	TimedOut []*domain.Ticket
	// More asks for a [Form].
	More bool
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
	c.lastTick, c.ticked, c.input = c.now.UnixNano(), did, nobody
	err := c.formFound(math.MaxInt) // whatever the last tick was not asked for
	if err != nil {
		return nil, err
	}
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
	did.Matches, did.More = c.ready.Formed, c.found.pending()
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
		if t := c.successors[id]; c.now.Sub(t.record.TimeoutFrom()) >= c.rules.Timeout {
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

// nextDue is the first tick that may have anything to do.
func (c *Core) nextDue() int64 {
	if len(c.tickets)+len(c.running) == 0 {
		return search.Never
	}
	next := TickAfter(max(c.lastTick, c.now.UnixNano()-1), c.rules.Tick)
	if len(c.awake)+len(c.forming)+len(c.running)+len(c.successors)+len(c.sites.shunned) > 0 || c.found.pending() || !search.Local(c.rules) {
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
