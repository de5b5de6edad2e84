package search

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// An offer is a ticket for a seating.
type offer struct {
	entry   *Entry
	base    float64 // what each of its players costs on their primary role, less their credit
	slot    int
	primary roleSet // of its first player
}

// A seater fills a match's seats at the least cost. Solos alone are an
// assignment problem. Parties are not, so it goes through subsets of them,
// adding each to the table of the subset before, and skips what a bound rules out.
type seater struct {
	sider
	autofillCost float64 // infinite where that is off

	solos        [maxSeats]*contender // their best seating alone
	parties      []party
	order        []bid
	span         float64
	forced       []party // the anchor, then the subset's parties
	counts       sizes   // of forced
	small        bool    // whether the pool is
	mostForced   int
	subsets      int // left in the budget
	splits       int
	contenders   []contender // never grown while in use
	splitPlayers [2 * maxSeats]contender
	tables       [maxSeats + 1]table

	trial   []pick
	picked  []pick  // the best seating so far
	cost    float64 // its cost, with uneven parties
	sided   bool    // whether its teams are chosen
	balance balance
}

func newSeater(q *domain.Queue, s *shape) seater {
	autofillCost := q.Credit.Autofill
	if !q.Autofill {
		autofillCost = math.Inf(1)
	}
	return seater{sider: sider{shape: s, prices: q.Credit}, autofillCost: autofillCost}
}

// roleCost is what a role costs a player beyond their primary one.
func (s *seater) roleCost(m *member, role int) float64 {
	switch {
	case m.primary.has(role):
		return 0
	case m.secondary.has(role):
		return s.prices.Secondary * (1 + float64(m.protection))
	}
	return s.autofillCost * (1 + float64(m.protection))
}

// enlist describes an offer's players, with a class of seat for each role.
func (s *seater) enlist(o offer, forced bool) []contender {
	first := len(s.contenders)
	s.contenders = s.contenders[:first+o.entry.Size()]
	for i := range o.entry.members {
		c := &s.contenders[first+i]
		m := &o.entry.members[i]
		c.entry, c.slot, c.player, c.forced, c.least, c.runnerUp = o.entry, o.slot, i, forced, o.base, o.base
		extra := 1 + float64(m.protection)
		costs := [4]float64{o.base + s.autofillCost*extra, o.base + s.prices.Secondary*extra, o.base, o.base}
		for role := range s.roleSeats {
			c.costs[role] = costs[(m.primary>>role&1<<1|m.secondary>>role&1)&3]
		}
		if m.primary.single() {
			c.runnerUp = min(costs[0], costs[1])
		}
	}
	return s.contenders[first:]
}

// seat finds the cheapest seating with the anchor that costs less than limit,
// and leaves it in picked. It reports whether there is one. It is quickest if
// the first few solos are the best ones, and span bounds every cost's size.
func (s *seater) seat(anchor offer, solos, parties []offer, span, limit float64) bool {
	s.mostForced = maxSeats
	if s.plenty(len(solos), len(parties)) && !math.IsInf(s.autofillCost, 1) {
		s.mostForced = s.teams
	}
	s.contenders = slices.Grow(s.contenders[:0], len(solos)+1+4*s.maxParty*(len(parties)+1))
	s.span, s.cost, s.picked, s.subsets, s.splits = span, limit, s.picked[:0], maxSubsets, maxSplits
	pool := len(solos) + len(parties)
	if s.small = pool <= smallPool*s.teamSize; pool >= hugePool*s.teamSize {
		s.subsets, s.splits = fewestSubsets, fewSplits
	} else if !s.small {
		s.subsets, s.splits = fewSubsets, fewSplits
	}
	var alone table
	s.seatSolos(&alone, solos)
	s.solos = alone.holder
	var memory [2]party
	for _, first := range s.appendParty(memory[:0], anchor) {
		s.forced, s.counts, s.tables[0] = append(s.forced[:0], first), sizes{}, alone
		s.counts[len(first.players)]++
		if t := &s.tables[0]; force(t, first.players) {
			if s.consider(t); len(parties) > 0 {
				t.plan()
				s.shortlist(t, parties)
				s.extend(0, len(first.players), t.total())
			}
		}
	}
	return len(s.picked) > 0
}

func (s *seater) seatSolos(t *table, rest []offer) {
	t.reset(s.allRoles, s.span)
	for ; len(rest) > 0; rest = rest[1:] {
		if !t.place(&s.enlist(rest[0], false)[0], rest[0].primary.first()) {
			break
		}
	}
	t.plan()
	offRole := min(s.prices.Secondary, s.autofillCost)
	for _, o := range rest {
		// Most can neither take a seat of their own role, nor afford another.
		if o.base+t.cheapest < 0 && (!o.primary.single() || o.base+t.freeing[o.primary.first()] < 0 || o.base+t.cheapest+offRole < 0) {
			t.offer(&s.enlist(o, false)[0])
		}
	}
}

// force seats players, and leaves the table needing a plan, which most never get.
func force(t *table, players []contender) bool {
	last := len(players) - 1
	for i := range players[:last] {
		if !t.offer(&players[i]) {
			return false
		}
	}
	return t.take(&players[last])
}

// consider keeps a full table if it is the best so far. Its seating ignores
// teams, which is best if the players can then be dealt as evenly as their
// parties allow. If not, it splits the parties between the teams first, in every way.
func (s *seater) consider(t *table) {
	least, total := s.leastUnevenness(&s.counts), t.total()
	if t.vacant > 0 || total+s.prices.UnevenParties*float64(least) >= s.cost || s.keep(t) == least {
		return
	}
	for split := 0; split < 1<<len(s.forced) && s.splits > 0; split += 2 {
		if uneven, fits := s.weighSplit(split); fits && total+s.prices.UnevenParties*float64(uneven) < s.cost {
			s.splits--
			s.seatSplit(split)
		}
	}
}

// keep deals a full table to teams, and keeps it if it is the best so far. It
// returns the deal's unevenness, or -1 if there is no deal.
func (s *seater) keep(t *table) int {
	s.trial = s.trial[:0]
	for seat, c := range t.holder[:t.seats] {
		if c.player == 0 {
			s.trial = s.appendTicket(s.trial, t, seat)
		}
	}
	// Where a deal is certain, it is left until the seating turns out to be the best.
	b, sided := balance{unevenness: s.leastUnevenness(&s.counts)}, !s.dealable(s.trial)
	if sided {
		var ok bool
		if b, ok = s.choose(s.trial); !ok {
			return -1
		}
	}
	if cost := t.total() + s.prices.UnevenParties*float64(b.unevenness); cost < s.cost {
		s.picked, s.cost, s.sided, s.balance = append(s.picked[:0], s.trial...), cost, sided, b
	}
	return b.unevenness
}

// appendTicket appends the picks of the ticket whose first player holds a seat.
func (s *seater) appendTicket(picks []pick, t *table, seat int) []pick {
	e := t.holder[seat].entry
	for player := range e.members {
		for t.holder[seat].entry != e || t.holder[seat].player != player {
			seat = (seat + 1) % t.seats
		}
		role := s.allRoles[seat]
		picks = append(picks, pick{Seat: Seat{e, player, e.members[player].fit(role)}, role: role, slot: t.holder[seat].slot})
	}
	return picks
}

// chooseSides deals the picked seating to teams.
func (s *seater) chooseSides() balance {
	if !s.sided {
		s.balance, s.sided = s.choose(s.picked)
	}
	return s.balance
}
