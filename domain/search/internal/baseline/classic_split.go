package baseline

import (
	"math"
	"math/bits"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// maxCachedRoles bounds the cache of role choices.
const maxCachedRoles = 1 << 16

// A roleChoice is the cheapest way to hand a team's players its roles.
type roleChoice struct {
	cost  float64 // infinite if there is none
	roles [domain.MaxTeamSize]uint8
}

// bestSplit tries every division of a group, whose first ticket is the anchor, into teams.
func (c *Classic) bestSplit(tickets []*ticket.Entry) (best draft.Lineup, ok bool) {
	if len(tickets) == 0 {
		return best, false
	}
	picks := make([]pick, 0, c.Seats)
	for _, e := range tickets {
		for player := range e.Players {
			picks = append(picks, pick{entry: e, player: player})
		}
	}
	// In the order of their picks, equal teams meet in the cache.
	slices.SortStableFunc(picks, func(a, b pick) int { return int(code(a.member())) - int(code(b.member())) })
	players := make([]uint, len(tickets)) // each ticket's, as a set of picks
	for i, p := range picks {
		players[slices.Index(tickets, p.entry)] |= 1 << i
	}

	bestSecond, least := uint(0), math.Inf(1)
	for split := 0; split < 1<<len(tickets); split += 2 {
		var second uint
		var parties [2]shape.Sizes
		for rest := uint(split); rest != 0; rest &= rest - 1 {
			second |= players[bits.TrailingZeros(rest)]
		}
		if bits.OnesCount(second) != c.Seats-c.Teams[0].Size {
			continue
		}
		for i, e := range tickets {
			parties[split>>i&1][e.Size()]++
		}
		if cost := c.splitCost(picks, second, &parties, least); cost.Price() < least {
			bestSecond = second
			least = cost.Price()
			best.Cost = cost
		}
	}
	if math.IsInf(least, 1) {
		return best, false
	}
	for team := range c.Teams {
		choice, n := c.chooseRoles(picks, bestSecond, team), 0
		for i := range picks {
			if p := &picks[i]; int(bestSecond>>i&1) == team {
				p.team, p.role = team, choice.roles[n]
				n++
			}
		}
	}
	best.Anchor, best.Seats = tickets[0], seat(c.Shape, picks)
	return best, true
}

// splitCost is the match score with the given picks on the second team. It may stop once it passes limit.
func (c *Classic) splitCost(picks []pick, second uint, parties *[2]shape.Sizes, limit float64) (cost domain.Cost) {
	w := c.rules.Match
	if c.Mirrored() {
		var mmr, latency float64
		for i := range picks {
			m, sign := picks[i].member(), 1-2*float64(second>>i&1)
			mmr, latency = mmr+sign*m.MMR, latency+sign*m.Latency
		}
		cost.TeamGap = w.MMR * math.Abs(mmr) / float64(c.Teams[0].Size) / c.rules.MMRUnit
		cost.Latency = w.Latency * math.Abs(latency) / float64(c.Teams[0].Size) / c.rules.LatencyUnit
		cost.Parties = w.Duos * float64(c.Unevenness(&parties[0], &parties[1])) / c.rules.DuoUnit
	}
	for team := 0; team < len(c.Teams) && cost.Price() < limit; team++ {
		points := c.chooseRoles(picks, second, team).cost
		if math.IsInf(points, 1) {
			return domain.Cost{Roles: points}
		}
		cost.Roles += w.Roles * points / c.rules.RoleUnit
	}
	return cost
}

// code packs a player's two picks in a byte.
func code(m *ticket.Player) uint8 {
	nibble := func(s shape.Roles) uint8 {
		if bits.OnesCount8(uint8(s)) > 1 {
			return shape.MaxRoles + 1
		}
		return uint8(bits.Len8(uint8(s)))
	}
	return nibble(m.Picks.First)<<4 | nibble(m.Picks.Second)
}

func (c *Classic) chooseRoles(picks []pick, second uint, team int) roleChoice {
	var key uint64
	members := make([]*ticket.Player, 0, domain.MaxTeamSize)
	for i := range picks {
		if int(second>>i&1) == team {
			members = append(members, picks[i].member())
			key = key<<8 | uint64(code(picks[i].member()))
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

func (c *Classic) assignRoles(members []*ticket.Player) (choice roleChoice) {
	points := map[domain.Fit]float64{domain.FitSecondary: c.rules.Secondary, domain.FitAutofill: c.rules.Autofill}
	if !c.queue.Autofill {
		points[domain.FitAutofill] = math.Inf(1)
	}
	bills := make([]*bill, len(members))
	for i, m := range members {
		bills[i] = new(bill)
		for role := range c.RoleSeats {
			bills[i][role] = points[m.Picks.Fit(uint8(role))]
		}
	}
	choice.cost = c.assigner.assign(bills, choice.roles[:])
	return choice
}
