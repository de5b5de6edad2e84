package domain

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// The scopes of a rule, besides the name of a side.
const (
	WithinMatch = "match"
	WithinTeam  = "team"
)

// A tagType is what a kind of constraint can read.
type tagType int

const (
	oneValue tagType = iota
	someStrings
	aNumber
	// likeIs is strings, or a number too where the value that it looks for is one.
	likeIs
	// byExpression is whatever its expression names.
	byExpression
)

// kind is the first that the constraint names, or has no name.
func (c Constraint) kind() *kind {
	for i := range constraintKinds {
		if constraintKinds[i].tag(c) != "" {
			return &constraintKinds[i]
		}
	}
	return &kind{tag: func(Constraint) string { return "" }}
}

// Kind returns the constraint's kind, and the folded name of its tag.
// An expression has no one tag: see [Constraint.TagUses].
func (c Constraint) Kind() (kind ConstraintKind, tag string) {
	k := c.kind()
	if k.reads == byExpression {
		return k.name, ""
	}
	return k.name, Fold(k.tag(c))
}

// About completes "the rule that …" in a player's words.
func (c Constraint) About() string {
	k, who := c.kind(), "everyone"
	if c.Within != "" && c.Within != WithinMatch {
		who = "teammates"
	}
	return strings.NewReplacer("{who}", who, "{tag}", k.tag(c), "{is}", c.Is).Replace(k.about)
}

// Label is the constraint's name, or else such as "same version". No two of a queue's have one label.
func (c Constraint) Label() string {
	if c.Name == "" && c.Expression() != "" {
		return c.expressionLabel()
	}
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
