package search

// tradeHope is the share of a sketch's price that trades can be expected to save.
const tradeHope = 0.12

// sidesShare is what the gaps between teams usually add to a price. A line-up that cannot pay that is spared its sides.
const sidesShare = 0.025

// levelEnough is the price of a team gap that is not worth more trades.
const levelEnough = 0.25

// busyTicks is how far back arrivals count as a sign that more will come.
const busyTicks = 10

// An effort is how hard an anchor's line-up is looked for.
type effort int

const (
	// routine gives up early on a line-up that is too dear.
	routine effort = iota
	// finishing goes on with it, to explain it.
	finishing
	// utmost also spares no steps, and looks past the nearest tickets.
	utmost
)

// compose leaves in the draft the best legal line-up that it finds for the surveyed tickets, and reports whether there is one.
//
// A short match is never preferred. Once the tickets could pay for one, the largest line-up starts, whatever its own price.
func (c *credit) compose(e effort) (v verdict, found bool) {
	c.blocked, c.proved, c.assumedS = nil, !c.mayBeShort(), c.anchor.waitS(c.now)
	lack, due := c.census().lack(c.game, c.anchor.Size()), c.shortDeficit() <= 0
	// Where no schedule says how long to hold out, a full match that is in sight is waited for.
	patient := due && c.fewest(0) < c.total
	// A full search would find as much, but for a ticket that is held up this is the quicker way to know.
	c.want = c.total
	if lack == 0 && (e == utmost || c.slots[c.at].credit < stuckCredit || c.supplied()) {
		v, found = c.composeFull(e, due && !patient || e == finishing)
	}
	if found && patient {
		return v, true
	}
	if !found && !c.cut && (due || e == finishing && c.mayBeShort()) && !c.filling() && (!patient || lack == 0 || !c.soonFull()) {
		v, found = c.composeShort(e)
	}
	if due {
		v.Credit = max(v.Credit, v.Price())
	}
	return v, found
}

func (c *credit) composeFull(e effort, finish bool) (v verdict, found bool) {
	if c.sketch() {
		v = c.appraise(c.draft, true)
		if hope := v.Parties + v.Constraints + tradeHope*v.Price(); e == routine && !finish && v.breach == 0 && v.Price()-hope > v.Credit {
			return v, true
		}
		if v = c.trade(v, true); !finish && v.breach == 0 && (1+sidesShare)*v.Price() > v.Credit {
			v.TeamGap = sidesShare * v.Price()
			return v, true
		}
		if v = c.polish(true); v.breach == 0 {
			return v, true
		}
		c.blocked = v.broken
		c.rank()
	}
	found = c.exhaust(c.total, e == utmost)
	if !found && c.partial && e == utmost { // the nearest may all be alike, and what they need far off
		c.gather(c.at, c.reach, farthest)
		c.rank()
		found = c.exhaust(c.total, e == utmost)
	}
	if !found {
		return v, false
	}
	return c.polish(false), true
}

// composeShort looks for the largest short line-up.
func (c *credit) composeShort(e effort) (v verdict, found bool) {
	fewest := c.fewest(c.anchor.waitS(c.now))
	if c.want = fewest; !c.supplied() {
		return v, false
	}
	c.rank()
	arrivals := c.arrivals()
	defer func() { c.cutoff = 0 }()
	for want := min(c.total-1, c.inReach()); want >= fewest; want-- {
		if !c.ripe(want, arrivals) {
			continue
		}
		if c.deepest = 0; c.exhaust(want, e == utmost) {
			return c.polish(false), true
		} else if c.steps <= 0 && len(c.found) >= smallPool {
			want = min(want, c.deepest+1)
		}
	}
	return v, false
}

// polish chooses sides, and goes on trading while that makes them more level.
func (c *credit) polish(traded bool) verdict {
	c.chooseSides()
	sided := c.appraise(c.draft, false)
	if sided.breach == 0 && traded && sided.TeamGap < levelEnough {
		return sided
	} else if v := c.trade(sided, false); v.net() < sided.net() {
		c.chooseSides()
	}
	return c.appraise(c.draft, false)
}

// filling reports whether as many players have lately come into reach, and still wait, as a full match lacks.
func (c *credit) filling() bool {
	missing, lately := c.total-c.inReach(), max(c.now-busyTicks*int64(c.queue.Tick), c.anchor.since+int64(c.queue.Tick))
	newcomers := 0
	for _, i := range c.found {
		if e := c.slots[i].entry; e.QueuedAt > lately {
			newcomers += e.Size()
		}
	}
	return missing > 0 && newcomers >= missing && c.now-c.anchor.QueuedAt+int64(c.queue.Tick) < int64(c.queue.Timeout)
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
