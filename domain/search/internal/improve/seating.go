package improve

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/shape"
)

// A seater finds the best roles for teams that have been dealt, by branch and bound. The cheapest roles need not be
// the best, since roles also decide who faces whom, and the ratings of those who are rated by role.
type seater struct {
	*ranker
	// floor is the part of the price that no seating changes or goes below, and toBeat the best seating's so far.
	floor, toBeat float64
	teams         []prospect
}

// A prospect is what is certain of a team while its seats are being given out.
type prospect struct {
	load
	// leastRoles is the price of its cheapest roles, and roles that of the seats given so far.
	leastRoles, roles float64
}

// reseat offers better seatings of the draft's teams, given their score in their cheapest roles.
func (s *seater) reseat(cheapest price.Score) {
	s.begin(cheapest)
	if !s.promising() {
		return
	}
	if s.exhaustive {
		s.give(0, 0)
	} else {
		s.alignAndOffer(cheapest)
	}
}

func (s *seater) begin(cheapest price.Score) {
	d := s.draft
	s.floor = cheapest.Fixed + s.price.AnySeating(d)
	s.toBeat = math.Inf(1)
	s.note(cheapest)
	if s.exhaustive {
		s.toBeat = min(s.toBeat, s.best.priceOf(d))
	}
	s.teams = s.teams[:0]
	for team := range s.shape.Teams {
		var p prospect
		for _, seat := range d.Team(team) {
			if seat.Taken() {
				own := s.splitter.loadOf(&seat)
				p.load = p.plus(&own)
				p.leastRoles += s.price.Roles.Of(seat.Player.Picks, seat.Role)
			}
		}
		s.teams = append(s.teams, p)
	}
}

func (s *seater) note(score price.Score) {
	if score.Breach == 0 {
		s.toBeat = min(s.toBeat, score.Net)
	}
}

// alignAndOffer swaps teammates' roles while that helps, which often finds the best seating at once.
func (s *seater) alignAndOffer(cheapest price.Score) {
	s.score = cheapest
	for s.descend(price.Lobby, s.alignLanes) {
		continue
	}
	s.note(s.offer())
}

// promising reports whether the seats given so far may lead to a seating that is worth listing.
func (s *seater) promising() bool {
	least := s.floor
	weakest, strongest := price.NoExtent, price.NoExtent
	for i := range s.teams {
		if p := &s.teams[i]; p.players > 0 {
			least += max(p.leastRoles, p.roles)
			weakest.Add(p.weakest / float64(p.players))
			strongest.Add(p.strongest / float64(p.players))
		}
	}
	least += s.price.PerGap * max(0, weakest.High-strongest.Low)
	return least < min(s.toBeat, s.best.bar(), shape.Forbidden)-leastSaving
}

// give tries in a team's lane each of those who have a later one, and goes on with the next lane.
func (s *seater) give(team, lane int) {
	if team == len(s.teams) {
		s.note(s.offer())
		return
	}
	d, t := s.draft, &s.shape.Teams[team]
	if lane == t.Size {
		s.give(team+1, 0)
		return
	}
	seat := t.First + t.Lanes[lane]
	after := -1 // seats of one role are alike, so they are given in one order only
	if lane > 0 && t.SeatRoles[t.Lanes[lane-1]] == d.Seats[seat].Role {
		after = orderOf(&d.Seats[t.First+t.Lanes[lane-1]])
	}
	before := s.teams[team]
	triedOpen := false
	for _, later := range t.Lanes[lane:] {
		other := &d.Seats[t.First+later]
		if orderOf(other) < after || triedOpen && !other.Taken() || s.steps.Out() {
			continue
		}
		triedOpen = triedOpen || !other.Taken()
		s.steps.Spend(8)
		s.teams[team] = s.with(before, other, d.Seats[seat].Role)
		if s.promising() {
			mark := d.Mark()
			d.Swap(seat, t.First+later)
			s.give(team, lane+1)
			d.Undo(mark)
		}
	}
	s.teams[team] = before
}

// with returns a team's prospect once the player of a seat, if it has one, has been given a role.
func (s *seater) with(p prospect, seat *draft.Seat, role uint8) prospect {
	if !seat.Taken() {
		return p
	}
	own := s.splitter.loadOf(seat)
	strength := seat.Player.MMRAs(role) + float64(seat.Player.Bonus)
	p.weakest += strength - own.weakest
	p.strongest += strength - own.strongest
	p.roles += s.price.Roles.Of(seat.Player.Picks, role)
	return p
}

// orderOf numbers the players, with nobody last.
func orderOf(seat *draft.Seat) int {
	if !seat.Taken() {
		return math.MaxInt
	}
	return int(seat.Candidate)*domain.MaxPartySize + int(seat.Index)
}
