package search

import (
	"math"
	"slices"
)

// partyTries is how many trades of parties a round appraises.
const partyTries = 3

// An exchange takes a party out of a draft, or brings one in, or both. Solos make up the difference.
type exchange struct {
	out   int   // a seat of the party that leaves, or -1
	in    int32 // the slot of the one that comes, or -1
	team  int
	guess float64
}

func (c *credit) tradeParties() (traded bool) {
	if c.maxParty == 1 || c.tries <= 0 {
		return false
	}
	prices := c.seatPrices()
	if c.rankParties(&prices); len(c.order) == 0 && !slices.ContainsFunc(c.draft, func(p pick) bool { return p.player > 0 && p.entry != c.anchor }) {
		return false
	}
	c.tally(c.draft, new(verdict))
	best := make([]exchange, 0, partyTries+1)
	weigh := func(x exchange) {
		if x.guess += c.partyChange(x); x.guess < c.standing.Constraints {
			at := slices.IndexFunc(best, func(other exchange) bool { return other.guess > x.guess })
			if at < 0 {
				at = len(best)
			}
			best = slices.Insert(best, at, x)[:min(len(best)+1, partyTries)]
		}
	}
	// The most that a better match of parties could save.
	slack := c.standing.Parties + c.standing.Constraints + breachPrice*c.standing.breach
	offer := func(out, team int, saved float64) {
		for _, b := range c.order {
			if b.cost()-saved >= slack {
				break
			}
			weigh(exchange{out, c.found[b.bidder()], team, b.cost() - saved})
		}
	}
	for seat := range c.draft {
		if p := &c.draft[seat]; p.player == 1 && p.entry != c.anchor && p.slot != pinned {
			saved := c.heldMargin(p.entry, &prices)
			weigh(exchange{seat, -1, int(p.team), -saved})
			offer(seat, int(p.team), saved)
		}
	}
	for team := range c.teams {
		offer(-1, team, 0)
	}
	return slices.ContainsFunc(best, c.exchange)
}

// seatPrices has the dearest solo of each role, or else the cheapest that could come.
func (c *credit) seatPrices() (prices market) {
	c.noteHeld()
	for role := range c.roleSeats {
		prices[role] = math.Inf(-1)
	}
	for seat, cost := range c.held {
		prices[c.draft[seat].role] = max(prices[c.draft[seat].role], cost)
	}
	for role := range c.roleSeats {
		if math.IsInf(prices[role], -1) {
			prices[role] = min(c.going[role], maxCredit)
		}
	}
	return prices
}

func (c *credit) heldMargin(e *Entry, prices *market) (sum float64) {
	for i := range c.draft {
		if p := &c.draft[i]; p.entry == e {
			sum += c.baseOf(p) - c.rebate + c.roleCost(p.member(), int(p.role)) - prices[p.role]
		}
	}
	return sum
}

// partyChange guesses how an exchange changes the price of uneven parties. It is infinite if the team lacks the room.
func (c *credit) partyChange(x exchange) float64 {
	before := &c.balance.teams[x.team]
	parties, inner, room := before.parties, before.inner, before.players
	for size := 2; size <= c.maxParty; size++ {
		room -= size * int(parties[size])
	}
	if x.out >= 0 {
		e := c.draft[x.out].entry
		parties[e.Size()]--
		inner, room = inner-e.innerSpread(), room+e.Size()
	}
	if x.in >= 0 {
		e := c.slots[x.in].entry
		parties[e.Size()]++
		inner, room = inner+e.innerSpread(), room-e.Size()
	}
	if room < 0 {
		return math.Inf(1)
	} else if !c.mirrored() {
		return 0
	}
	rival, each := &c.balance.teams[1-x.team], c.prices.UnevenParties
	if c.queue.MaxPartyDifference != nil && c.standing.breach > 0 {
		each = maxCredit
	}
	return each*float64(c.unevenness(&parties, &rival.parties)-c.unevenness(&before.parties, &rival.parties)) +
		c.prices.PartySpread*c.perMMR*(math.Abs(inner-rival.inner)-math.Abs(before.inner-rival.inner))
}

// exchange tries one on a copy of the draft, and keeps it if it is better.
func (c *credit) exchange(x exchange) bool {
	defer c.markSeated()
	copy(c.trial, c.draft)
	t, bonus := &c.teams[x.team], 0.0
	if x.out >= 0 {
		vacate(c.trial.of(t), c.draft[x.out].entry)
		bonus -= c.rebate * float64(c.draft[x.out].entry.Size())
	}
	for player := 0; x.in >= 0 && player < c.slots[x.in].entry.Size(); player++ {
		if bonus += c.rebate; !c.evictFor(c.pickOf(x.in, player), t) {
			return false
		}
	}
	for seat := t.first; seat < t.first+t.size; seat++ {
		if c.trial[seat].entry == nil && c.draft[seat].entry != nil && !c.refill(c.trial, seat) {
			return false
		}
	}
	if !c.better(c.trial, bonus) {
		return false
	}
	c.draft, c.trial = c.trial, c.draft
	return true
}

// evictFor gives a party's player the seat of the trial where they do best: one that was just vacated, or a solo's.
func (c *credit) evictFor(p pick, t *team) bool {
	best, least := -1, math.Inf(1)
	for seat := t.first; seat < t.first+t.size; seat++ {
		cost := c.roleCost(p.member(), int(c.trial[seat].role))
		switch holder := &c.trial[seat]; {
		case holder.entry == nil && c.draft[seat].entry != nil:
			cost -= min(c.going[holder.role], maxCredit) + float64(one(len(c.roleSeats) == 1))*maxCredit
		case holder.solo() && holder.entry != c.anchor:
			cost -= c.held[seat]
		default:
			continue
		}
		if cost < least {
			best, least = seat, cost
		}
	}
	if best < 0 {
		return false
	}
	if holder := &c.trial[best]; holder.entry != nil {
		c.slots[holder.slot].seated = false
	}
	c.trial[best].give(p)
	return true
}
