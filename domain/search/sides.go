package search

import (
	"math"

	"github.com/muster/muster/domain"
)

// A pick is a player chosen for a role.
type pick struct {
	Seat
	role, team int
	slot       int // in the credit search
}

func (p *pick) member() *member { return &p.Entry.members[p.Player] }

// A balance is how level two teams are.
type balance struct {
	gap, autofill float64 // costs
	unevenness    int
	cost          float64
}

// A sider deals picked players to two teams, keeping their roles and their parties.
type sider struct {
	*shape
	prices domain.CreditRules

	picks   []pick // a ticket's players are next to each other
	team    [maxSeats]int
	taken   [2][maxRoles]int
	filled  [2][maxRoles]int // autofilled
	parties [2]sizes
	best    balance
}

// choose sets the picks' teams to the most level deal, and reports whether there is one.
func (s *sider) choose(picks []pick) (balance, bool) {
	if s.teams == 1 {
		return balance{}, true
	}
	s.picks, s.best = picks, balance{cost: math.Inf(1)}
	s.deal(0, 0, 0) // the first ticket's team is a matter of naming
	return s.best, !math.IsInf(s.best.cost, 1)
}

// dealable reports that picks surely have a deal as even as their parties allow:
// each team has at most one party, whose roles all fit in it.
func (s *sider) dealable(picks []pick) bool {
	var taken [maxRoles]int
	parties := 0
	for i := range picks {
		p := &picks[i]
		if p.Entry.Size() == 1 {
			continue
		} else if p.Player == 0 {
			parties, taken = parties+1, [maxRoles]int{}
		}
		if taken[p.role]++; taken[p.role] > s.roleSeats[p.role] {
			return false
		}
	}
	return parties <= s.teams
}

// deal puts the ticket at picks[from] on a team, and tries every deal of the rest.
// Lead is how much MMR the first team has over the second.
func (s *sider) deal(from, team int, lead float64) {
	if role := s.picks[from].role; s.taken[team][role] == s.roleSeats[role] || s.best.cost == 0 {
		return
	}
	size := s.picks[from].Entry.Size()
	if s.move(from, size, team, 1) {
		lead += float64(size*(1-2*team)) * s.picks[from].Entry.MMR
		if next := from + size; next == len(s.picks) {
			s.weigh(lead)
		} else {
			s.deal(next, 0, lead)
			s.deal(next, 1, lead)
		}
	}
	s.move(from, size, team, -1)
}

func (s *sider) move(from, size, team, by int) (fits bool) {
	fits = true
	s.parties[team][size] += by
	for i := from; i < from+size; i++ {
		p := &s.picks[i]
		s.team[i] = team
		s.taken[team][p.role] += by
		fits = fits && s.taken[team][p.role] <= s.roleSeats[p.role]
		if p.Fit == domain.FitAutofill {
			s.filled[team][p.role] += by
		}
	}
	return fits
}

func (s *sider) weigh(lead float64) {
	b := balance{gap: math.Abs(lead) / float64(s.teamSize) / s.prices.GapUnit}
	if b.gap >= s.best.cost {
		return
	}
	overall, lanes := 0, 0
	for role := range s.roleSeats {
		d := s.filled[0][role] - s.filled[1][role]
		overall, lanes = overall+d, lanes+max(d, -d)
	}
	b.autofill = s.prices.UnevenAutofill * float64(max(overall, -overall)+lanes) / 2
	b.unevenness = unevenness(&s.parties[0], &s.parties[1])
	b.cost = b.gap + b.autofill + s.prices.UnevenParties*float64(b.unevenness)
	if b.cost < s.best.cost {
		s.best = b
		for i := range s.picks {
			s.picks[i].team = s.team[i]
		}
	}
}

// seats lays picks out as a line-up's seats.
func (s *shape) seats(picks []pick) []Seat {
	seats := make([]Seat, s.total)
	for _, p := range picks {
		team := seats[p.team*s.teamSize:]
		for i, role := range s.seatRoles {
			if role == p.role && team[i].Entry == nil {
				team[i] = p.Seat
				break
			}
		}
	}
	return seats
}
