package domain

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
)

func (q *Queue) checkConstraints() *Error {
	defaults, err := normaliseNamed(q.Tags, normaliseTag)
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
		if err := c.checkType(defaults); err != nil {
			_, name := c.Kind()
			return err.In("tags." + name)
		}
	}
	return q.checkCountsFit()
}

func (q *Queue) checkConstraint(c Constraint, earlier []Constraint) *Error {
	kind, _ := c.Kind()
	if len(kindsThat(c.isOf)) != 1 {
		return ErrInvalid.Errorf("needs exactly one of %s, with the name of a tag or an expression", inWords(kindsThat(nil)))
	}
	if err := cmp.Or(q.checkSubject(c).in(string(kind)), checkBounds(reflect.ValueOf(c)), c.checkKeys()); err != nil {
		return err
	}
	if c.Name != "" && checkName(c.Name) != nil {
		return checkName(c.Name).In("name")
	}
	if c.Within != "" && !slices.Contains(q.scopes(), c.Within) {
		return notOneOf(c.Within, q.scopes()).In("within")
	}
	if err := cmp.Or(q.checkBetween(c).in("between"), q.checkChoice(c, earlier)); err != nil {
		return err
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

// checkSubject checks a constraint's tag, or its expression.
func (q *Queue) checkSubject(c Constraint) *Error {
	if c.Expression() != "" {
		return q.checkExpression(c)
	}
	_, tag := c.Kind()
	return q.checkReadable(tag)
}

func (q *Queue) checkReadable(tag string) *Error {
	if err := checkTagName(tag); err != nil {
		return err
	}
	if tag == Fold(q.Avoid.Tag) {
		return errReadsAvoids(tag)
	}
	return nil
}

func (c Constraint) isOf(k *kind) bool { return k.tag(c) != "" }

// kindsThat names the kinds that pass a test, or with none all of them.
func kindsThat(pass func(*kind) bool) (names []string) {
	for i := range constraintKinds {
		if pass == nil || pass(&constraintKinds[i]) {
			names = append(names, string(constraintKinds[i].name))
		}
	}
	return names
}

func inWords(names []string) string {
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

func (k *kind) takes(key string) bool { return slices.Contains(k.keys, key) }

// checkKeys wants the keys that the constraint's kind needs, and no others.
func (c Constraint) checkKeys() *Error {
	k := c.kind()
	given := map[string]bool{"is": c.Is != "", "min": c.Min != nil, "max": c.Max != nil}
	for _, key := range []string{"is", "min", "max"} {
		if given[key] && !k.takes(key) {
			owners := kindsThat(func(other *kind) bool { return other.takes(key) })
			return ErrInvalid.Errorf("belongs to %s, not to %s", inWords(owners), k.name).In(key)
		}
	}
	switch unbounded := c.Min == nil && c.Max == nil && k.least == 0; {
	case k.takes("is") && checkName(c.Is) != nil:
		return checkName(c.Is).In("is")
	case unbounded && k.takes("min") && k.takes("max"):
		return ErrInvalid.Errorf("%s needs min, max or both", k.name)
	case unbounded && (k.takes("min") || k.takes("max")):
		return ErrInvalid.Errorf("is missing; %s needs it", k.name).In(k.keys[len(k.keys)-1])
	case k.reads == someStrings:
		return cmp.Or(c.Min.checkMinimum(0, MaxTagValues).in("min"), c.Max.checkMaximum().in("max"))
	}
	return cmp.Or(c.Min.checkMinimum(0, MaxSeats).in("min"), c.Max.checkMaximum().in("max"))
}

// lasts reports whether no wait or price gets round the constraint.
func (c Constraint) lasts() bool { return c.Until == 0 && c.Cost == 0 }

// least is the constraint's minimum at its loosest.
func (c Constraint) least() int { return loosest(c.Min, c.kind().least) }

func (q *Queue) checkAgainstShape(c Constraint) *Error {
	seats, teams := q.scopeSize(c.Within)
	switch k := c.kind(); {
	case k.comparesTeams() && c.Within == WithinTeam:
		return ErrInvalid.Errorf("%s compares teams, so it cannot hold within one", k.name).In("within")
	case k.comparesTeams() && teams == 1:
		return ErrInvalid.Errorf("compares teams, and there is only one").In(string(k.name))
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

	reads := []tagType{c.kind().reads, other.kind().reads}
	if slices.Contains(reads, someStrings) && slices.Contains(reads, aNumber) {
		return ErrInvalid.Errorf("%q cannot be both a list and a number, as this and %q need",
			tag, other.Label()).In(string(kind))
	}
	scope, otherScope := cmp.Or(c.Within, WithinMatch), cmp.Or(other.Within, WithinMatch)
	seats, _ := q.scopeSize(scope)
	otherSeats, _ := q.scopeSize(otherScope)
	coversAll := func(scope string) bool { return scope == WithinMatch || scope == WithinTeam }
	meet := scope == otherScope || coversAll(scope) || coversAll(otherScope)
	kinds := []ConstraintKind{kind, otherKind}
	opposed := slices.Contains(kinds, ConstraintSame) && slices.Contains(kinds, ConstraintDistinct)
	bothLast := c.lasts() && other.lasts()
	bindSameTwo := meet && min(seats, otherSeats) > 1
	if opposed && bothLast && bindSameTwo {
		return ErrInvalid.Errorf("contradicts %q: two players cannot have values that are the same and distinct",
			other.Label()).In(string(kind))
	}
	return nil
}

// checkCountsFit holds the lasting counts of each value against every team of a full match, and against the match.
func (q *Queue) checkCountsFit() *Error {
	for i, c := range q.Constraints {
		if c.Count == "" || !c.lasts() || q.MinTeams != nil {
			continue
		}
		tag, value := Fold(c.Count), q.Counted(c)
		low, high := 0, 0
		peers := slices.DeleteFunc(slices.Clone(q.Constraints), func(other Constraint) bool {
			return !other.lasts() || Fold(other.Count) != tag || q.Counted(other) != value
		})
		for side := range q.eachSide {
			least, most := countBounds(peers, side.seats(), WithinTeam, cmp.Or(side.Name, WithinTeam))
			if least > most {
				return ErrInvalid.Errorf("a team of %d would need at least %d and at most %d who are %s",
					side.seats(), least, most, c.Is).In(fmt.Sprintf("constraints[%d]", i))
			}
			low, high = low+least*side.Count, high+most*side.Count
		}
		if least, most := countBounds(peers, high, WithinMatch, ""); max(least, low) > most {
			return ErrInvalid.Errorf("a match would need at least %d and at most %d who are %s",
				max(least, low), most, c.Is).In(fmt.Sprintf("constraints[%d]", i))
		}
	}
	return nil
}

// countBounds joins those counts of one value that hold in the given scopes.
func countBounds(counts []Constraint, seats int, scopes ...string) (least, most int) {
	most = seats
	for i := range counts {
		if c := &counts[i]; slices.Contains(scopes, c.Within) {
			least = max(least, c.least())
			if c.Max != nil {
				most = min(most, int(c.Max.Final()))
			}
		}
	}
	return least, most
}
