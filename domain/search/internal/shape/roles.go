package shape

import (
	"math/bits"
	"slices"

	"github.com/muster/muster/domain"
)

// MaxRoles is the most names of roles in a queue.
const MaxRoles = domain.MaxRoles

// Roles has a bit for each role, numbered as in [Shape.RoleNames].
type Roles uint8

// Has reports whether a role is in the set.
func (s Roles) Has(role uint8) bool { return s>>role&1 == 1 }

// First returns the lowest role of a set that is not empty.
func (s Roles) First() uint8 { return uint8(bits.TrailingZeros8(uint8(s))) % MaxRoles }

// Rest returns the set without its lowest role. The search's inner loops use it in place of [Roles.All].
func (s Roles) Rest() Roles { return s & (s - 1) }

// Single reports whether the set has no more than one role.
func (s Roles) Single() bool { return s.Rest() == 0 }

// All yields the roles in order.
func (s Roles) All(yield func(role uint8) bool) {
	for rest := s; rest != 0 && yield(rest.First()); {
		rest = rest.Rest()
	}
}

// Named returns the roles that a pick stands for.
func (s *Shape) Named(pick string) Roles {
	if pick == domain.RoleFill {
		return s.AllRoles
	}
	if role := slices.Index(s.RoleNames, pick); role >= 0 {
		return 1 << role
	}
	return 0
}

// Picks are the roles that a player asked for.
type Picks struct {
	// Protection makes any other role dearer for them.
	Protection    float32
	First, Second Roles
}

// Any returns the first and second picks together.
func (p Picks) Any() Roles { return p.First | p.Second }

// Fit says how a role suits the player.
func (p Picks) Fit(role uint8) domain.Fit {
	switch {
	case p.First.Has(role):
		return domain.FitPrimary
	case p.Second.Has(role):
		return domain.FitSecondary
	}
	return domain.FitAutofill
}

// Forbidden is the cost of a role that a player may not have. It is finite, so that a search can pass through it.
const Forbidden = 1e10

// RoleCosts are what a second pick and a role that was not picked cost a player without protection.
type RoleCosts struct{ Second, Autofill float64 }

// Allowed returns the roles that are not forbidden to a player. It may have more than a queue has.
func (c RoleCosts) Allowed(p Picks) Roles {
	if c.Autofill == Forbidden {
		return p.Any()
	}
	return ^Roles(0)
}

// Of returns what a role costs a player.
func (c RoleCosts) Of(p Picks, role uint8) float64 {
	switch {
	case p.First.Has(role):
		return 0
	case p.Second.Has(role):
		return c.Second * float64(1+p.Protection)
	}
	return c.Autofill * float64(1+p.Protection)
}
