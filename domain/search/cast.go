package search

import (
	"math"
	"math/bits"
	"slices"
)

// castSplit hands out the roles of the split at hand, and keeps it if it is the best so far.
func (c *credit) castSplit(s *split) {
	for team, set := range c.sets {
		for ; set != 0; set &= set - 1 {
			u := &c.tickets[bits.TrailingZeros32(set)]
			for i := range u.size {
				c.players[u.first+i].team = uint8(team)
			}
		}
	}
	c.cast(s.gap(), s.latencies.width())
}

// castMatters reports whether the choice of roles can break a limit.
func (c *credit) castMatters() bool {
	return len(c.roleSeats) > 1 && (c.queue.MaxLaneGap != nil || c.queue.MaxTeamGap != nil && c.ratedByRole())
}

func (c *credit) ratedByRole() bool {
	return slices.ContainsFunc(c.draft, func(p pick) bool { return p.entry != nil && p.entry.more != nil && p.entry.more.rated })
}

// recast tries other roles for the teams of a draft that was just appraised.
func (c *credit) recast(v verdict) verdict {
	c.startSiding(v)
	c.splitsLeft = min(c.steps, splitSteps)
	before := c.splitsLeft
	c.cast(0, c.balance.latencyGap)
	c.steps -= (before - c.splitsLeft) / 8
	return c.best
}

// cast tries the cheapest roles for the players' teams. Where roles change the gaps in ways that it cannot foresee, it tries them all.
func (c *credit) cast(gap, latencyGap float64) {
	if c.total <= exactSeats && !c.ratedByRole() {
		vacate(c.trial, nil)
		room, choice := c.bestScore-c.leastScore(gap, latencyGap), false
		for team := range c.teams {
			if !c.castPlainly(team) {
				cost := c.assign(team, room, false)
				if cost >= room {
					return
				}
				room, choice = room-cost, true
			}
		}
		if choice && c.mirrored() { // again, now that they have opponents
			c.assign(1, unlimited, true)
			c.assign(0, unlimited, true)
		}
		if v := c.consider(); v.breach == 0 || c.best.breach == 0 || !c.castMatters() || v.broken.label != labelLaneGap {
			return
		} else if len(c.players) == c.total && over(c.leastLaneGap(c.trial, noRange), c.queue.MaxLaneGap, c.waitS) > 0 {
			return
		}
	}
	vacate(c.trial, nil)
	c.everyCast(0, 0, latencyGap)
}

func (c *credit) consider() verdict {
	c.splitsLeft -= appraisalSteps
	v := c.appraise(c.trial, false)
	if score := c.score(c.trial, &v); score < c.bestScore {
		c.best, c.bestScore = v, score
		copy(c.draft, c.trial)
	}
	return v
}

// castPlainly seats a team in the trial if that takes no choice: each of its players has one first pick, and can have it.
func (c *credit) castPlainly(team int) bool {
	seats := c.trial.of(&c.teams[team])
	var open [maxRoles]int
	for i := range c.players {
		if p := &c.players[i]; int(p.team) == team {
			first := p.member().primary
			if open[first.first()]++; !first.single() || open[first.first()] > c.teams[team].roleSeats[first.first()] {
				return false
			}
		}
	}
	for i := range c.players {
		if p := &c.players[i]; int(p.team) == team {
			seatAs(seats, p, uint8(p.member().primary.first()))
		}
	}
	return true
}

func seatAs(seats []pick, p *pick, role uint8) {
	for i := range seats {
		if seats[i].entry == nil && seats[i].role == role {
			seats[i].give(*p)
			return
		}
	}
}

// assign seats a team in the trial at the least cost, if that is under a limit, and returns the lower of the two.
func (c *credit) assign(team int, limit float64, withLanes bool) float64 {
	var roles [exactSeats]uint8
	bills, n := c.billsOf(team, make([]*bill, 0, exactSeats)), 0
	for i := 0; i < len(c.players) && withLanes; i++ {
		if p := &c.players[i]; int(p.team) == team {
			own := &c.laneBills[n]
			for role := range c.roleSeats {
				own[role] = bills[n][role] + c.laneCost(p, team, role)
			}
			bills[n], n = own, n+1
		}
	}
	cost := c.assignerOf(team).assign(bills, limit, roles[:])
	if cost >= limit {
		return limit
	}
	seats, n := c.trial.of(&c.teams[team]), 0
	vacate(seats, nil)
	for i := range c.players {
		if p := &c.players[i]; int(p.team) == team {
			seatAs(seats, p, roles[n])
			n++
		}
	}
	return cost
}

func (g *game) billOf(m *member) (b bill) {
	for role := range g.roleSeats {
		b[role] = g.roleCost(m, role)
	}
	return b
}

// billsOf appends those of a team's players, or with -1 everyone's.
func (c *credit) billsOf(team int, bills []*bill) []*bill {
	for i := range c.players {
		if team < 0 || int(c.players[i].team) == team {
			bills = append(bills, &c.bills[i])
		}
	}
	return bills
}

func (c *credit) assignerOf(team int) *assigner {
	if c.assigners == nil {
		c.assigners = make([]*assigner, len(c.teams)+1)
	}
	if c.assigners[team] == nil && team == len(c.teams) {
		c.assigners[team] = newAssigner(c.roleSeats)
	} else if c.assigners[team] == nil {
		c.assigners[team] = newAssigner(c.teams[team].roleSeats[:])
	}
	return c.assigners[team]
}

// laneCost is for facing the nearest opponent of a role in the trial. It grows a little faster than the gap, so that the strongest meet.
func (c *credit) laneCost(p *pick, team, role int) float64 {
	gap := math.Inf(1)
	if c.mirrored() {
		rivals := c.trial.of(&c.teams[1-team])
		for i := range rivals {
			if rival := &rivals[i]; int(rival.role) == role && rival.entry != nil && math.Abs(p.member().mmr-rival.mmr) < gap {
				gap = math.Abs(p.member().mmr - rival.mmr)
			}
		}
	}
	if math.IsInf(gap, 1) {
		return 0
	}
	cost := laneShare*c.perLane*gap + 1e-9*gap*gap
	if limit := c.queue.MaxLaneGap; limit != nil && over(gap, limit, c.waitS) > 0 {
		cost += maxCredit
	}
	return cost
}

// everyCast gives each of the players from one on every role that their team has open.
func (c *credit) everyCast(from int, roles, latencyGap float64) {
	if from == len(c.players) {
		if c.promising(c.trialGap(), latencyGap, roles) {
			c.consider()
		}
		return
	}
	p := &c.players[from]
	seats := c.trial.of(&c.teams[p.team])
	var tried roleSet
	for i := range seats {
		seat := &seats[i]
		if seat.entry != nil || tried.has(int(seat.role)) {
			continue
		}
		tried |= 1 << seat.role
		if more := roles + c.roleCost(p.member(), int(seat.role)); c.splitsLeft > 0 && more < math.Inf(1) && (more == roles || c.promising(0, latencyGap, more)) {
			c.splitsLeft--
			if seat.give(*p); !c.outmatched(seat) {
				c.everyCast(from+1, more, latencyGap)
			}
			seat.give(pick{})
		}
	}
}

// outmatched reports whether some like team of the trial has filled a player's role with none near enough to face them.
func (c *credit) outmatched(p *pick) bool {
	for i := 0; i < len(c.teams) && c.queue.MaxLaneGap != nil; i++ {
		if t := &c.teams[i]; i != int(p.team) && t.roleSeats == c.teams[p.team].roleSeats && !slices.ContainsFunc(c.trial.of(t), func(rival pick) bool {
			return rival.role == p.role && (rival.entry == nil || over(math.Abs(rival.mmr-p.mmr), c.queue.MaxLaneGap, c.waitS) == 0)
		}) {
			return true
		}
	}
	return false
}

func (c *credit) trialGap() float64 {
	means := noRange
	for i := range c.teams {
		sum := 0.0
		for _, p := range c.trial.of(&c.teams[i]) {
			if p.entry != nil {
				sum += p.mmr
			}
		}
		if c.sizes[i] > 0 {
			means.add(sum / float64(c.sizes[i]))
		}
	}
	return means.width()
}
