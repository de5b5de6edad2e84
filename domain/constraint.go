package domain

import (
	"cmp"
	"slices"
	"time"
)

// A Constraint is a rule on one tag. Exactly one of the six fields from Same to Level names that tag.
type Constraint struct {
	Name     string `yaml:"name,omitempty"`
	Same     string `yaml:"same,omitempty"`
	Overlap  string `yaml:"overlap,omitempty"`
	Distinct string `yaml:"distinct,omitempty"`
	Count    string `yaml:"count,omitempty"`
	Near     string `yaml:"near,omitempty"`
	Level    string `yaml:"level,omitempty"`

	Is  string    `yaml:"is,omitempty"`       // the value that Count counts
	Min *Schedule `yaml:"min,flow,omitempty"` // for Overlap nil stands for 1
	Max *Schedule `yaml:"max,flow,omitempty"`
	// Within is [WithinMatch] or empty, [WithinTeam], or a side's name: then the
	// rule holds in each team of that side, and Level holds between them.
	Within string `yaml:"within,omitempty"`
	// Until is the wait that ends the rule. At 0 it lasts.
	Until time.Duration `yaml:"until,omitempty" range:"0s,168h"`
	// Cost is the price of breaking the rule. At 0 it binds.
	Cost float64 `yaml:"cost,omitempty" range:"0,1e6"`
}

// The scopes of a rule, besides the name of a side.
const (
	WithinMatch = "match"
	WithinTeam  = "team"
)

// A ConstraintKind is the way in which a constraint compares its tag.
type ConstraintKind string

// The kinds of constraint.
const (
	ConstraintSame     ConstraintKind = "same"
	ConstraintOverlap  ConstraintKind = "overlap"
	ConstraintDistinct ConstraintKind = "distinct"
	ConstraintCount    ConstraintKind = "count"
	ConstraintNear     ConstraintKind = "near"
	ConstraintLevel    ConstraintKind = "level"
)

var constraintKinds = [...]ConstraintKind{ConstraintSame, ConstraintOverlap, ConstraintDistinct, ConstraintCount, ConstraintNear, ConstraintLevel}

func (c Constraint) tagsByKind() [len(constraintKinds)]string {
	return [...]string{c.Same, c.Overlap, c.Distinct, c.Count, c.Near, c.Level}
}

// Kind returns the constraint's kind, and the folded name of its tag.
func (c Constraint) Kind() (kind ConstraintKind, tag string) {
	for i, tag := range c.tagsByKind() {
		if tag != "" {
			return constraintKinds[i], Fold(tag)
		}
	}
	return "", ""
}

// Label is the constraint's name, or else such as "same version". No two of a queue's have one label.
func (c Constraint) Label() string {
	kind, tag := c.Kind()
	return cmp.Or(c.Name, string(kind)+" "+tag)
}

// AvoidRules say how far the players' lists of ids to avoid bind.
type AvoidRules struct {
	Within string        `yaml:"within,omitempty" oneof:"match,team"` // empty is the match
	Until  time.Duration `yaml:"until,omitempty" range:"0s,168h"`     // at 0 they last
	Tag    string        `yaml:"tag,omitempty"`                       // whose list also holds such ids
}

// RematchRules keep apart those who were opponents in the Last matches that either played in the queue.
type RematchRules struct {
	Last  int           `yaml:"last" range:"0,100"`              // 0 is no rule
	Until time.Duration `yaml:"until,omitempty" range:"0s,168h"` // at 0 it lasts
	// MaxShared, if set, instead allows up to so many players of one such match.
	MaxShared *int `yaml:"max_shared,omitempty" range:"1,200"`
}

func (q *Queue) scopes() []string {
	scopes := []string{WithinMatch, WithinTeam}
	for _, side := range q.Sides {
		scopes = append(scopes, side.Name)
	}
	return scopes
}

// scopeSize returns how many seats a constraint holds over at most, and how many teams it covers.
func (q *Queue) scopeSize(within string) (seats, teams int) {
	switch within {
	case "", WithinMatch:
		return q.MatchSeats(), q.Teams
	case WithinTeam:
		return q.Seats(), q.Teams
	}
	side := q.Sides[slices.IndexFunc(q.Sides, func(s Side) bool { return s.Name == within })]
	return q.filledIn(side).seats(), max(side.Count, 1)
}
