package domain

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
)

func (q *Queue) checkConstraints() *Error {
	defaults, err := fitNamed(q.Tags, fitTag)
	switch {
	case err != nil:
		return err.In("tags")
	case len(q.Constraints) > MaxConstraints:
		return tooMany(len(q.Constraints), MaxConstraints).In("constraints")
	case q.Rematch.Last == 0 && q.Rematch != RematchRules{}:
		return ErrInvalid.Errorf("needs last, the number of matches to look back over").In("rematch")
	}
	if q.Avoid.Tag != "" {
		if err := cmp.Or(checkTagName(q.Avoid.Tag).in("avoid.tag"), q.checkAvoidTag(defaults)); err != nil {
			return err
		}
	}
	for i, c := range q.Constraints {
		if err := q.checkConstraint(c, q.Constraints[:i]); err != nil {
			return err.In(fmt.Sprintf("constraints[%d]", i))
		}
		if _, name := c.Kind(); c.checkType(defaults) != nil {
			return c.checkType(defaults).In("tags." + name)
		}
	}
	return q.checkCountsFit()
}

func (q *Queue) checkConstraint(c Constraint, earlier []Constraint) *Error {
	kind, tag := c.Kind()
	if tags := c.tagsByKind(); len(slices.DeleteFunc(tags[:], func(tag string) bool { return tag == "" })) != 1 {
		return ErrInvalid.Errorf("needs exactly one of same, overlap, distinct, count, near and level, with the name of a tag")
	}
	if err := cmp.Or(checkTagName(tag).in(string(kind)), checkBounds(reflect.ValueOf(c)), c.checkKeys()); err != nil {
		return err
	}
	if c.Name != "" && checkName(c.Name) != nil {
		return checkName(c.Name).In("name")
	}
	if c.Within != "" && !slices.Contains(q.scopes(), c.Within) {
		return notOneOf(c.Within, q.scopes()).In("within")
	}
	if tag == Fold(q.Avoid.Tag) {
		return ErrInvalid.Errorf("%q holds the ids to avoid, which no other rule may read", tag).In(string(kind))
	}
	for _, other := range earlier {
		if Fold(other.Label()) == Fold(c.Label()) {
			return ErrInvalid.Errorf("another constraint is called %q too; give each a name of its own", c.Label()).In("name")
		}
		if err := q.checkAgreement(c, other); err != nil {
			return err
		}
	}
	return q.checkAgainstShape(c)
}

// checkKeys wants the keys that the constraint's kind needs, and no others.
func (c Constraint) checkKeys() *Error {
	kind, _ := c.Kind()
	measures := kind == ConstraintNear || kind == ConstraintLevel
	switch {
	case c.Is != "" && kind != ConstraintCount:
		return ErrInvalid.Errorf("belongs to count, not to %s", kind).In("is")
	case c.Min != nil && kind != ConstraintCount && kind != ConstraintOverlap:
		return ErrInvalid.Errorf("belongs to count and overlap, not to %s", kind).In("min")
	case c.Max != nil && kind != ConstraintCount && !measures:
		return ErrInvalid.Errorf("belongs to count, near and level, not to %s", kind).In("max")
	case measures && c.Max == nil:
		return ErrInvalid.Errorf("is missing; %s needs it", kind).In("max")
	case kind == ConstraintCount && checkName(c.Is) != nil:
		return checkName(c.Is).In("is")
	case kind == ConstraintCount && c.Min == nil && c.Max == nil:
		return ErrInvalid.Errorf("count needs min, max or both")
	case kind == ConstraintOverlap:
		return c.Min.checkMinimum(0, MaxTagValues).in("min")
	}
	return cmp.Or(c.Min.checkMinimum(0, MaxSeats).in("min"), c.Max.checkMaximum().in("max"))
}

// lasts reports whether no wait or price gets round the constraint.
func (c Constraint) lasts() bool { return c.Until == 0 && c.Cost == 0 }

// least is a count's or an overlap's minimum at its loosest.
func (c Constraint) least() int {
	if c.Min != nil {
		return int(c.Min.Final())
	} else if c.Overlap != "" {
		return 1
	}
	return 0
}

func (q *Queue) checkAgainstShape(c Constraint) *Error {
	seats, teams := q.scopeSize(c.Within)
	switch {
	case c.Level != "" && c.Within == WithinTeam:
		return ErrInvalid.Errorf("level compares teams, so it cannot hold within one").In("within")
	case c.Level != "" && teams == 1:
		return ErrInvalid.Errorf("compares teams, and there is only one").In("level")
	case c.Count != "" && c.least() > seats:
		return ErrInvalid.Errorf("%d is more than the %d seats that it counts over", c.least(), seats).In("min")
	case c.Count != "" && c.Max != nil && float64(c.least()) > c.Max.Final():
		return ErrInvalid.Errorf("%d is above the max of %v", c.least(), c.Max.Final()).In("min")
	}
	return nil
}

// checkAgreement refuses two constraints on one tag that no player, or no two, could both keep.
func (q *Queue) checkAgreement(c, other Constraint) *Error {
	kind, tag := c.Kind()
	otherKind, otherTag := other.Kind()
	if tag != otherTag {
		return nil
	}
	either := func(a, b ConstraintKind) bool { return kind == a && otherKind == b || kind == b && otherKind == a }
	if either(ConstraintOverlap, ConstraintNear) || either(ConstraintOverlap, ConstraintLevel) {
		return ErrInvalid.Errorf("%q cannot be both a list and a number, as this and %q need", tag, other.Label()).In(string(kind))
	}
	scope, otherScope := cmp.Or(c.Within, WithinMatch), cmp.Or(other.Within, WithinMatch)
	seats, _ := q.scopeSize(scope)
	otherSeats, _ := q.scopeSize(otherScope)
	meet := scope == otherScope || slices.ContainsFunc([]string{scope, otherScope}, func(s string) bool { return s == WithinMatch || s == WithinTeam })
	if either(ConstraintSame, ConstraintDistinct) && c.lasts() && other.lasts() && meet && min(seats, otherSeats) > 1 {
		return ErrInvalid.Errorf("contradicts %q: two players cannot have values that are the same and distinct", other.Label()).In(string(kind))
	}
	return nil
}

// checkCountsFit holds the lasting counts of each value against every team of a full match, and against the match.
func (q *Queue) checkCountsFit() *Error {
	for i, c := range q.Constraints {
		if c.Count == "" || !c.lasts() || q.MinTeams != nil {
			continue
		}
		tag, value, low, high := Fold(c.Count), Fold(c.Is), 0, 0
		peers := slices.DeleteFunc(slices.Clone(q.Constraints), func(other Constraint) bool {
			return !other.lasts() || Fold(other.Count) != tag || Fold(other.Is) != value
		})
		for side := range q.eachSide {
			least, most := countBounds(peers, side.seats(), WithinTeam, cmp.Or(side.Name, WithinTeam))
			if least > most {
				return ErrInvalid.Errorf("a team of %d would need at least %d and at most %d who are %s", side.seats(), least, most, c.Is).In(fmt.Sprintf("constraints[%d]", i))
			}
			low, high = low+least*side.Count, high+most*side.Count
		}
		if least, most := countBounds(peers, high, WithinMatch, ""); max(least, low) > most {
			return ErrInvalid.Errorf("a match would need at least %d and at most %d who are %s", max(least, low), most, c.Is).In(fmt.Sprintf("constraints[%d]", i))
		}
	}
	return nil
}

// countBounds joins those counts of one value that hold in the given scopes.
func countBounds(counts []Constraint, seats int, scopes ...string) (least, most int) {
	most = seats
	for i := range counts {
		if c := &counts[i]; slices.Contains(scopes, c.Within) {
			if least = max(least, c.least()); c.Max != nil {
				most = min(most, int(c.Max.Final()))
			}
		}
	}
	return least, most
}
