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
	c.cast(s.latencies.width())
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
	c.cast(c.balance.latencyGap)
	c.steps -= (before - c.splitsLeft) / 8
	return c.best
}

// cast tries the cheapest roles for the players' teams. Where roles change the gaps in ways that it cannot foresee, it tries them all.
func (c *credit) cast(latencyGap float64) {
	rated := c.ratedByRole()
	if c.total <= exactSeats && !rated {
		vacate(c.trial, nil)
		chose := false
		for team := range c.teams {
			free, ok := c.castTeam(team)
			if chose = chose || free && team == 0; !ok {
				return
			}
		}
		if chose && c.mirrored() {
			c.castTeam(0) // again, now that it has opponents
		}
		if v := c.consider(); v.breach == 0 || c.best.breach == 0 || !c.castMatters() || v.broken.label != labelLaneGap {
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

// castTeam seats a team's players in the trial at the least cost, and near their opponents. It reports whether there was any choice.
func (c *credit) castTeam(team int) (chose, ok bool) {
	t := &c.teams[team]
	seats := c.trial.of(t)
	vacate(seats, nil)
	for _, p := range c.players {
		if int(p.team) != team {
			continue
		}
		i, cost := c.openSeat(seats, p.member())
		if cost > 0 || !p.member().primary.single() {
			return true, c.assign(team)
		}
		seats[i].give(p)
	}
	return false, true
}

func (c *credit) assign(team int) bool {
	t := &c.teams[team]
	var memory [tableSeats]contender
	contenders, span := memory[:0], 0.0
	for i := range c.players {
		if p := &c.players[i]; int(p.team) == team {
			contenders = append(contenders, contender{player: i, forced: true})
			costs := &contenders[len(contenders)-1].costs
			for role := range c.roleSeats {
				if costs[role] = c.roleCost(p.member(), role) + c.laneCost(p, team, role); costs[role] < math.Inf(1) {
					span = max(span, costs[role])
				}
			}
		}
	}
	var seating table
	seating.reset(t.seatRoles, span)
	seating.plan()
	for i := range contenders {
		if !seating.offer(&contenders[i]) {
			return false
		}
	}
	seats := c.trial.of(t)
	vacate(seats, nil)
	for seat, holder := range seating.holder[:t.size] {
		if holder != nil {
			seats[seat].give(c.players[holder.player])
		}
	}
	return true
}

// laneCost is for facing the nearest opponent of a role in the trial. It grows a little faster than the gap, so that the strongest meet.
func (c *credit) laneCost(p *pick, team, role int) float64 {
	gap := math.Inf(1)
	if c.mirrored() {
		for _, rival := range c.trial.of(&c.teams[1-team]) {
			if rival.entry != nil && int(rival.role) == role {
				gap = min(gap, math.Abs(p.member().mmr-rival.mmr))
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
			seat.give(*p)
			c.everyCast(from+1, more, latencyGap)
			seat.entry = nil
		}
	}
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
