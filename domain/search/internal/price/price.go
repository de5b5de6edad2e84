// Package price says what a line-up costs, and what its players can pay: the price of its flaws,
// the credit that waiting earns, and what a region has learned that waiting is worth. It changes no draft.
package price

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
)

const (
	// pingWeight makes a ping above a ticket's best dearer than a distance from the line-up's mean, which two sides pay.
	pingWeight = 2
	// The price of MMR follows each player's distance from the mean, and more so the line-up's spread.
	distanceShare, spreadShare = 0.3, 0.7
	// closeEnough is the gap in MMR between direct opponents that costs nothing.
	closeEnough = 15
)

// A Price is a queue's prices. It is for one goroutine.
type Price struct {
	Roles shape.RoleCosts
	// OffRole is the least that a player who cannot have a first pick costs.
	OffRole float64
	// These are the prices of one MMR between the teams' means, and of one between direct opponents.
	PerGap, PerLane float64

	given domain.CreditRules
	// Units are kept as their inverses, since multiplying is quicker.
	perMMR, perLatency, perWait float64
	// perSpread turns a full match's spread into its standard deviation, for ratings that are normally distributed.
	perSpread float64
	sited     bool

	shape *shape.Shape
	rules *rule.Set
	steps *pace.Steps

	tallies []*draft.Tally
}

// New takes a queue's shape and rules, and the steps that its work is counted in.
func New(q *domain.Queue, s *shape.Shape, rules *rule.Set, steps *pace.Steps) *Price {
	given := q.Credit
	p := &Price{
		Roles: RoleCosts(q), PerGap: 1 / given.GapUnit, PerLane: given.Lanes / given.MMRUnit, given: given,
		perMMR: 1 / given.MMRUnit, perLatency: 1 / given.LatencyUnit, perWait: 1 / float64(q.Patience),
		sited: len(q.Sites) > 0, shape: s, rules: rules, steps: steps,
	}
	p.perSpread = 1 / (2 + 0.77*math.Log(float64(s.Seats)/2))
	p.OffRole = min(p.Roles.Second, p.Roles.Autofill)
	if p.sited {
		p.perLatency *= pingWeight
	}
	return p
}

// RoleCosts returns what a queue charges for roles.
func RoleCosts(q *domain.Queue) shape.RoleCosts {
	if !q.Autofill {
		return shape.RoleCosts{Second: q.Credit.Secondary, Autofill: shape.Forbidden}
	}
	return shape.RoleCosts{Second: q.Credit.Secondary, Autofill: q.Credit.Autofill}
}

// DiscountDistance has only a share of each distance in MMR count.
func (p *Price) DiscountDistance(share float64) { p.perMMR *= share }

// A Centre is the point from which players' distances are priced.
type Centre struct{ MMR, Lag float64 }

// CentreAt returns the centre at a point. With sites, a ping above a ticket's best costs the same if everyone has it.
func (p *Price) CentreAt(mmr, lag float64) Centre {
	if p.sited {
		return Centre{MMR: mmr}
	}
	return Centre{mmr, lag}
}

func (p *Price) mmrCost(distance float64) float64 {
	return (distance * p.perMMR) * (distance * p.perMMR)
}

func (p *Price) latencyCost(distance float64) float64 { return math.Abs(distance) * p.perLatency }

// Distance is about what each player of a candidate costs for how far it is from a centre.
func (p *Price) Distance(c *draft.Candidate, from Centre) float64 {
	return p.mmrCost(c.MMR-from.MMR) + p.latencyCost(c.Lag-from.Lag)
}

// Spread is the price of a line-up whose highest and lowest tickets are so far apart in MMR. It is reckoned
// as if each player were as far from the mean as they usually are in a match of that spread.
func (p *Price) Spread(players int, width float64) float64 {
	return spreadShare * float64(players) * p.mmrCost(width*p.perSpread)
}

// Weigh returns, in the memory of an earlier list, the net cost of each candidate: what
// each of its players costs around a centre, before any role, less their credit.
func (p *Price) Weigh(costs []float64, candidates []draft.Candidate, around Centre) []float64 {
	costs = slices.Grow(costs[:0], len(candidates))[:len(candidates)]
	for i := range candidates {
		c := &candidates[i]
		costs[i] = p.Distance(c, around) + float64(c.Toll) - c.Credit
	}
	return costs
}

// OpenSeats is what each player pays in a match of so many. Half of the most is due
// for starting short at all, so that a lobby which will soon be full waits for that.
func (p *Price) OpenSeats(players int) float64 {
	if players >= p.shape.Seats {
		return 0
	}
	return p.given.OpenSeats * (1 + float64(p.shape.Seats-players)/float64(p.shape.Seats)) / 2
}

// Parties is the price of teams whose parties differ by so much: in size, and in their inner spread.
func (p *Price) Parties(unevenness int, innerSpread float64) float64 {
	const freeSpread = 4 * closeEnough
	return p.given.UnevenParties*float64(unevenness) + p.given.PartySpread*p.perMMR*max(0, innerSpread-freeSpread)
}

// Lane is the price of a gap between two direct opponents.
func (p *Price) Lane(gap float64) float64 { return p.PerLane * max(0, math.Abs(gap)-closeEnough) }

// LatencyGap is the price of a gap between the teams' mean latency.
func (p *Price) LatencyGap(gap float64) float64 { return p.given.LatencyGap * p.latencyCost(gap) }

// Newcomers is the price of so much more doubt about one team's ratings than about another's.
func (p *Price) Newcomers(doubt float64) float64 { return p.given.Newcomers * doubt }
