package search

import "github.com/muster/muster/domain"

const (
	// An anchor tries for a long sleep, of its wait so far or this many ticks, and then for a short one.
	longSleepTicks  = 8
	shortSleepTicks = 2
	// rounding is the margin by which a gate must fail to prove that it failed earlier too.
	rounding = 1e-6
)

func horizon(q *domain.Queue, e *Entry, now int64) int64 {
	return now + max(longSleepTicks*int64(q.Tick), now-e.QueuedAt)
}

// Span is how far in MMR a local search may look from an anchor.
func Span(q *domain.Queue, anchor *Entry, now int64) float64 {
	return windowsOf(q, anchor, horizon(q, anchor, now)).mmrWidth + rounding
}

// settle decides what becomes of an anchor that proposed nothing.
//
// It may sleep until a later time if, with the windows and credits of that
// time, all the tickets in reach either lack something or fail the gate. Every
// earlier search would see only some of those tickets, with less credit.
func (c *credit) settle(t turn, out *Outcome) {
	anchor := c.slots[t.at].entry
	if t.lack != 0 && t.lack&^c.absent == 0 { // nobody in the whole queue has what it lacks
		w := windowsOf(c.queue, anchor, anchor.QueuedAt+int64(c.queue.Timeout))
		out.Sleepers = append(out.Sleepers, Sleeper{anchor, Never, w.mmrWidth + rounding, w.latencyWidth + rounding, t.lack})
		return
	}
	if t.cut {
		out.Cut = append(out.Cut, anchor)
		return
	}
	if t.deficit <= 0 {
		out.Restless = append(out.Restless, anchor)
		return
	}
	for _, until := range []int64{horizon(c.queue, anchor, c.now), c.now + shortSleepTicks*int64(c.queue.Tick)} {
		// Proving a sleep costs as much as a search, so it is tried only where it may well work.
		if t.deficit <= float64(2*c.total)*(c.earned(until-anchor.QueuedAt)-c.slots[t.at].credit) {
			continue
		}
		w := windowsOf(c.queue, anchor, until)
		c.gather(t.at, w)
		wants := c.complete()
		if c.cut && wants != 0 {
			out.Cut = append(out.Cut, anchor)
			return
		}
		if wants != 0 && w == windowsOf(c.queue, anchor, anchor.QueuedAt+int64(c.queue.Timeout)) {
			until = Never
		} else if wants == 0 && !c.partial && !c.cut {
			if c.rank(until); c.deficit(until) > rounding {
				wants = anyTrait
			}
		}
		if wants != 0 && !c.weary {
			out.Sleepers = append(out.Sleepers, Sleeper{anchor, until, w.mmrWidth + rounding, w.latencyWidth + rounding, wants})
			return
		}
	}
	out.Restless = append(out.Restless, anchor)
}
