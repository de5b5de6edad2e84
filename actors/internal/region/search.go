package region

import (
	"cmp"
	"slices"

	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A matcher sees only its own stripe, so no two line-ups share a ticket.
// Anchors that a stripe's end left short go again on stripes so many times wider.
const widening = 8

// passes is the state of a tick's search. Each pass is one job, over the anchors that the last left short.
type passes struct {
	next       []*search.Entry // the anchors of the next pass
	stripeSize int             // of the next pass
	// running is set while a pass is with the matchers. Unseen has the tickets that have come since its snapshot.
	running bool
	unseen  []*search.Entry
	// allWoken is set if the bands were built anew during this search. Every anchor is then awake for the next.
	allWoken bool
}

func (p *passes) noteArrival(e *search.Entry) {
	if p.running {
		p.unseen = append(p.unseen, e)
	}
}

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
	c.passes = passes{next: c.awake, stripeSize: c.stripeSize()}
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
	anchors := c.passes.next
	c.passes.next = nil
	if len(anchors) == 0 || c.queue.Len() == 0 {
		return nil
	}
	stripes := c.queue.View().Stripes(anchors, c.passes.stripeSize)
	c.passes.stripeSize *= widening
	c.searches += len(anchors)
	c.found.noteAnchors(anchors)
	return c.pass(stripes)
}

// pass returns the job that searches some stripes.
func (c *Core) pass(stripes []shards.Stripe) *Job {
	scene := c.scene()
	outcomes := make([]search.Outcome, len(stripes))
	c.passes.running = true
	return &Job{
		Parts: len(stripes),
		run: func(part int, scratch *Scratch) {
			outcomes[part] = scratch.searchOf(scene.rules).Run(scene.batch(stripes[part]))
		},
		then: func() *Job {
			c.takeOutcomes(outcomes)
			c.passes.running, c.passes.unseen = false, nil
			return c.formPortion()
		},
	}
}

func (c *Core) takeOutcomes(outcomes []search.Outcome) {
	var lineups []search.Lineup
	var sleepers []search.Sleeper
	for _, o := range outcomes {
		lineups = append(lineups, o.Lineups...)
		sleepers = append(sleepers, o.Sleepers...)
		c.passes.next = append(c.passes.next, o.Cut...)
		c.awake = append(c.awake, o.Restless...)
		c.ready.Failures = append(c.ready.Failures, o.Failures...)
	}
	if search.Local(c.rules) {
		slices.SortFunc(lineups, func(a, b search.Lineup) int { return cmp.Compare(a.Anchor.Seq, b.Anchor.Seq) })
	} else {
		c.memo = outcomes[0].Memo
	}
	c.found.lineups = lineups
	if !c.passes.allWoken {
		c.putToSleep(sleepers)
	}
}

// putToSleep hands anchors to the bands. Their proofs know nothing of the tickets that came during
// the search, and the bands may have heard of those already, so they hear of them once more.
func (c *Core) putToSleep(sleepers []search.Sleeper) {
	sleepers = slices.DeleteFunc(sleepers, func(z search.Sleeper) bool { return c.searching(z.Anchor) == nil })
	if len(sleepers) == 0 {
		return
	}
	c.bands.Sleep(sleepers)
	for _, e := range c.passes.unseen {
		if c.searching(e) != nil {
			c.bands.Return(e)
		}
	}
}
