package search

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// Budgets for one anchor. Only pools of many large parties reach them.
const (
	maxAssignments = 64
	maxSubsets     = 2048
)

// An offer is a shortlisted ticket.
type offer struct {
	entry *Entry
	base  float64 // what each of its players costs on their primary role, less their credit
	// reduced is, for a party, the least that seating it adds to the bound.
	reduced float64
}

// A seater fills a match's seats from a shortlist at the least cost. Solos
// alone are an assignment problem. Parties are not, so it tries subsets of
// them, skips those that a bound rules out, and seats each by assignment.
type seater struct {
	sider
	assigner
	autofill bool

	solos, parties []offer
	forced         []offer // the anchor, then the subset's parties
	counts         sizes   // of forced
	rolePrice      [maxRoles]float64
	assignments    int
	subsets        int

	players []contender
	rows    [][]float64
	cells   []float64
	trial   []pick
	picked  []pick  // the best seating so far
	cost    float64 // its cost, with uneven parties
	balance balance
}

// A contender is a player in one assignment.
type contender struct {
	entry  *Entry
	player int
	base   float64
	team   int // -1 for either
}

// roleCost is what a role costs a player beyond their primary one.
func (s *seater) roleCost(m *member, role int) float64 {
	switch {
	case m.primary.has(role):
		return 0
	case m.secondary.has(role):
		return s.prices.Secondary * (1 + float64(m.protection))
	case s.autofill:
		return s.prices.Autofill * (1 + float64(m.protection))
	}
	return math.Inf(1)
}

// seat finds the cheapest seating that includes the anchor, and leaves it in
// picked with its sides chosen. It reports whether there is one.
func (s *seater) seat(anchor offer, others []offer) bool {
	s.solos, s.parties = s.solos[:0], s.parties[:0]
	for _, o := range others {
		if o.entry.Size() == 1 {
			s.solos = append(s.solos, o)
		} else {
			s.parties = append(s.parties, o)
		}
	}
	s.forced, s.counts = append(s.forced[:0], anchor), sizes{}
	s.counts[anchor.entry.Size()]++
	s.cost, s.assignments, s.subsets = math.Inf(1), 0, 0

	// Any prices give a true bound. Those of the seating without other parties give a tight one.
	dearest := anchor.base
	for _, o := range others {
		dearest = max(dearest, o.base)
	}
	for role := range s.roleSeats {
		s.rolePrice[role] = dearest
	}
	s.trySubset(anchor.entry.Size())
	if len(s.parties) > 0 {
		s.extend(0, anchor.entry.Size(), s.bound())
	}
	return !math.IsInf(s.cost, 1)
}

// bound returns the least that any seating without further parties can cost, and sorts the parties by promise.
func (s *seater) bound() float64 {
	sum := s.reduce(s.forced[0])
	for role, seats := range s.roleSeats {
		sum += s.rolePrice[role] * float64(seats*s.teams)
	}
	for _, o := range s.solos {
		sum += min(0, s.reduce(o))
	}
	for i, o := range s.parties {
		s.parties[i].reduced = s.reduce(o)
	}
	slices.SortStableFunc(s.parties, func(a, b offer) int { return cmp.Compare(a.reduced, b.reduced) })
	return sum
}

func (s *seater) reduce(o offer) (sum float64) {
	for i := range o.entry.members {
		least := math.Inf(1)
		for role := range s.roleSeats {
			if c := s.roleCost(&o.entry.members[i], role) - s.rolePrice[role]; c < least {
				least = c
			}
		}
		sum += o.base + least
	}
	return sum
}

// extend tries each subset that adds some of parties[from:] to the forced tickets.
func (s *seater) extend(from, seated int, bound float64) {
	for i := from; i < len(s.parties) && s.assignments < maxAssignments && s.subsets < maxSubsets; i++ {
		s.subsets++
		party, size := s.parties[i], s.parties[i].entry.Size()
		with, hope := bound+party.reduced, 0.0
		for _, later := range s.parties[i+1:] {
			hope += min(0, later.reduced)
		}
		if with+hope >= s.cost {
			return
		}
		if seated+size > s.total {
			continue
		}
		s.forced = append(s.forced, party)
		s.counts[size]++
		if with+s.prices.UnevenParties*float64(s.leastUnevenness(&s.counts)) < s.cost {
			s.trySubset(seated + size)
		}
		s.extend(i+1, seated+size, with)
		s.counts[size]--
		s.forced = s.forced[:len(s.forced)-1]
	}
}

// trySubset seats the forced tickets with solos. It first ignores teams, which
// is best if the players can then be dealt as evenly as their parties allow.
// If not, it splits the parties between the teams first, in every way.
func (s *seater) trySubset(seated int) {
	if seated+len(s.solos) < s.total {
		return
	}
	cost, ok := s.assign(nil)
	if !ok {
		return
	}
	if len(s.forced) == 1 {
		for seat, role := range s.seatRoles {
			s.rolePrice[role] = s.price[seat]
		}
	}
	least := s.leastUnevenness(&s.counts)
	if cost+s.prices.UnevenParties*float64(least) >= s.cost || s.keep(cost) == least {
		return
	}
	for split := 0; split < 1<<len(s.forced) && s.assignments < maxAssignments; split += 2 {
		uneven, fits := s.splitUnevenness(split)
		if !fits || cost+s.prices.UnevenParties*float64(uneven) >= s.cost {
			continue
		}
		if cost, ok := s.assign(&split); ok {
			s.keep(cost)
		}
	}
}

// splitUnevenness weighs a split, which has a set bit for each forced ticket on the second team.
func (s *seater) splitUnevenness(split int) (uneven int, fits bool) {
	var teams [2]sizes
	var players [2]int
	for i, o := range s.forced {
		teams[split>>i&1][o.entry.Size()]++
		players[split>>i&1] += o.entry.Size()
	}
	return unevenness(&teams[0], &teams[1]), max(players[0], players[1]) <= s.teamSize
}

// keep deals the trial to teams and keeps it if it is the best so far. It
// returns the deal's unevenness, or -1 if there is no deal.
func (s *seater) keep(cost float64) int {
	b, ok := s.choose(s.trial)
	if !ok {
		return -1
	}
	if cost += s.prices.UnevenParties * float64(b.unevenness); cost < s.cost {
		s.picked, s.cost, s.balance = append(s.picked[:0], s.trial...), cost, b
	}
	return b.unevenness
}

// assign seats every forced player and the cheapest solos, and leaves them in trial.
func (s *seater) assign(split *int) (cost float64, ok bool) {
	s.assignments++
	forced := s.enlist(split)
	s.tabulate(forced, split != nil)
	if !s.solve(s.rows) {
		return 0, false
	}
	s.trial = s.trial[:0]
	for j, c := range s.players {
		seat := int(s.columns[j].seat)
		if seat < 0 && j < forced {
			return 0, false
		} else if seat >= 0 {
			m, role := &c.entry.members[c.player], s.seatRoles[seat%s.teamSize]
			s.trial = append(s.trial, pick{Seat: Seat{c.entry, c.player, m.fit(role)}, role: role})
			cost += c.base + s.roleCost(m, role)
		}
	}
	return cost, true
}

// enlist lists the players of an assignment, and returns how many of the first must sit.
func (s *seater) enlist(split *int) int {
	s.players = s.players[:0]
	for i, o := range s.forced {
		team := -1
		if split != nil {
			team = *split >> i & 1
		}
		for player := range o.entry.members {
			s.players = append(s.players, contender{o.entry, player, o.base, team})
		}
	}
	forced := len(s.players)
	for _, o := range s.solos {
		s.players = append(s.players, contender{o.entry, 0, o.base, -1})
	}
	return forced
}

// tabulate writes the cost of each player on each seat. Seats that cost the
// same share a row. Forced players get a rebate that no solo can beat.
func (s *seater) tabulate(forced int, byTeam bool) {
	n, roles, tables := len(s.players), len(s.roleSeats), 1
	if byTeam {
		tables = s.teams
	}
	s.cells = slices.Grow(s.cells[:0], tables*roles*n)[:tables*roles*n]
	span := 1.0
	for j, c := range s.players {
		m := &c.entry.members[c.player]
		if most := math.Abs(c.base) + (s.prices.Secondary+s.prices.Autofill)*(1+float64(m.protection)); most > span {
			span = most
		}
		for team := range tables {
			for role := range roles {
				cell := c.base + s.roleCost(m, role)
				if c.team == 1-team {
					cell = math.Inf(1)
				}
				s.cells[(team*roles+role)*n+j] = cell
			}
		}
	}
	for row := range slices.Chunk(s.cells, n) {
		for j := range forced {
			row[j] -= 2 * maxSeats * span
		}
	}
	s.rows = s.rows[:0]
	for team := range s.teams {
		for _, role := range s.seatRoles {
			s.rows = append(s.rows, s.cells[(team%tables*roles+role)*n:][:n])
		}
	}
}

func newSeater(q *domain.Queue, s *shape) seater {
	return seater{sider: sider{shape: s, prices: q.Credit}, autofill: q.Autofill}
}
