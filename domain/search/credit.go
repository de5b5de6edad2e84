package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// maxCredit keeps sums exact enough to compare, however small patience is.
const maxCredit = 1e9

// credit picks players for seats, and lets waiting pay for imperfection. Each
// seat has a cost, each player has a credit that grows with their wait, and a
// line-up starts when the credits cover its price.
type credit struct {
	gatherer
	queue  *domain.Queue
	prices domain.CreditRules
	seater seater
	now    int64

	perMMR, perLatency, perWait float64 // inverses of the units

	bases               []float64 // one for each of found
	byRole, partyByRole [maxRoles]podium
	bySize              [domain.MaxTeamSize + 1]podium
	listed              []bool
	offers              []offer
	turns               []turn
}

// A turn is an anchor, and what became of it.
type turn struct {
	seq  uint64
	at   int
	lack Traits
	cut  bool
	// dense anchors have more neighbours than they look at, and are never worth putting to sleep.
	dense bool
}

func newCredit(q *domain.Queue) *credit {
	s := newShape(q)
	return &credit{
		gatherer: gatherer{shape: &s, nearest: q.Credit.Nearest, autofill: q.Autofill},
		queue:    q, prices: q.Credit, seater: newSeater(q, &s),
		perMMR: 1 / q.Credit.MMRUnit, perLatency: 1 / q.Credit.LatencyUnit, perWait: 1 / float64(q.Patience),
	}
}

func (c *credit) mmrCost(distance float64) float64 {
	return (distance * c.perMMR) * (distance * c.perMMR)
}

func (c *credit) latencyCost(distance float64) float64 { return math.Abs(distance) * c.perLatency }

// earned is one player's credit after a wait.
func (c *credit) earned(wait int64) float64 {
	x := float64(max(wait, 0)) * c.perWait
	if c.prices.Exponent == 1.5 {
		return min(x*math.Sqrt(x), maxCredit)
	}
	return min(math.Pow(x, c.prices.Exponent), maxCredit)
}

// Run takes the anchors oldest first. The tickets of a line-up are gone for later ones.
func (c *credit) Run(b Batch) (out Outcome) {
	c.now, c.turns = b.Now, c.turns[:0]
	c.load(b, c.earned)
	defer c.release()
	for _, at := range b.Anchors {
		c.turns = append(c.turns, turn{seq: b.Tickets[at].Seq, at: at})
	}
	slices.SortFunc(c.turns, func(a, b turn) int { return cmp.Compare(a.seq, b.seq) })
	for i := range c.turns {
		if t := &c.turns[i]; !c.taken(t.at) {
			if lineup, ok := c.propose(t); ok {
				out.Lineups = append(out.Lineups, lineup)
			}
		}
	}
	for _, t := range c.turns {
		if !c.taken(t.at) {
			c.settle(t, &out)
		}
	}
	return out
}

// release lets go of the batch's tickets, and of the memory that a huge batch took.
func (c *credit) release() {
	if clear(c.slots); cap(c.slots) > 1<<14 {
		c.slots, c.turns = nil, nil
	}
}

func (c *credit) propose(t *turn) (Lineup, bool) {
	t.lack = c.survey(t.at)
	t.cut, t.dense = c.cut, c.partial
	if t.lack != 0 || c.deficit(c.now) > 0 {
		return Lineup{}, false
	}
	cost, ok := c.bestLineup()
	if !ok || cost.Price() > cost.Credit {
		return Lineup{}, false
	}
	c.take(t.at)
	for _, i := range c.found {
		if slices.ContainsFunc(c.seater.picked, func(p pick) bool { return p.Entry == c.slots[i].entry }) {
			c.take(int(i))
		}
	}
	return Lineup{c.anchor, c.seats(c.seater.picked), cost}, true
}

// survey gathers and prices the tickets in an anchor's reach now, and returns what they lack.
func (c *credit) survey(at int) Traits {
	c.gather(at, windowsOf(c.queue, c.slots[at].entry, c.now))
	lack := c.complete()
	if c.queue.MutualWindows {
		c.keepMutual()
	}
	c.price(c.now)
	return lack
}

// bestLineup seats the surveyed tickets, and prices the line-up around its own mean.
func (c *credit) bestLineup() (cost domain.Cost, ok bool) {
	if !c.seater.seat(offer{entry: c.anchor, base: -c.earned(c.now - c.anchor.QueuedAt)}, c.shortlist()) {
		return cost, false
	}
	var mmr, latency float64
	for _, p := range c.seater.picked {
		mmr, latency = mmr+p.Entry.MMR, latency+p.Entry.Latency
	}
	mmr, latency = mmr/float64(c.total), latency/float64(c.total)
	b := c.seater.balance
	cost = domain.Cost{Roles: b.autofill, Parties: c.prices.UnevenParties * float64(b.unevenness), TeamGap: b.gap}
	for _, p := range c.seater.picked {
		cost.MMR += c.mmrCost(p.Entry.MMR - mmr)
		cost.Latency += c.latencyCost(p.Entry.Latency - latency)
		cost.Roles += c.seater.roleCost(p.member(), p.role)
		cost.Credit += c.earned(c.now - p.Entry.QueuedAt)
	}
	return cost, true
}
