package search

// tradeHope is the share of a sketch's price that trades can be expected to save.
var tradeHope = 0.1

// compose leaves in the draft the best legal line-up that it finds for the surveyed
// tickets, and reports whether there is one. Unless it is to finish in any case, it
// gives up early on one that is too dear. A short match is the last resort.
func (c *credit) compose(thorough, finish bool) (v verdict, found bool) {
	c.blocked, c.proved, c.assumedS = nil, true, c.anchor.waitS(c.now)
	lack := c.census().lack(c.game, c.anchor.Size())
	if lack == 0 {
		if c.sketch() {
			v = c.appraise(c.draft, true)
			if hope := v.Parties + v.Constraints + tradeHope*v.Price(); !finish && !thorough && v.breach == 0 && v.Price()-hope > v.Credit {
				return v, true
			}
			if v = c.trade(v, true); !finish && v.breach == 0 && v.Price() > v.Credit {
				return v, true
			}
			if v = c.polish(); v.breach == 0 {
				return v, true
			}
			c.blocked = v.broken
			c.rank()
		}
		found = c.exhaust(c.total, thorough)
		if !found && c.partial && thorough { // the nearest may all be alike, and what they need far off
			c.gather(c.at, c.reach, farthest)
			c.rank()
			found = c.exhaust(c.total, thorough)
		}
	}
	if !found && !c.cut && c.mayBeShort() {
		if c.proved = false; lack == 0 || !c.soonFull() {
			found = c.exhaustShort(thorough)
		}
	}
	if c.assumedS = c.anchor.waitS(c.now); !found {
		return v, false
	}
	return c.polish(), true
}

// polish chooses sides, and goes on trading while that makes them more level.
func (c *credit) polish() verdict {
	sided := c.chooseSides()
	if traded := c.trade(c.appraise(c.draft, false), false); traded.net() < sided.net() {
		return c.chooseSides()
	}
	return c.appraise(c.draft, false)
}

// soonFull reports whether the anchor's reach is about to take in enough tickets for a full match.
func (c *credit) soonFull() bool {
	r, anchor := c.reach, c.anchor
	soon := min(horizon(c.queue, anchor, c.now), anchor.QueuedAt+int64(c.queue.Timeout-2*c.queue.Tick))
	if soon <= c.now {
		return false
	}
	c.gather(c.at, c.reachOf(anchor, r.site, soon), c.nearest())
	full := c.complete() == 0
	c.survey(c.at, r.site, false)
	return full
}
