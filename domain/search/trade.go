package search

import (
	"math"
	"slices"
)

const (
	// Another round of trades follows one that saved roundGain, up to tradeRounds.
	tradeRounds, roundGain = 4, 0.3
	// partyFlaw is the price of uneven parties above which every round tries to trade them.
	partyFlaw = 1
	// gain is the least that a move must save.
	gain = 1e-4
	// repairWeight is what a point of MMR counts in the guess at a trade, while a limit is broken.
	repairWeight = 10
)

// A trader swaps a draft's tickets for others in reach, while that lowers its
// price less its credits. It guesses which trades may, and appraises those.
type trader struct {
	standing verdict // of the draft
	rough    bool
	tries    int
	rebate   float64
	centre   struct{ mmr, lag float64 }
	means    []float64 // of the teams
	held     []float64 // what each seat's player costs; -Inf if it is not a solo's that may go
	bench    []bid     // solos who may be worth a seat, cheapest first
}

// trade takes the verdict on a draft that was just appraised, and returns that on the draft that it leaves.
func (c *credit) trade(v verdict, rough bool) verdict {
	c.rough, c.tries = rough, 40+4*c.total
	c.adopt(v)
	c.markSeated()
	for round, before := 0, unlimited; c.standing.net() < before-roundGain && round < tradeRounds; round++ {
		before = c.standing.net()
		c.centre.mmr, c.centre.lag = c.standingCentre()
		c.weigh(c.centre.mmr, c.centre.lag)
		c.swapRoles()
		if c.tradeSolos(); rough && round == 0 || c.standing.breach+c.standing.Constraints > 0 || c.standing.Parties > partyFlaw {
			c.tradeParties()
		}
	}
	return c.standing
}

func (c *credit) standingCentre() (mmr, lag float64) {
	players := 0.0
	for i := range c.draft {
		if p := &c.draft[i]; p.entry != nil {
			mmr, lag, players = mmr+p.entry.MMR, lag+p.lag, players+1
		}
	}
	return mmr / players, lag / players * float64(one(!c.sited))
}

// adopt follows the appraisal of a draft that is to stand.
func (c *credit) adopt(v verdict) {
	c.standing, c.means = v, c.means[:0]
	for _, t := range c.balance.teams {
		c.means = append(c.means, t.mmr/float64(t.players))
	}
}

// better appraises a changed draft, and reports whether it is to stand.
func (c *credit) better(d draft, bonus float64) bool {
	c.tries--
	v := c.appraise(d, c.rough)
	if v.net()-bonus > c.standing.net()-gain || math.IsInf(v.Roles, 1) {
		return false
	}
	c.adopt(v)
	return true
}

func (c *credit) baseOf(p *pick) float64 {
	return c.mmrCost(p.entry.MMR-c.centre.mmr) + c.latencyCost(p.lag-c.centre.lag) + c.slots[p.slot].toll - p.credit
}

// mayMove reports whether a player may take another's seat: a teammate's, or as a solo any.
func mayMove(p, to *pick) bool {
	return p.entry != nil && p.slot != pinned && p.role != to.role && (p.team == to.team || p.solo() && to.solo())
}

// swapRoles lets two players change seats where that suits them better.
func (c *credit) swapRoles() {
	for i := 0; i < len(c.draft) && c.standing.Roles > 0; i++ {
		a := &c.draft[i]
		for k := 0; k < len(c.draft) && a.entry != nil && a.slot != pinned && !a.member().primary.has(int(a.role)); k++ {
			if b := &c.draft[k]; mayMove(b, a) && c.tries > 0 && c.moveCost(a, b.role)+c.moveCost(b, a.role) < 0 {
				if swap(a, b); !c.better(c.draft, 0) {
					swap(a, b)
				}
			}
		}
	}
}

func (c *credit) moveCost(p *pick, role uint8) float64 {
	return c.roleCost(p.member(), int(role)) - c.roleCost(p.member(), int(p.role))
}

func (c *credit) noteHeld() (dearest float64) {
	c.held, dearest = c.held[:0], math.Inf(-1)
	for i := range c.draft {
		p, cost := &c.draft[i], math.Inf(-1)
		if p.solo() && p.entry != c.anchor {
			cost = c.baseOf(p) + c.roleCost(p.member(), int(p.role))
			dearest = max(dearest, cost+c.misfit(i, p.mmr))
		}
		c.held = append(c.held, cost)
	}
	return dearest
}

// misfit guesses what a rating in a seat adds to the prices of its lane and of the team gap.
func (c *credit) misfit(seat int, mmr float64) (cost float64) {
	p, repair := &c.draft[seat], repairWeight*float64(one(c.standing.breach > 0))
	if len(c.teams) == 2 && c.teams[1].twin == 0 && c.scarce.has(int(p.role)) {
		if rival := &c.draft[(seat+c.total/2)%c.total]; rival.entry != nil {
			cost = (c.perLane + repair*float64(one(c.queue.MaxLaneGap != nil))) * max(0, math.Abs(mmr-rival.mmr)-closeEnough*float64(one(repair == 0)))
		}
	}
	if c.rough {
		return cost
	}
	others := noRange
	for team, mean := range c.means {
		if team != int(p.team) {
			others.add(mean)
		}
	}
	mean := c.means[p.team] + (mmr-p.mmr)/float64(c.teams[p.team].size)
	if others.low <= others.high {
		cost += (c.perGap + repair) * max(mean-others.high, others.low-mean, 0)
	}
	return cost
}

func (c *credit) tradeSolos() {
	slack := c.standing.Constraints // any trade may mend a priced rule
	limit := c.noteHeld() + slack
	c.bench = c.bench[:0]
	for n, base := range c.bases {
		if s := &c.slots[c.found[n]]; base < limit && !s.seated && s.solo() {
			c.bench = append(c.bench, bidOf(base, n))
		}
	}
	slices.Sort(c.bench)
	var cheapest [maxRoles]bid // for each role
	for role := 0; role < len(c.roleSeats) && c.rough; role++ {
		cheapest[role] = noBid
		for _, b := range c.bench {
			if b > cheapest[role] {
				break
			}
			n := b.bidder()
			cheapest[role] = min(cheapest[role], bidOf(c.bases[n]+c.roleCost(&c.slots[c.found[n]].entry.members[0], role), n))
		}
	}
	for seat := 0; seat < len(c.draft) && len(c.bench) > 0; seat++ {
		if !math.IsInf(c.held[seat], -1) && !c.tradeSeat(seat, slack) && c.rough && c.held[seat] > c.bench[0].cost()+min(c.roleCosts[1], c.roleCosts[2])*float64(one(c.standing.Roles == 0)) {
			c.tradeRound(seat, &cheapest)
		}
	}
}

// tradeSeat gives a solo's seat to the first on the bench who does better in it.
func (c *credit) tradeSeat(seat int, slack float64) bool {
	p := &c.draft[seat]
	limit, tries := c.held[seat]+c.misfit(seat, p.mmr)+slack, 8
	for _, b := range c.bench {
		n := b.bidder()
		s := &c.slots[c.found[n]]
		if c.bases[n] >= limit || min(c.tries, tries) <= 0 {
			break
		}
		cost := c.bases[n] + c.roleCost(&s.entry.members[0], int(p.role))
		if s.seated || cost >= limit || cost+c.misfit(seat, s.entry.rating(0, int(p.role))) >= limit {
			continue
		}
		was := *p
		if p.give(c.pickOf(c.found[n], 0)); c.better(c.draft, 0) {
			c.slots[was.slot].seated, s.seated, c.held[seat] = false, true, cost
			return true
		}
		*p, tries = was, tries-1
	}
	return false
}

// tradeRound moves another player to a solo's seat, and gives theirs to the bench.
func (c *credit) tradeRound(seat int, cheapest *[maxRoles]bid) bool {
	p, via, least := &c.draft[seat], -1, c.held[seat]
	for i := 0; i < len(c.draft) && len(c.roleSeats) > 1; i++ {
		if mover := &c.draft[i]; mayMove(mover, p) && !c.slots[c.found[cheapest[mover.role].bidder()]].seated {
			if cost := cheapest[mover.role].cost() + c.moveCost(mover, p.role); cost < least {
				via, least = i, cost
			}
		}
	}
	if via < 0 || c.tries <= 0 {
		return false
	}
	mover := &c.draft[via]
	left, moved, slot := *p, *mover, c.found[cheapest[mover.role].bidder()]
	p.give(moved)
	if mover.give(c.pickOf(slot, 0)); !c.better(c.draft, 0) {
		*p, *mover = left, moved
		return false
	}
	c.slots[left.slot].seated, c.slots[slot].seated = false, true
	c.noteHeld()
	return true
}
