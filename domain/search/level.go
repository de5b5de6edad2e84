package search

import (
	"math"
	"slices"
)

const levelSweeps = 6

// A leaning is how a team's means differ from the match's, in units of price: in MMR, its spread, latency and doubt.
type leaning [4]float64

// level evens out any number of teams of any size. It swaps two tickets of one
// size wherever that brings their teams nearer the mean, and suits their players no worse.
func (c *credit) level() {
	if c.total == len(c.teams) && len(c.alike) == 1 && len(c.alike[0]) == c.total {
		return // teams of one, and all alike
	}
	standing := c.appraise(c.draft, true)
	centre, sizes := c.balance.mmr, make([]float64, len(c.teams))
	leanings, tickets := make([]leaning, len(c.teams)), c.seatsByTicket()
	players := 0.0
	for i, t := range c.balance.teams {
		sizes[i], players = float64(t.players), players+float64(t.players)
	}
	weigh := func(p *pick, role uint8) leaning {
		mmr := p.entry.rating(int(p.player), int(role)) - centre
		return leaning{c.perGap * mmr, laneShare * c.perGap * math.Abs(mmr), c.prices.LatencyGap * c.perLatency * p.latency, c.prices.Newcomers * float64(p.member().doubt) / fullDoubt}
	}
	var mean leaning
	for i := range c.draft {
		if p := &c.draft[i]; p.entry != nil {
			leanings[p.team].add(weigh(p, p.role), 1/sizes[p.team])
			mean.add(weigh(p, p.role), 1/players)
		}
	}
	for i := range leanings {
		leanings[i].add(mean, -1)
	}
	try := func(as, bs []int) bool {
		teamA, teamB := c.draft[as[0]].team, c.draft[bs[0]].team
		la, lb, roles := leanings[teamA], leanings[teamB], 0.0
		for n := range as {
			a, b := &c.draft[as[n]], &c.draft[bs[n]]
			if a.role != b.role {
				roles += c.moveCost(a, b.role) + c.moveCost(b, a.role)
			}
			la.shift(weigh(b, a.role), weigh(a, a.role), sizes[teamA])
			lb.shift(weigh(a, b.role), weigh(b, b.role), sizes[teamB])
		}
		if roles > 0 || la.size()+lb.size() > leanings[teamA].size()+leanings[teamB].size()-gain {
			return false
		}
		if !c.swapTickets(as, bs, &standing) {
			return false
		}
		leanings[teamA], leanings[teamB] = la, lb
		return true
	}
	for sweep, swapped := 0, true; swapped && sweep < levelSweeps; sweep++ {
		swapped = false
		for i, as := range tickets {
			for _, bs := range tickets[:i] {
				if len(as) == len(bs) && c.draft[as[0]].team != c.draft[bs[0]].team && try(as, bs) {
					swapped = true
				}
			}
		}
	}
}

// swapTickets exchanges two tickets' seats, unless a rule would be the worse for it.
func (c *credit) swapTickets(as, bs []int, standing *verdict) bool {
	exchange := func() {
		for n := range as {
			swap(&c.draft[as[n]], &c.draft[bs[n]])
		}
	}
	if exchange(); !c.plain {
		var v verdict
		if c.try(c.draft, true, &v); v.breach > standing.breach || v.Constraints > standing.Constraints {
			exchange()
			return false
		}
		standing.breach, standing.Constraints = v.breach, v.Constraints
	}
	return true
}

func (c *credit) seatsByTicket() (tickets [][]int) {
	seats := make([]int, 0, c.total)
	for i := range c.teams {
		t := &c.teams[i]
		for _, p := range c.draft.of(t) {
			if p.entry == nil || p.player > 0 {
				continue
			}
			first := len(seats)
			for _, seat := range t.lanes {
				if c.draft[t.first+seat].entry == p.entry {
					seats = append(seats, t.first+seat)
				}
			}
			tickets = append(tickets, slices.Clip(seats[first:]))
		}
	}
	return tickets
}

func (l *leaning) add(other leaning, times float64) {
	for i := range l {
		l[i] += times * other[i]
	}
}

func (l *leaning) shift(comes, goes leaning, players float64) {
	comes.add(goes, -1)
	l.add(comes, 1/players)
}

func (l *leaning) size() float64 { return l[0]*l[0] + l[1]*l[1] + l[2]*l[2] + l[3]*l[3] }
