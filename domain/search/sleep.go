package search

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
)

const (
	// An anchor tries to sleep for as long as it has waited, and at least this many beats. A shorter sleep costs more than it saves.
	sleepBeats = 8
	// rounding is the margin by which a gate must fail to prove that it failed earlier too.
	rounding = tagged.Rounding
)

func horizon(q *domain.Queue, e *Entry, now int64) int64 {
	return now + max(sleepBeats*beatOf(q), now-e.QueuedAt)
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
	// Proving a sleep costs as much as a search, so it is tried only where it may well work.
	until, barren := horizon(c.queue, anchor, c.now), t.barren && t.deficit <= 0
	if !barren && (t.deficit <= 0 || t.deficit <= float64(2*c.total)*(c.credit(anchor, until)-c.slots[t.at].credit)) {
		out.Restless = append(out.Restless, anchor)
		return
	}
	switch p, cut := c.proveSleep(t.at, until, barren); {
	case cut:
		out.Cut = append(out.Cut, anchor)
	case p.wants == 0:
		out.Restless = append(out.Restless, anchor)
	default:
		z := c.sleeper(anchor, until, until, p.wants)
		if z.slack = p.slack; p.lasting && windowsOf(c.queue, anchor, until) == windowsOf(c.queue, anchor, last) {
			z.Until = Never
		}
		out.Sleepers = append(out.Sleepers, z)
	}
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

// A proof says what it would take for an anchor to succeed before some time.
type proof struct {
	wants Traits // of the arrivals that could help it, or 0 if it may succeed anyway
	slack slack
	// A lasting proof holds for as long as the anchor's windows do.
	lasting bool
}

func (c *credit) proveSleep(at int, until int64, barren bool) (_ proof, cut bool) {
	anchor := c.slots[at].entry
	sites := c.openSites(anchor, until)
	if len(sites) == 0 {
		return proof{wants: anyTrait}, false
	}
	fewest := c.fewest(anchor.waitS(until))
	p := proof{slack: boundless, lasting: !c.relaxes && !c.sited && fewest == c.fewest(foreverS)}
	for _, site := range sites {
		c.gather(at, c.reachOf(anchor, site, until), c.nearest())
		lack := c.complete()
		switch missing := fewest - c.counted.sizes.players() - anchor.Size(); {
		case c.cut && lack != 0:
			return proof{}, true
		case c.weary:
			return proof{}, false
		case missing > 1 && !c.partial:
			p.wants, p.slack.players = anyTrait, min(p.slack.players, missing)
			continue
		case lack != 0 && fewest == c.total:
			p.wants, p.slack.players = p.wants|lack, 1
			continue
		case c.partial || c.cut:
			return proof{}, false
		}
		c.rank()
		switch deficit := c.deficit(lack); {
		case deficit > rounding && fewest == c.total:
			c.noteGate(&p.slack, deficit)
		case deficit > rounding || barren && !c.mayBeShort() && c.staysBarren():
			p.slack.players = 1
		default:
			return proof{}, false
		}
		p.wants, p.lasting = anyTrait, false
	}
	return p, false
}

// staysBarren reports that the gathered tickets hold no legal line-up, even at the reach's time.
func (c *credit) staysBarren() bool {
	now, thorough := c.now, c.thorough(c.anchor)
	defer func() { c.now = now }()
	c.now, c.proved, c.assumedS = c.time, true, c.anchor.waitS(c.time)
	return !c.exhaust(c.total, thorough) && c.proved
}
