package search

import (
	"math/bits"
	"slices"

	"github.com/muster/muster/domain"
)

const maxRoles = domain.MaxRoles

// A roleSet has a bit for each role, numbered as in [domain.Queue.RoleNames].
type roleSet uint8

func (s roleSet) has(role int) bool { return s>>role&1 == 1 }
func (s roleSet) first() int        { return bits.TrailingZeros8(uint8(s)) }
func (s roleSet) single() bool      { return s&(s-1) == 0 }

// A shape is the seats of a queue's matches, team by team.
type shape struct {
	teams           []team
	total, maxParty int
	// alike groups the teams that have the same seats, where there are two or more.
	alike [][]int

	// roleNames ends with "" if there are seats without a role, which everybody picks.
	roleNames []string
	roleSeats []int // of the whole match
	allRoles  roleSet
	scarce    roleSet // the roles of which no team has two seats
}

// A team is some seats of a shape, next to each other.
type team struct {
	name        string
	first, size int
	seatRoles   []int
	roleSeats   [maxRoles]int
	// lanes lists its seats by role. Teams that are alike face each other in that order.
	lanes []int
	least *domain.Schedule // nil if it must be full
	// twin is the first team that the rules cannot tell from this one.
	twin int
}

func newShape(q *domain.Queue) shape {
	s := shape{maxParty: q.MaxParty, roleNames: q.RoleNames()}
	for _, given := range q.Shape() {
		t := team{name: given.Name, first: s.total, size: given.Seats, least: given.MinSize}
		for seat := range t.size {
			name := ""
			if len(given.Roles) > 0 {
				name = given.Roles[seat]
			} else if !slices.Contains(s.roleNames, "") {
				s.roleNames = append(s.roleNames, "")
			}
			role := slices.Index(s.roleNames, name)
			t.seatRoles, t.lanes = append(t.seatRoles, role), append(t.lanes, seat)
			t.roleSeats[role]++
		}
		slices.SortStableFunc(t.lanes, func(a, b int) int { return t.seatRoles[a] - t.seatRoles[b] })
		s.teams, s.total = append(s.teams, t), s.total+t.size
	}
	s.roleSeats, s.allRoles = make([]int, len(s.roleNames)), roleSet(1<<len(s.roleNames)-1)
	s.scarce = s.allRoles
	for _, t := range s.teams {
		for role := range s.roleSeats {
			if s.roleSeats[role] += t.roleSeats[role]; t.roleSeats[role] > 1 {
				s.scarce &^= 1 << role
			}
		}
	}
	s.compareTeams(q)
	return s
}

func (s *shape) compareTeams(q *domain.Queue) {
	singledOut := func(t *team) bool {
		return slices.ContainsFunc(q.Constraints, func(c domain.Constraint) bool { return t.name != "" && domain.Fold(c.Within) == domain.Fold(t.name) })
	}
	for i := range s.teams {
		t := &s.teams[i]
		t.twin = slices.IndexFunc(s.teams, func(other team) bool {
			sameLeast := t.least == other.least || t.least != nil && other.least != nil && *t.least == *other.least
			return slices.Equal(t.seatRoles, other.seatRoles) && sameLeast && (t.name == other.name || !singledOut(t) && !singledOut(&other))
		})
		if kind := slices.IndexFunc(s.alike, func(teams []int) bool { return s.teams[teams[0]].roleSeats == t.roleSeats }); kind >= 0 {
			s.alike[kind] = append(s.alike[kind], i)
		} else {
			s.alike = append(s.alike, []int{i})
		}
	}
	s.alike = slices.DeleteFunc(s.alike, func(teams []int) bool { return len(teams) == 1 })
}

// mirrored reports whether the match is two teams that are alike, as most are.
func (s *shape) mirrored() bool { return len(s.teams) == 2 && len(s.alike) == 1 }

// picked returns the roles that a pick stands for.
func (s *shape) picked(pick string) roleSet {
	if pick == domain.RoleFill {
		return s.allRoles
	} else if role := slices.Index(s.roleNames, pick); role >= 0 {
		return 1 << role
	}
	return 0
}

// clash reports whether a ticket's first two players both want a team's only seat of a role.
func (s *shape) clash(e *Entry) bool {
	if len(e.members) < 2 {
		return false
	}
	pick := e.members[0].primary
	return pick == e.members[1].primary && pick.single() && pick&s.scarce != 0
}

// leastSize is the fewest players that a team with anybody in it may have, after a wait.
func (t *team) leastSize(waitS float64) int { return atLeast(t.least, waitS, t.size) }

// atLeast reads a minimum that is the full number unless the rules lower it.
func atLeast(minimum *domain.Schedule, waitS float64, full int) int {
	if minimum == nil {
		return full
	}
	return min(int(minimum.After(waitS)+1-rounding), full)
}
