package search

import (
	"github.com/muster/muster/domain"
)

const (
	// An anchor tries for a long sleep, of its wait so far or this many beats, and then for a short one.
	longSleepBeats  = 8
	shortSleepBeats = 2
	// rounding is the margin by which a gate must fail to prove that it failed earlier too.
	rounding = 1e-6
)

func horizon(q *domain.Queue, e *Entry, now int64) int64 {
	return now + max(longSleepBeats*beatOf(q), now-e.QueuedAt)
}

// Span is how far in MMR a local search may look from an anchor.
func Span(q *domain.Queue, anchor *Entry, now int64) float64 {
	return windowsOf(q, anchor, horizon(q, anchor, now)).mmrWidth + rounding
}

// settle decides what becomes of an anchor that proposed nothing.
//
// It may sleep until a later time if, with the reach and the credits of that time, the tickets at
// each of its sites lack something, fail the gate, or hold no legal line-up. Every
// earlier search would see only some of those tickets, with less credit and tighter limits.
func (c *credit) settle(t turn, out *Outcome) {
	anchor := c.slots[t.at].entry
	last := anchor.QueuedAt + int64(c.queue.Timeout)
	if t.lack != 0 && t.lack&^c.absent == 0 && !c.shortens { // nobody in the whole queue has what it lacks
		out.Sleepers = append(out.Sleepers, c.sleeper(anchor, last, Never, t.lack))
		return
	}
	if t.cut {
		out.Cut = append(out.Cut, anchor)
		return
	}
	for _, until := range []int64{horizon(c.queue, anchor, c.now), c.now + shortSleepBeats*beatOf(c.queue)} {
		// Proving a sleep costs as much as a search, so it is tried only where it may well work.
		barren := t.barren && t.deficit <= 0
		if !barren && t.deficit <= float64(2*c.total)*(c.credit(anchor, until)-c.slots[t.at].credit) {
			continue
		}
		wants, lasting, cut := c.proveSleep(t.at, until, barren)
		if cut {
			out.Cut = append(out.Cut, anchor)
			return
		} else if wants == 0 {
			continue
		}
		z := c.sleeper(anchor, until, until, wants)
		if lasting && windowsOf(c.queue, anchor, until) == windowsOf(c.queue, anchor, last) {
			z.Until = Never
		}
		out.Sleepers = append(out.Sleepers, z)
		return
	}
	out.Restless = append(out.Restless, anchor)
}

func (c *credit) sleeper(anchor *Entry, reachAt, until int64, wants Traits) Sleeper {
	w := windowsOf(c.queue, anchor, reachAt)
	z := Sleeper{Anchor: anchor, Until: until, MMR: w.mmrWidth + rounding, Latency: w.latencyWidth + rounding, Wants: wants}
	if c.sited {
		z.Sites = uint64(setOf(c.openSites(anchor, reachAt)) | anchor.more.pings[0].bit)
		for _, site := range c.failing { // a ticket whose best site is failing goes farther than its pings say
			z.Sites |= SiteBit(c.queue, site)
		}
	}
	return z
}

// proveSleep returns the traits of the arrivals that could help an anchor before a
// time, or 0 if it may succeed anyway. A lasting proof holds for as long as its windows do.
func (c *credit) proveSleep(at int, until int64, barren bool) (wants Traits, lasting, cut bool) {
	anchor := c.slots[at].entry
	lasting = !c.relaxes && !c.sited
	sites := c.openSites(anchor, until)
	if len(sites) == 0 {
		return anyTrait, false, false
	}
	for _, site := range sites {
		c.gather(at, c.reachOf(anchor, site, until), c.nearest())
		lack := c.complete()
		switch {
		case c.cut && lack != 0:
			return 0, false, true
		case c.weary:
			return 0, false, false
		case lack != 0 && (!c.shortens || c.fewest(anchor.waitS(until)) == c.total):
			wants |= lack
			continue
		case c.partial || c.cut:
			return 0, false, false
		}
		if c.rank(); c.deficit(lack) <= rounding && (!barren || c.mayBeShort() || !c.staysBarren()) {
			return 0, false, false
		}
		wants, lasting = anyTrait, false
	}
	return wants, lasting, false
}

// staysBarren reports that the gathered tickets hold no legal line-up, even at the reach's time.
func (c *credit) staysBarren() bool {
	now, thorough := c.now, c.thorough(c.anchor)
	defer func() { c.now = now }()
	c.now, c.proved, c.assumedS = c.time, true, c.anchor.waitS(c.time)
	return !c.exhaust(c.total, thorough) && c.proved
}
