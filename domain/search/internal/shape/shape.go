// Package shape is the seats of a queue's matches: its teams and roles, how few may start, whether parties of
// some sizes fill it, and the one assignment of roles. It knows nothing of tickets or of the other rules.
package shape

import (
	"cmp"
	"slices"

	"github.com/muster/muster/domain"
)

// A Shape is the seats of a match, team by team. It never changes.
type Shape struct {
	Teams    []Team
	Seats    int
	MaxParty int
	// Alike groups the teams that have the same roles, where there are two or more. Such teams face each other.
	Alike [][]int

	// RoleNames ends with "" if there are seats without a role, which everybody picks.
	RoleNames []string
	RoleSeats []int // of the whole match
	// MostInTeam has, for each role, the most seats that one team has of it.
	MostInTeam [MaxRoles]int
	AllRoles   Roles

	short
}

// A Team is some seats of a shape, next to each other.
type Team struct {
	Name      string
	First     int // seat
	Size      int
	SeatRoles []uint8
	RoleSeats [MaxRoles]int
	Roles     Roles
	// Lanes lists its seats by role, counted from its first.
	Lanes []int

	minSize *domain.Schedule // nil if it must be full
}

// New returns the shape of a queue's matches.
func New(q *domain.Queue) *Shape {
	s := &Shape{MaxParty: q.MaxParty, RoleNames: q.RoleNames()}
	for _, given := range q.Shape() {
		s.addTeam(given)
	}
	s.AllRoles = Roles(1<<len(s.RoleNames) - 1)
	s.RoleSeats = make([]int, len(s.RoleNames))
	for _, t := range s.Teams {
		for _, role := range t.SeatRoles {
			s.RoleSeats[role]++
			s.MostInTeam[role] = max(s.MostInTeam[role], t.RoleSeats[role])
		}
	}
	s.Alike = alike(s.Teams)
	s.short = shortOf(q, s.Teams)
	return s
}

func (s *Shape) addTeam(given domain.TeamShape) {
	names := given.Roles
	if len(names) == 0 {
		names = make([]string, given.Seats)
	}
	t := Team{Name: given.Name, First: s.Seats, Size: given.Seats, minSize: given.MinSize}
	for seat, name := range names {
		if !slices.Contains(s.RoleNames, name) {
			s.RoleNames = append(s.RoleNames, name)
		}
		role := slices.Index(s.RoleNames, name)
		t.SeatRoles = append(t.SeatRoles, uint8(role))
		t.RoleSeats[role]++
		t.Roles |= 1 << role
		t.Lanes = append(t.Lanes, seat)
	}
	slices.SortStableFunc(t.Lanes, func(a, b int) int { return cmp.Compare(t.SeatRoles[a], t.SeatRoles[b]) })
	s.Teams = append(s.Teams, t)
	s.Seats += t.Size
}

func alike(teams []Team) (groups [][]int) {
	for i := range teams {
		group := slices.IndexFunc(groups, func(g []int) bool { return teams[g[0]].RoleSeats == teams[i].RoleSeats })
		if group < 0 {
			groups = append(groups, []int{i})
		} else {
			groups[group] = append(groups[group], i)
		}
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return len(group) == 1 })
}

// Mirrored reports whether the match is two teams that are alike, as most are.
func (s *Shape) Mirrored() bool { return len(s.Teams) == 2 && len(s.Alike) == 1 }

// Same reports whether two teams have the same seats in the same order, and may start equally short.
func (t *Team) Same(other *Team) bool {
	if !slices.Equal(t.SeatRoles, other.SeatRoles) {
		return false
	}
	if t.minSize == nil || other.minSize == nil {
		return t.minSize == other.minSize
	}
	return *t.minSize == *other.minSize
}
