package search

import (
	"cmp"
	"math"
	"slices"
)

// Budgets for one anchor. A small pool is searched to the end, since it may hold
// just one seating. The larger the pool, the earlier good ones come.
const (
	smallPool, hugePool = 3, 12 // tickets for each seat of a team

	maxSubsets, fewSubsets, fewestSubsets = 1024, 24, 4
	maxSplits, fewSplits                  = 256, 3
)

// A party is an offer of several players.
type party struct {
	offer
	players []contender
	margin  float64 // the least that it adds to the seating of solos
}

// plenty reports whether there are so many solos that nobody needs a party to
// fill a match. A solo anchor then takes none, and a party takes just its rival.
func (s *shape) plenty(solos, parties int) bool { return solos >= 2*s.total && solos >= 2*parties }

// appendParty appends a ticket whose players must all sit. If two of them want
// a team's only seat of a role, it appends it twice, with one or the other
// barred from that role. That spares most splits.
func (s *seater) appendParty(parties []party, o offer) []party {
	if !s.clash(o.entry) {
		return append(parties, party{offer: o, players: s.enlist(o, true)})
	}
	for barred := range 2 {
		players := s.enlist(o, true)
		players[barred].costs[o.primary.first()] = math.Inf(1)
		parties = append(parties, party{offer: o, players: players})
	}
	return parties
}

// margin bounds what a party adds to a table, and to any that has more players forced in.
func margin(t *table, players []contender) (sum float64) {
	for i := range players {
		change, _ := t.margin(&players[i])
		sum += change
	}
	return sum
}

// shortlist keeps the most promising parties, best first. From a large pool
// with enough solos it takes, of each size, two more than can play.
func (s *seater) shortlist(t *table, offers []offer) {
	s.order, s.parties = s.order[:0], s.parties[:0]
	for i, o := range offers {
		s.order = append(s.order, bidOf(max(s.promise(t, o), -maxBid), i))
	}
	slices.Sort(s.order)
	var kept sizes
	for _, b := range s.order {
		o := offers[b.bidder()]
		size := o.entry.Size()
		if kept[size]++; s.small || t.vacant > 0 || kept[size] <= min(s.teams*(s.teamSize/size), s.mostForced)+2 {
			s.parties = s.appendParty(s.parties, o)
		}
	}
	for i := range s.parties {
		s.parties[i].margin = margin(t, s.parties[i].players)
	}
	slices.SortStableFunc(s.parties, func(a, b party) int { return cmp.Compare(a.margin, b.margin) })
}

// promise is a quick guess at a party's margin: each player takes a pick that no friend has, or any seat.
func (s *seater) promise(t *table, o offer) (sum float64) {
	var taken roleSet
	for i := range o.entry.members {
		m := &o.entry.members[i]
		least := t.cheapest + s.prices.Autofill
		for roles := (m.primary | m.secondary) &^ taken & roleSet(1<<t.classes-1); roles != 0; roles &= roles - 1 {
			role := roles.first()
			if cost := t.freeing[role] + s.roleCost(m, role); cost < least {
				least = cost
			}
		}
		if sum += o.base + least; s.onlySeat(m.primary) {
			taken |= m.primary
		}
	}
	return sum
}

// extend tries each subset that adds some of parties[from:] to the forced tickets, whose table costs total.
func (s *seater) extend(from, seated int, total float64) {
	t, next := &s.tables[len(s.forced)-1], &s.tables[len(s.forced)]
	for i := from; i < len(s.parties) && s.subsets > 0 && len(s.forced) < s.mostForced; i++ {
		p, size := s.parties[i], len(s.parties[i].players)
		if seated+size > s.total || slices.ContainsFunc(s.forced, func(other party) bool { return other.entry == p.entry }) {
			continue
		}
		s.counts[size]++
		if total+margin(t, p.players)+s.hope(i+1, seated+size) < s.cost {
			s.subsets--
			if *next = *t; force(next, p.players) {
				s.forced = append(s.forced, p)
				if s.consider(next); s.promising(i+1, seated+size, next.total()) {
					next.plan()
					s.extend(i+1, seated+size, next.total())
				}
				s.forced = s.forced[:len(s.forced)-1]
			}
		}
		s.counts[size]--
	}
}

// promising reports whether adding any of parties[from:] to the forced tickets might beat the best so far.
func (s *seater) promising(from, seated int, total float64) bool {
	return from < len(s.parties) && seated+2 <= s.total && len(s.forced) < s.mostForced &&
		total+s.parties[from].margin+min(0, s.parties[from].margin)*float64(len(s.parties)-from-1) < s.cost
}

// hope bounds what uneven parties, and any of parties[from:], add to the subset at hand.
func (s *seater) hope(from, seated int) float64 {
	penalty := s.prices.UnevenParties * float64(s.leastUnevenness(&s.counts))
	least, sum := penalty, 0.0
	for n, p := range s.parties[from:min(len(s.parties), from+(s.total-seated)/2, from+s.mostForced-len(s.forced)-1)] {
		if sum += p.margin; s.maxParty > 2 {
			least = min(least, sum)
		} else { // with only duos, each one more turns even to odd and back
			least = min(least, sum+s.prices.UnevenParties*float64((s.counts[2]+n+1)%2*(s.teams-1)))
		}
	}
	return least
}
