package search

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// breachPrice is more than any price or credit that one move changes, so that repairs come first.
const breachPrice = 1e8

// closeEnough is the gap in MMR between direct opponents that costs nothing.
const closeEnough = 15

// A verdict is what a draft costs, and whether it may start at all.
type verdict struct {
	domain.Cost
	breach float64 // the strain on the rules that bind
	broken *rule   // one of them
}

func (v *verdict) charge(r *rule, strain float64) {
	if r.cost > 0 {
		v.Constraints += r.cost * strain
	} else if strain > r.excused {
		v.breach, v.broken = v.breach+strain, r
	}
}

// net is what every move of the search lowers.
func (v *verdict) net() float64 { return v.Price() - v.Credit + breachPrice*v.breach }

func (v *verdict) starts() bool { return v.breach == 0 && v.Price() <= v.Credit }

// A balance is how level a draft's teams are.
type balance struct {
	teams []tally
	// The means of the line-up as a whole.
	mmr, lag float64

	gap, latencyGap float64
	// The rest compare teams that are alike, by the worst pair.
	lanes, widestLane float64
	unevenness        int
	innerSpread       float64
	doubt             float64
	autofill          int
}

// A tally sums up one team.
type tally struct {
	players                    int
	mmr, latency, inner, doubt float64
	autofill                   [maxRoles]int8
	parties                    sizes
}

// appraise is the one price. A rough one leaves out what the choice of sides will settle.
func (j *judge) appraise(d draft, rough bool) (v verdict) {
	b, players := &j.balance, j.tally(d, &v)
	for i := range d {
		if p := &d[i]; p.entry != nil {
			v.MMR += j.mmrCost(p.entry.MMR - b.mmr)
			v.Latency += j.latencyCost(p.lag - b.lag)
		}
	}
	j.compare(d)
	v.Lanes = j.perLane * b.lanes
	v.Parties = j.prices.UnevenParties*float64(b.unevenness) + j.prices.PartySpread*j.perMMR*max(0, b.innerSpread-4*closeEnough)
	v.OpenSeats = j.openSeatCost(players) * float64(players)
	if !rough {
		v.TeamGap = j.perGap*b.gap + j.prices.Newcomers*b.doubt
		v.Latency += j.prices.LatencyGap * j.latencyCost(b.latencyGap)
		v.Roles += j.prices.UnevenAutofill * float64(b.autofill) / 2
	}
	j.try(d, rough, &v)
	return v
}

// openSeatCost is each player's, in a match of so many. Half of it is due for
// starting short at all, so that a lobby which will soon be full waits for that.
func (g *game) openSeatCost(players int) float64 {
	if players >= g.total {
		return 0
	}
	return g.prices.OpenSeats * (1 + float64(g.total-players)/float64(g.total)) / 2
}

func (j *judge) tally(d draft, v *verdict) (players int) {
	b := &j.balance
	b.teams = slices.Grow(b.teams[:0], len(j.teams))[:len(j.teams)]
	clear(b.teams)
	mmr, lag := 0.0, 0.0
	for i := range d {
		p := &d[i]
		if p.entry == nil {
			continue
		}
		t, m := &b.teams[p.team], p.member()
		t.players, t.mmr, t.latency, t.doubt = t.players+1, t.mmr+p.mmr, t.latency+p.latency, t.doubt+float64(m.doubt)
		if size := p.entry.Size(); size > 1 {
			t.inner += math.Abs(m.mmr - p.entry.MMR)
			t.parties[size] += int32(one(p.player == 0))
		}
		if !m.primary.has(int(p.role)) && p.slot != pinned {
			v.Roles += j.roleCost(m, int(p.role))
			t.autofill[p.role] += int8(one(!m.secondary.has(int(p.role))))
		}
		players, mmr, lag, v.Credit = players+1, mmr+p.entry.MMR, lag+p.lag, v.Credit+p.credit
	}
	if b.mmr, b.lag = mmr/float64(players), lag/float64(players); j.sited {
		b.lag = 0 // a ping above a ticket's best costs the same if everyone has it
	}
	return players
}

func (j *judge) compare(d draft) {
	b, means, latencies := &j.balance, noRange, noRange
	for i := range b.teams {
		if t := &b.teams[i]; t.players > 0 {
			means.add(t.mmr / float64(t.players))
			latencies.add(t.latency / float64(t.players))
		}
	}
	*b = balance{teams: b.teams, mmr: b.mmr, lag: b.lag, gap: means.width(), latencyGap: latencies.width()}
	for _, teams := range j.alike {
		j.compareLanes(d, teams)
		inner, doubt := noRange, noRange
		for n, i := range teams {
			t := &b.teams[i]
			if t.players == 0 {
				continue
			}
			inner.add(t.inner)
			doubt.add(t.doubt)
			for _, k := range teams[:n] {
				other := &b.teams[k]
				if other.players == 0 {
					continue
				} else if t.autofill == other.autofill && t.parties == other.parties {
					break // that team has been compared with the rest
				}
				b.unevenness = max(b.unevenness, j.unevenness(&t.parties, &other.parties))
				b.autofill = max(b.autofill, unevenAutofill(t, other))
			}
		}
		b.innerSpread, b.doubt = b.innerSpread+inner.width(), b.doubt+doubt.width()/fullDoubt
	}
}

// unevenAutofill counts 2 for an autofill that has none in the other team, and as much for a pair in different lanes.
func unevenAutofill(a, b *tally) int {
	overall, lanes := 0, 0
	for role := range a.autofill {
		d := int(a.autofill[role] - b.autofill[role])
		overall, lanes = overall+d, lanes+max(d, -d)
	}
	return max(overall, -overall) + lanes
}

// compareLanes sets the players of a role against each other by rank.
func (j *judge) compareLanes(d draft, teams []int) {
	b, size := &j.balance, j.teams[teams[0]].size
	j.ratings = j.ratings[:0]
	for _, i := range teams {
		t := &j.teams[i]
		for n, seat := range t.lanes {
			p, rating := &d[t.first+seat], math.Inf(-1)
			if p.entry != nil {
				rating = p.mmr
			}
			j.ratings = append(j.ratings, rating)
			for k := len(j.ratings) - 1; n > 0 && t.seatRoles[t.lanes[n-1]] == int(p.role) && j.ratings[k-1] < rating; n, k = n-1, k-1 {
				j.ratings[k], j.ratings[k-1] = j.ratings[k-1], rating
			}
		}
	}
	for lane := range size {
		rivals := noRange
		for k := lane; k < len(j.ratings); k += size {
			if j.ratings[k] >= 0 {
				rivals.add(j.ratings[k])
			}
		}
		if b.widestLane = max(b.widestLane, rivals.width()); size > 1 { // or the lane is the team gap over again
			b.lanes += max(0, rivals.width()-closeEnough)
		}
	}
}
