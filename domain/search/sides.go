package search

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// splitSteps bounds the search for a split. Only many small teams come near it.
	splitSteps = 200_000
	// appraisalSteps is what appraising one split counts as.
	appraisalSteps = 40
	// laneShare is how much of their price lanes have in the choice of roles, where picks come first.
	laneShare = 0.1
	// In the choice of sides the gap comes first. Close lanes are worth at most
	// laneWorth of it, and half of that is gone when opponents are laneHalf apart.
	laneWorth, laneHalf = 2.5, 15
	// tieBreak, for each point of MMR by which the teams' spreads differ, decides between equal splits.
	tieBreak = 1e-5
)

// A sider deals a draft's players to its teams and their roles, as levelly as their picks allow.
type sider struct {
	players   []pick // a ticket's are next to each other
	tickets   []unit
	sets      []uint32 // of units, for each team of the split at hand
	sizes     []int    // each team's
	bills     []bill   // of the players
	laneBills [exactSeats]bill
	// assigners has one for each team, and then one for the whole match. Each is made when it is first needed.
	assigners []*assigner

	splitsLeft int
	waitS      float64 // that the limits follow
	best       verdict
	bestScore  float64
	// The parts of any split's score that are known beforehand.
	fixed, roleFloor, offRole float64
}

// A unit is one ticket of a draft.
type unit struct {
	first, size int // in players
	load
}

// A load sums some players.
type load struct {
	mmr            extent // over the roles that they might play
	latency, doubt float64
}

func (l *load) add(other *load, sign float64) {
	l.mmr.low, l.mmr.high = l.mmr.low+sign*other.mmr.low, l.mmr.high+sign*other.mmr.high
	l.latency, l.doubt = l.latency+sign*other.latency, l.doubt+sign*other.doubt
}

// A split is what the teams dealt so far say of the score.
type split struct {
	floors, ceilings, latencies extent // of the teams' means
	offRole                     int    // players who cannot have their first pick
}

func (s *split) add(l *load, players int) {
	share := 1 / float64(players)
	s.floors.add(l.mmr.low * share)
	s.ceilings.add(l.mmr.high * share)
	s.latencies.add(l.latency * share)
}

func (s *split) gap() float64 { return max(0, s.floors.high-s.ceilings.low) }

// chooseSides returns the verdict on the draft that it leaves.
func (c *credit) chooseSides() verdict {
	if len(c.teams) > 2 || c.total > exactSeats {
		c.level()
	}
	v := c.appraise(c.draft, false)
	if c.total > exactSeats {
		return v
	}
	all := c.startSiding(v)
	c.deal(0, 1<<len(c.tickets)-1, all, len(c.players), split{noRange, noRange, noRange, 0})
	return c.best
}

// startSiding takes the draft, which was just appraised, for the best so far. It returns the load of all its players.
func (c *credit) startSiding(v verdict) (all load) {
	c.players, c.tickets, c.sizes, c.offRole = c.players[:0], c.tickets[:0], c.sizes[:0], math.Inf(1)
	c.bills = c.bills[:0]
	var parties sizes
	var wanted [maxRoles]int
	for _, p := range c.draft {
		if p.entry == nil || p.player > 0 {
			continue
		}
		u := unit{first: len(c.players), size: p.entry.Size()}
		for player := range u.size {
			q := c.pickOf(p.slot, player)
			q.team = p.team
			m := q.member()
			c.bills = append(c.bills, c.billOf(m))
			u.add(&load{q.entry.ratings(player), q.latency, float64(m.doubt)}, 1)
			c.players, c.offRole = append(c.players, q), min(c.offRole, c.roleCosts[2], c.roleCosts[1])
			wanted[m.primary.first()] += one(m.primary.single())
		}
		parties[u.size]++
		all.add(&u.load, 1)
		c.tickets = append(c.tickets, u)
	}
	for _, t := range c.balance.teams {
		c.sizes = append(c.sizes, t.players)
	}
	c.roleFloor = 0
	c.waitS, _ = c.clock(c.draft)
	for role, seats := range c.roleSeats {
		c.roleFloor += c.offRole * float64(max(0, wanted[role]-seats))
	}
	if v.Roles > c.roleFloor+gain && c.total <= exactSeats {
		c.roleFloor = c.assignerOf(len(c.teams)).assign(c.billsOf(-1, make([]*bill, 0, exactSeats)), v.Roles, nil)
	}
	c.fixed = v.MMR + v.Latency - c.prices.LatencyGap*c.latencyCost(c.balance.latencyGap) + v.OpenSeats - v.Credit
	if len(c.players) == c.total {
		c.fixed += c.prices.UnevenParties * float64(c.leastUnevenness(&parties))
	}
	c.sets = slices.Grow(c.sets[:0], len(c.teams))[:len(c.teams)]
	c.best, c.bestScore, c.splitsLeft = v, c.score(c.draft, &v), splitSteps
	return all
}

// score is what sides are chosen by, for a draft that was just appraised.
func (c *credit) score(d draft, v *verdict) float64 {
	b := &c.balance
	score := v.net() - v.Lanes - v.Parties + c.prices.UnevenParties*float64(b.unevenness)
	apart := b.lanes*float64(one(c.prices.Lanes > 0)) + b.innerSpread*float64(one(c.prices.PartySpread > 0))
	score += c.perGap * laneWorth * apart / (apart + laneHalf*float64(c.teams[0].size))
	if c.mirrored() {
		lead := 0.0
		for i := range d {
			if p := &d[i]; p.entry != nil {
				lead += math.Abs(p.mmr-c.balance.mmr) * float64(1-2*int(p.team))
			}
		}
		score += tieBreak * math.Abs(lead)
	}
	return score
}

// promising reports whether a split may beat the best so far.
func (c *credit) promising(gap, latencyGap, roles float64) bool {
	return c.leastScore(gap, latencyGap)+max(roles, c.roleFloor) < c.bestScore-tieBreak/2
}

// leastScore bounds the score of a split with these gaps, but for its roles.
func (c *credit) leastScore(gap, latencyGap float64) float64 {
	least := c.fixed + c.perGap*gap + c.prices.LatencyGap*c.latencyCost(latencyGap)
	if limit := c.queue.MaxTeamGap; limit != nil && c.best.breach > 0 {
		least += breachPrice * over(gap, limit, c.waitS)
	}
	return least
}

// deal gives some of the rest of the units, with so many players, to a team, and goes on with the next.
func (c *credit) deal(team int, rest uint32, restLoad load, players int, s split) {
	switch {
	case team == len(c.teams):
		c.castSplit(&s)
	case c.sizes[team] == 0:
		c.sets[team] = 0
		c.deal(team+1, rest, restLoad, players, s)
	default:
		d := dealing{credit: c, team: team, rest: rest, restLoad: restLoad, restPlayers: players - c.sizes[team], split: s}
		d.named = d.restPlayers > 0
		for later := team + 1; later < len(c.teams); later++ {
			d.named = d.named && (c.sizes[later] == 0 || c.teams[later].twin == c.teams[team].twin && c.sizes[later] == c.sizes[team])
		}
		d.choose(rest, 0, c.sizes[team])
	}
}

// A dealing chooses one team's units.
type dealing struct {
	*credit
	team        int
	rest        uint32
	restLoad    load
	restPlayers int // for the later teams
	// named is set if those are its twins, so that it may as well be the one with the first unit.
	named bool
	split
	wanted [maxRoles]int
}

func (d *dealing) choose(from, chosen uint32, room int) {
	if room == 0 {
		d.finish(chosen)
		return
	}
	t := &d.teams[d.team]
	for ; from != 0 && d.splitsLeft > 0; from &= from - 1 {
		i := bits.TrailingZeros32(from)
		u, before := &d.tickets[i], d.offRole
		if d.splitsLeft--; u.size <= room {
			d.want(u, t, 1)
			if d.offRole == before || d.promising(0, 0, d.credit.offRole*float64(d.offRole)) {
				d.choose(from&(from-1), chosen|1<<i, room-u.size)
			}
			d.want(u, t, -1)
			d.offRole = before
		}
		if d.restPlayers == 0 || d.named && chosen == 0 {
			return
		}
	}
}

func (d *dealing) want(u *unit, t *team, by int) {
	for i := u.first; i < u.first+u.size && len(d.roleSeats) > 1; i++ {
		if first := d.players[i].member().primary; first.single() {
			d.wanted[first.first()] += by
			d.offRole += one(d.wanted[first.first()] > t.roleSeats[first.first()])
		}
	}
}

func (d *dealing) finish(chosen uint32) {
	var own load
	for rest := chosen; rest != 0; rest &= rest - 1 {
		own.add(&d.tickets[bits.TrailingZeros32(rest)].load, 1)
	}
	s, restLoad := d.split, d.restLoad
	s.add(&own, d.sizes[d.team])
	restLoad.add(&own, -1)
	withRest := s
	if d.restPlayers > 0 {
		withRest.add(&restLoad, d.restPlayers) // some later team is at least as far out as their mean
	}
	if d.promising(withRest.gap(), withRest.latencies.width(), d.credit.offRole*float64(s.offRole)) {
		d.sets[d.team] = chosen
		d.deal(d.team+1, d.rest&^chosen, restLoad, d.restPlayers, s)
	}
}
