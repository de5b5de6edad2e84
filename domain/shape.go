package domain

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

// A Side names a team, or Count like ones. Without Roles or TeamSize it has the queue's.
type Side struct {
	Name        string    `yaml:"name"`
	Roles       []string  `yaml:"roles,flow,omitempty"`
	TeamSize    int       `yaml:"team_size,omitempty" range:"1,200"`
	Count       int       `yaml:"count,omitempty" range:"1,200"` // 0 stands for 1
	MinTeamSize *Schedule `yaml:"min_team_size,flow,omitempty"`  // nil stands for the queue's
}

func (s Side) seats() int { return max(len(s.Roles), s.TeamSize) }

// A TeamShape is the seats of one team of a match.
type TeamShape struct {
	Name  string   // empty in a queue without sides
	Roles []string // one a seat, or none if any player fits any seat
	Seats int
	// MinSize is the fewest players that the team may start with, and is never above Seats. Nil wants it full.
	MinSize *Schedule
}

// Shape returns the teams of a full match, in order. They share their Roles with the queue.
func (q *Queue) Shape() []TeamShape {
	if len(q.Sides) == 0 {
		return slices.Repeat([]TeamShape{q.team(Side{})}, q.Teams)
	}
	var teams []TeamShape
	for _, side := range q.Sides {
		teams = append(teams, slices.Repeat([]TeamShape{q.team(side)}, max(side.Count, 1))...)
	}
	return teams
}

func (q *Queue) team(side Side) TeamShape {
	side = q.filledIn(side)
	team := TeamShape{Name: side.Name, Roles: side.Roles, Seats: side.seats()}
	team.MinSize = cmp.Or(side.MinTeamSize, q.MinTeamSize)
	if seats := float64(team.Seats); team.MinSize != nil && team.MinSize.After(0) > seats {
		team.MinSize = new(team.MinSize.mapped(func(size float64) float64 { return min(size, seats) }))
	}
	return team
}

// filledIn gives the queue's seats to a side that has none of its own.
func (q *Queue) filledIn(side Side) Side {
	if side.seats() == 0 {
		side.Roles, side.TeamSize = q.Roles, q.TeamSize
	}
	return side
}

// eachSide yields the sides with their seats and counts filled in. A queue without any is one side with no name.
func (q *Queue) eachSide(yield func(Side) bool) {
	if len(q.Sides) == 0 {
		yield(Side{Roles: q.Roles, TeamSize: q.TeamSize, Count: q.Teams})
	}
	for _, side := range q.Sides {
		side.Count = max(side.Count, 1)
		if !yield(q.filledIn(side)) {
			return
		}
	}
}

// Seats is the size of one team: of the largest, where sides differ.
func (q *Queue) Seats() (seats int) {
	for side := range q.eachSide {
		seats = max(seats, side.seats())
	}
	return seats
}

// MatchSeats is the size of a full match.
func (q *Queue) MatchSeats() (seats int) {
	for side := range q.eachSide {
		seats += side.Count * side.seats()
	}
	return seats
}

func (q *Queue) sideTeams() (teams int) {
	for side := range q.eachSide {
		teams += side.Count
	}
	return teams
}

// sizeKey names the key that gives a team's size.
func sizeKey(roles []string) string {
	if len(roles) > 0 {
		return "roles"
	}
	return "team_size"
}

func (q *Queue) checkShape() *Error {
	if len(q.Sides) > MaxSeats {
		return tooMany(len(q.Sides), MaxSeats).In("sides")
	}
	var names, roles []string
	limit := MaxRoles
	for i, side := range q.Sides {
		if err := q.checkSide(side); err != nil {
			return err.In(fmt.Sprintf("sides[%d]", i))
		}
		names = append(names, side.Name)
	}
	if err := cmp.Or(checkNames(names, false).in("sides"), checkSeats(q.Roles, q.TeamSize)); err != nil {
		return err
	}
	for side := range q.eachSide {
		if side.seats() == 0 {
			return ErrInvalid.Errorf("a team has no seats; list its roles, or give team_size").In("roles")
		}
		roles = append(roles, side.Roles...)
		if len(side.Roles) == 0 {
			limit = MaxRoles - 1 // the search takes a seat without a role for one more
		}
	}
	key := sizeKey(q.Roles)
	if len(q.Sides) > 0 {
		key = "sides"
	}
	switch {
	case q.MatchSeats() > MaxSeats:
		return ErrInvalid.Errorf("%d teams have %d seats in all; the limit is %d",
			q.sideTeams(), q.MatchSeats(), MaxSeats).In(key)
	case q.Teams != q.sideTeams():
		return ErrInvalid.Errorf("%d disagrees with the %d teams of sides", q.Teams, q.sideTeams()).In("teams")
	case len(q.RoleNames()) > limit:
		return ErrInvalid.Errorf("there are %d names of roles; the limit is %d", len(q.RoleNames()), limit).In(key)
	case q.MaxParty > q.Seats():
		return ErrInvalid.Errorf("%d is more than a team of %d", q.MaxParty, q.Seats()).In("max_party")
	}
	return checkNames(roles, true).in(key)
}

func (q *Queue) checkSide(side Side) *Error {
	return cmp.Or(
		checkName(side.Name).in("name"),
		checkBounds(reflect.ValueOf(side)),
		checkSeats(side.Roles, side.TeamSize),
		side.MinTeamSize.checkMinimum(1, q.filledIn(side).seats()).in("min_team_size"),
	)
}

func checkSeats(roles []string, size int) *Error {
	switch {
	case len(roles) > MaxSeats:
		return ErrInvalid.Errorf("%d seats; the limit is %d", len(roles), MaxSeats).In("roles")
	case len(roles) > 0 && size > 0 && size != len(roles):
		return ErrInvalid.Errorf("%d disagrees with the %d roles; give only one of them", size, len(roles)).In("team_size")
	}
	if _, fill := spelling(roles, RoleFill); fill {
		return ErrInvalid.Errorf("%q is what a player picks for any seat, so it cannot be one", RoleFill).In("roles")
	}
	return checkNames(roles, true).in("roles")
}
