package region

import (
	"cmp"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// Tick ends what is out of time, and sets off the stages that search. If the last tick
// has not come through those, it does only the first, so that no deadline waits for a slow search.
type Tick struct{ call.Returns[*Ticked] }

// Ticked is what a tick did. The core adds to it for as long as it is [Core.Ticking].
type Ticked struct {
	Matches []*domain.Match // in the order of their commit
	// Updated has the running matches in which it seated joiners.
	Updated  []*domain.Match
	TimedOut []*domain.Ticket
}

// A stage is a part of a tick. It returns the job that must be done before the next stage, if there is one.
type stage func(*Core) *Job

var stages = []stage{(*Core).timeOut, (*Core).refill, (*Core).backfill, (*Core).search, (*Core).takeSurvey}

// tick is the one under way. It is zero between ticks.
type tick struct {
	did        *Ticked
	job        *Job    // that it waits for
	stages     []stage // yet to begin
	sitesMoved bool
}

// Ticking reports whether a tick waits for a job.
func (c *Core) Ticking() bool { return c.tick.job != nil }

// A tick looks at the matches that are being joined, so that no joiner waits for one that has finished.
func (*Tick) want(c *Core, w *Wants) {
	for _, r := range c.offers() {
		if r.join != nil {
			w.matches = append(w.matches, r.record.ID)
		}
	}
}

func (*Tick) step(c *Core) (call.Reply, error) {
	if c.Ticking() {
		c.enterTick()
		c.expireOffers()
		c.expire()
		return new(Ticked), nil
	}
	did := new(Ticked)
	c.tick = tick{did: did}
	c.enterTick()
	c.expireOffers()
	c.expire()
	c.tick.sitesMoved = c.reviewSites()
	if len(c.tickets) > 0 {
		c.tick.stages = stages
	} else {
		c.survey.byRule = nil
	}
	c.proceed(nil)
	return did, nil
}

// enterTick begins each step of a tick. What it proposes answers no request.
func (c *Core) enterTick() {
	c.lastTick = c.now.UnixNano()
	c.ticked = c.tick.did
	c.input = nobody
}

// proceed goes through the stages until there is a job to wait for, which may be the one given.
// It waits a round for tickets that are being taken, since the next stage is to see what became of them.
func (c *Core) proceed(job *Job) {
	for job == nil && !c.taking && len(c.tick.stages) > 0 {
		next := c.tick.stages[0]
		c.tick.stages = c.tick.stages[1:]
		job = next(c)
	}
	if job == nil && c.taking {
		job = &Job{then: func() *Job { return nil }}
	}
	c.tick.job, c.ready.Job = job, job
	if job != nil {
		return
	}
	c.tick = tick{}
	if every := c.setup.LessonEvery; every > 0 && c.now.Sub(c.lesson.savedAt) >= every {
		c.remember()
	}
}

// late lists the searching tickets that have waited too long.
func (c *Core) late() (late []*search.Entry) {
	overdue := func(e *search.Entry) bool { return e != nil && c.lastTick-e.QueuedAt >= int64(c.rules.Timeout) }
	if overdue(c.queue.Oldest()) { // which spares most ticks a walk of the age order
		for e := range c.queue.View().Oldest() {
			if !overdue(e) {
				break
			} else if c.outOfLine[e.Ticket.ID] == nil {
				late = append(late, e)
			}
		}
	}
	return append(late, c.lateOutOfLine()...)
}

func (c *Core) lateOutOfLine() (late []*search.Entry) {
	now := c.now.UnixNano()
	if now < c.soonestOutOfLine {
		return nil
	}
	c.soonestOutOfLine = search.Never
	for _, t := range c.outOfLine {
		c.soonestOutOfLine = min(c.soonestOutOfLine, t.entry.TimeoutAt)
		if t.entry.TimeoutAt <= now {
			late = append(late, t.entry)
		}
	}
	slices.SortFunc(late, func(a, b *search.Entry) int { return cmp.Compare(a.Ticket.ID, b.Ticket.ID) })
	return late
}

// timeOut is the stage that ends those tickets, each with what it lacked.
func (c *Core) timeOut() *Job {
	late := c.late()
	if len(late) == 0 {
		return nil
	}
	return c.explain(late, func(findings []finding) {
		for _, why := range findings {
			c.endLate(why)
		}
	})
}

func (c *Core) endLate(why finding) {
	t := c.tickets[why.ticket]
	if t == nil { // it was cancelled meanwhile, or another queue has it
		return
	}
	if t.contested() {
		c.takeInTick(func() { c.endLate(why) }, t)
		return
	}
	if c.unplaced(t) {
		why.Reason, why.Summary = domain.ReasonPlacementFailed, noServer
	}
	c.sealIfFull()
	c.dequeue(t, false)
	if ended := c.leave(t, domain.TicketTimedOut, why.Reason, why.Summary); !ended {
		return
	}
	if why.Rule != "" {
		c.ready.Blamed = append(c.ready.Blamed, why.Rule)
	}
	c.tick.did.TimedOut = append(c.tick.did.TimedOut, &t.record.Ticket)
}

const noServer = "No game server could be found for its match."

// unplaced reports whether placement is what keeps a ticket from playing.
func (c *Core) unplaced(t *ticket) bool {
	return c.sites.held() || t.record.LastAbort != nil && t.record.LastAbort.Reason == domain.ReasonPlacementFailed
}

// nextDue is the first tick that may have anything to do.
func (c *Core) nextDue() int64 {
	outage := c.sites.anyFailing() // only a tick ends one that no match does
	if c.holdsNothing() && !outage {
		return search.Never
	}
	next := TickAfter(max(c.lastTick, c.now.UnixNano()-1), c.rules.Tick)
	restless := len(c.awake)+len(c.forming)+len(c.running)+len(c.sites.paused) > 0
	if restless || outage || c.Ticking() || !search.Local(c.rules) {
		return next
	}
	due := c.bands.Due()
	if oldest := c.queue.Oldest(); oldest != nil {
		due = min(due, oldest.QueuedAt+int64(c.rules.Timeout)-1)
	}
	if len(c.outOfLine) > 0 {
		due = min(due, c.soonestOutOfLine-1)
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
