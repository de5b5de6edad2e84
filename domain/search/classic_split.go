package search

import (
	"math"
	"math/bits"
	"slices"

	"github.com/muster/muster/domain"
)

// maxCachedRoles bounds the cache of role choices.
const maxCachedRoles = 1 << 16

// A roleChoice is the cheapest way to hand a team's players its roles.
type roleChoice struct {
	cost  float64 // infinite if there is none
	roles [domain.MaxTeamSize]uint8
}

// bestSplit tries every division of a group, whose first ticket is the anchor, into teams.
func (c *classic) bestSplit(tickets []*Entry) (best Lineup, ok bool) {
	if len(tickets) == 0 {
		return best, false
	}
	picks := make([]pick, 0, c.total)
	for _, e := range tickets {
		for player := range e.members {
			picks = append(picks, pick{entry: e, player: uint8(player)})
		}
	}
	// In the order of their picks, equal teams meet in the cache.
	slices.SortStableFunc(picks, func(a, b pick) int { return int(a.member().code()) - int(b.member().code()) })
	players := make([]uint, len(tickets)) // each ticket's, as a set of picks
	for i, p := range picks {
		players[slices.Index(tickets, p.entry)] |= 1 << i
	}

	bestSecond, least := uint(0), math.Inf(1)
	for split := 0; split < 1<<len(tickets); split += 2 {
		var second uint
		var parties [2]sizes
		for rest := uint(split); rest != 0; rest &= rest - 1 {
			second |= players[bits.TrailingZeros(rest)]
		}
		if bits.OnesCount(second) != c.total-c.teams[0].size {
			continue
		}
		for i, e := range tickets {
			parties[split>>i&1][e.Size()]++
		}
		if cost := c.splitCost(picks, second, &parties, least); cost.Price() < least {
			bestSecond, least, best.Cost = second, cost.Price(), cost
		}
	}
	if math.IsInf(least, 1) {
		return best, false
	}
	for team := range c.teams {
		choice, n := c.chooseRoles(picks, bestSecond, team), 0
		for i := range picks {
			if p := &picks[i]; int(bestSecond>>i&1) == team {
				p.team, p.role = uint8(team), choice.roles[n]
				n++
			}
		}
	}
	best.Anchor, best.Seats = tickets[0], c.seats(c.arrange(picks))
	return best, true
}

// splitCost is the match score with the given picks on the second team. It may stop once it passes limit.
func (c *classic) splitCost(picks []pick, second uint, parties *[2]sizes, limit float64) (cost domain.Cost) {
	w := c.rules.Match
	if c.mirrored() {
		var mmr, latency float64
		for i := range picks {
			m, sign := picks[i].member(), 1-2*float64(second>>i&1)
			mmr, latency = mmr+sign*m.mmr, latency+sign*m.latency
		}
		cost.TeamGap = w.MMR * math.Abs(mmr) / float64(c.teams[0].size) / c.rules.MMRUnit
		cost.Latency = w.Latency * math.Abs(latency) / float64(c.teams[0].size) / c.rules.LatencyUnit
		cost.Parties = w.Duos * float64(c.unevenness(&parties[0], &parties[1])) / c.rules.DuoUnit
	}
	for team := 0; team < len(c.teams) && cost.Price() < limit; team++ {
		points := c.chooseRoles(picks, second, team).cost
		if math.IsInf(points, 1) {
			return domain.Cost{Roles: points}
		}
		cost.Roles += w.Roles * points / c.rules.RoleUnit
	}
	return cost
}

// code packs a player's two picks in a byte.
func (m *member) code() uint8 {
	nibble := func(s roleSet) uint8 {
		if bits.OnesCount8(uint8(s)) > 1 {
			return maxRoles + 1
		}
		return uint8(bits.Len8(uint8(s)))
	}
	return nibble(m.primary)<<4 | nibble(m.secondary)
}

func (c *classic) chooseRoles(picks []pick, second uint, team int) roleChoice {
	var key uint64
	members := make([]*member, 0, domain.MaxTeamSize)
	for i := range picks {
		if int(second>>i&1) == team {
			members = append(members, picks[i].member())
			key = key<<8 | uint64(picks[i].member().code())
		}
	}
	choice, ok := c.roles[key]
	if !ok {
		if len(c.roles) == maxCachedRoles {
			clear(c.roles)
		}
		choice = c.assignRoles(members)
		c.roles[key] = choice
	}
	return choice
}

func (c *classic) assignRoles(members []*member) (choice roleChoice) {
	points := map[domain.Fit]float64{domain.FitSecondary: c.rules.Secondary, domain.FitAutofill: c.rules.Autofill}
	if !c.queue.Autofill {
		points[domain.FitAutofill] = math.Inf(1)
	}
	bills := make([]*bill, len(members))
	for i, m := range members {
		bills[i] = new(bill)
		for role := range c.roleSeats {
			bills[i][role] = points[m.fit(role)]
		}
	}
	choice.cost = c.assigner.assign(bills, unlimited, choice.roles[:])
	return choice
}
