package search

import (
	"math/bits"
	"slices"

	"github.com/muster/muster/domain"
)

const (
	maxRoles = domain.MaxTeamSize
	maxSeats = 2 * domain.MaxTeamSize
)

// A roleSet has a bit for each role, numbered as in [domain.Queue.RoleNames].
type roleSet uint8

func (s roleSet) has(role int) bool { return s>>role&1 == 1 }
func (s roleSet) first() int        { return bits.TrailingZeros8(uint8(s)) }
func (s roleSet) single() bool      { return s&(s-1) == 0 }

// picked returns the roles that a pick stands for. A queue without roles has one, which everybody picks.
func picked(q *domain.Queue, pick string) roleSet {
	if len(q.Roles) == 0 || pick == domain.RoleFill {
		return 1<<maxRoles - 1
	}
	role := 0
	for i, name := range q.Roles {
		if name == pick {
			return 1 << role
		}
		if !slices.Contains(q.Roles[:i], name) {
			role++
		}
	}
	return 0
}

// A shape is the seats of a queue's matches.
type shape struct {
	teams, teamSize, total, maxParty int

	seatRoles []int // of one team
	allRoles  []int // of every seat
	roleSeats []int // how many of each role one team has
}

func newShape(q *domain.Queue) shape {
	s := shape{teams: q.Teams, teamSize: q.Seats(), total: q.Teams * q.Seats(), maxParty: q.MaxParty}
	names := q.RoleNames()
	s.seatRoles, s.roleSeats = make([]int, s.teamSize), make([]int, max(1, len(names)))
	for seat := range s.seatRoles {
		if len(names) > 0 {
			s.seatRoles[seat] = slices.Index(names, q.Roles[seat])
		}
		s.roleSeats[s.seatRoles[seat]]++
	}
	s.allRoles = slices.Repeat(s.seatRoles, s.teams)
	return s
}

// onlySeat reports whether a pick stands for just one seat of a team.
func (s *shape) onlySeat(pick roleSet) bool { return pick.single() && s.roleSeats[pick.first()] == 1 }

// clash reports whether a ticket's first two players both want such a seat, the same one.
func (s *shape) clash(e *Entry) bool {
	return len(e.members) > 1 && e.members[0].primary == e.members[1].primary && s.onlySeat(e.members[0].primary)
}

// sizes counts tickets by their number of players.
type sizes [domain.MaxTeamSize + 1]int

// packs reports whether some of these tickets fill the teams exactly, when the
// first team has so many players already.
func (s *shape) packs(have sizes, seated int) bool {
	return have[1] >= s.total-seated || s.pack(&have, s.teamSize-seated, s.maxParty, s.teams-1)
}

func (s *shape) pack(have *sizes, free, largest, teamsLeft int) bool {
	if free == 0 {
		return teamsLeft == 0 || s.pack(have, s.teamSize, s.maxParty, teamsLeft-1)
	}
	for size := min(free, largest); size > 0; size-- {
		if have[size] > 0 {
			have[size]--
			full := s.pack(have, free-size, size, teamsLeft)
			have[size]++
			if full {
				return true
			}
		}
	}
	return false
}

// unevenness sets two teams' parties against each other, largest first, and
// sums the differences in size. A duo against two solos is 1, as is a trio against a duo.
func unevenness(a, b *sizes) (sum int) {
	lead := 0
	for size := len(a) - 1; size > 1; size-- {
		lead += a[size] - b[size]
		sum += max(lead, -lead)
	}
	return sum
}

// leastUnevenness is a bound on unevenness over every way to split these tickets.
func (s *shape) leastUnevenness(all *sizes) (sum int) {
	count := 0
	for size := s.maxParty; size > 1 && s.teams == 2; size-- {
		count += all[size]
		sum += count % 2
	}
	return sum
}
