package domain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/domain/internal/expression"
)

// The players that a pair holds between.
const (
	BetweenAll       = "all"
	BetweenOpponents = "opponents"
	BetweenTeammates = "teammates"
)

// Expression returns the text of an each, a pair or a check, and is empty for any other constraint.
func (c Constraint) Expression() string { return cmp.Or(c.Each, c.Pair, c.Check) }

func (c Constraint) program() (*expression.Program, error) {
	return expression.Compile(expression.Kind(c.kind().name), c.Expression(), Fold)
}

// A TagUse is a tag that an expression names, and what the expression seems to take it for.
type TagUse struct {
	Name         string // folded
	List, Number bool
	// Strings and Numbers are those that it is compared with.
	Strings []string
	Numbers []float64
}

// TagUses lists the tags that the constraint's expression names, if it has one that compiles.
func (c Constraint) TagUses() (uses []TagUse) {
	if c.Expression() == "" {
		return nil
	}
	if program, err := c.program(); err == nil {
		for _, use := range program.Tags {
			uses = append(uses, deepCopy(TagUse(use)))
		}
	}
	return uses
}

// Compared returns a tag as an expression sees it: a float64, a string or a []string. It is nil for the zero tag.
func (t Tag) Compared() any {
	switch {
	case t.Number != nil:
		return *t.Number
	case t.List || len(t.Values) > 1:
		return t.Keys()
	case len(t.Values) == 1:
		return tagKey(t.Values[0], t.Exact)
	}
	return nil
}

// expressionLabel is such as "pair clan", after the first tag that the expression names.
func (c Constraint) expressionLabel() string {
	if program, err := c.program(); err == nil && len(program.Tags) > 0 {
		return fmt.Sprintf("%s %.30s", c.kind().name, program.Tags[0].Name)
	}
	return string(c.kind().name)
}

func (q *Queue) checkExpression(c Constraint) *Error {
	program, err := c.program()
	if err != nil {
		return ErrInvalid.Errorf("%v", err)
	}
	for _, use := range program.Tags {
		if err := q.checkReadable(use.Name); err != nil {
			return err
		}
	}
	if len(program.Tags) > MaxTags {
		return ErrInvalid.Errorf("names %d tags, and a player can have %d", len(program.Tags), MaxTags)
	}
	for _, literal := range program.Literals {
		if why := q.neverMet(literal); why != "" {
			return ErrInvalid.Errorf("%v of the expression: %.*q %s", literal.At, MaxNameBytes, literal.Text, why)
		}
	}
	return nil
}

// neverMet says why a literal can equal nothing that it is compared with, or is empty if it may.
func (q *Queue) neverMet(l expression.Literal) (why string) {
	isAmong := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return name == l.Text || l.Part && strings.Contains(name, l.Text)
		})
	}
	if l.Fields&expression.Role != 0 {
		if isAmong(q.RoleNames()) || l.Text == "" {
			return ""
		}
		why = "is not one of the roles: " + cmp.Or(strings.Join(q.RoleNames(), ", "), "there are none")
	}
	if l.Fields&expression.TeamName != 0 {
		sides := q.scopes()[2:]
		if isAmong(sides) || l.Text == "" {
			return ""
		}
		why = "is not one of the sides: " + cmp.Or(strings.Join(sides, ", "), "there are none")
	}
	text := l.Text
	if l.Part {
		text = strings.TrimSpace(text)
	}
	for _, tag := range l.Tags {
		key := tagKey(text, q.IsExact(tag))
		if key == text {
			return ""
		}
		why = fmt.Sprintf("can never equal the tag %s; write %.*q", tag, MaxNameBytes, key)
		if text == strings.TrimSpace(text) {
			why += ", or list the tag in exact_tags"
		}
	}
	return why
}

func (q *Queue) checkBetween(c Constraint) *Error {
	withinTeams := c.Within != "" && c.Within != WithinMatch
	switch {
	case c.Between == "":
		return nil
	case c.Pair == "":
		return ErrInvalid.Errorf("belongs to pair, not to %s", c.kind().name)
	case c.Between == BetweenOpponents && q.Teams == 1:
		return ErrInvalid.Errorf("there is only one team, so nobody has opponents")
	case c.Between == BetweenOpponents && withinTeams:
		return ErrInvalid.Errorf("there are no opponents within a team; leave out within")
	}
	return nil
}
