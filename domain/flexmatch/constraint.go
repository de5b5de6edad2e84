package flexmatch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/muster/muster/domain"
)

func (t *translation) comparison(c clause) error {
	m := c.measured
	switch {
	case c.Operation != "=" && c.Operation != "!=":
		return invalid("constraints say that values are the same, distinct or near, and none has the operation %.16q", c.Operation)
	case c.Operation == "=" && (c.reference != nil || c.ReferenceValue == nil && m.functions != ""):
		// Equal is at no distance, from the reference or from each other.
		c.maxDistance, c.reference = new(domain.Fixed(0)), cmp.Or(c.reference, m)
		if c.ReferenceValue == nil && (m.within != domain.WithinTeam || !m.is("avg", "count")) {
			return errShape
		}
		return t.distance(c)
	case c.reference != nil || m.functions != "" || m.attribute == nil || m.attribute.Type == typeList:
		return errShape
	case c.ReferenceValue == nil && c.Operation == "=":
		return t.same(t.pooled(c))
	case c.ReferenceValue == nil:
		t.playerByPlayer(c)
		return t.add(t.pooled(c), domain.Constraint{Distinct: m.attribute.Name})
	case c.Operation == "!=":
		t.playerByPlayer(c)
		return t.add(c, domain.Constraint{Count: m.attribute.Name, Is: c.value(), Max: new(domain.Fixed(0))})
	}
	// All have the value if all have one, and one has that. This holds in a short team too.
	return cmp.Or(t.add(c, domain.Constraint{Count: m.attribute.Name, Is: c.value(), Min: new(domain.Fixed(1))}), t.same(c))
}

// pooled is for a rule that compares players with each other. Where it measures several teams without
// flatten, AWS's guide does not say whether that is team by team or all together. The second is stricter.
func (t *translation) pooled(c clause) clause {
	m := *c.measured
	if m.within == domain.WithinMatch || m.side != "" && t.sideNamed(m.side).Count <= 1 {
		return c
	}
	t.note("%s may be stricter: without flatten it is taken to hold across the whole match; "+
		"for each team by itself, give its constraint within: %s", c.subject, m.within)
	m.within, m.side = domain.WithinMatch, ""
	c.measured = &m
	return c
}

// value is the rule's literal reference, as a tag of the measured attribute would have it.
func (c clause) value() string {
	n, err := strconv.ParseFloat(strings.TrimSpace(string(*c.ReferenceValue)), 64)
	if err == nil && c.measured.attribute.Type == typeNumber {
		return domain.Tag{Number: &n}.Keys()[0]
	}
	return string(*c.ReferenceValue)
}

func (t *translation) same(c clause) error {
	switch a := c.measured.attribute; {
	case a == nil || a.Type == typeList:
		return errShape
	case a.Name == t.mmr:
		return t.near(c, domain.Fixed(0))
	case a.Type == typeNumber && t.queue.MaxParty > 1:
		t.note("%s is stricter for parties: it holds for each player, and not for their party's mean", c.subject)
	}
	return t.add(c, domain.Constraint{Same: c.measured.attribute.Name})
}

func (t *translation) collection(c clause) error {
	m := c.measured
	switch {
	case m.functions != "" || m.attribute == nil:
		return errShape
	case c.minCount == nil && c.maxCount == nil:
		return invalid("it needs minCount or maxCount")
	case c.Operation == "contains" && c.ReferenceValue != nil && c.reference == nil:
		t.playerByPlayer(c)
		return t.add(c, domain.Constraint{Count: m.attribute.Name, Is: c.value(), Min: c.minCount, Max: c.maxCount})
	case c.Operation == "intersection" && c.maxCount != nil:
		return invalid("overlap has a least number of shared values, and no maxCount")
	case c.Operation == "intersection" && c.ReferenceValue == nil && m.attribute.Type != typeNumber:
		if t.queue.MaxParty > 1 && c.PartyAggregation != "intersection" {
			t.note("%s is stricter for parties: it holds for each player's list, and not for the union of their party's", c.subject)
		}
		return t.add(t.pooled(c), domain.Constraint{Overlap: m.attribute.Name, Min: c.minCount})
	case c.Operation == "reference_intersection_count" && c.reference != nil && c.reference.ids && c.reference.functions == "":
		return t.blockList(c)
	}
	return errShape
}

// blockList translates a rule that nobody's list has the id of another player.
func (t *translation) blockList(c clause) error {
	m, avoid := c.measured, &t.queue.Avoid
	switch {
	case c.maxCount == nil || c.minCount != nil && c.minCount.After(0) > 0 || m.attribute.Type == typeNumber:
		return errShape
	case avoid.Tag != "":
		return invalid("a queue has one list of ids to avoid, and %q is it; join the two", avoid.Tag)
	case m.within != domain.WithinMatch || c.reference.within != domain.WithinMatch:
		t.note("%s is stricter: every player's list holds for the whole match", c.subject)
	}
	avoid.Tag = m.attribute.Name
	for _, step := range stepsOf(*c.maxCount) {
		if step.Value >= float64(min(t.queue.MatchSeats(), domain.MaxTagValues)) && step.At > 0 && avoid.Until == 0 {
			avoid.Until = step.At
		} else if step.Value >= 1 && avoid.Until == 0 {
			t.note("%s is stricter: a match has nobody from a list, though maxCount allows some", c.subject)
		}
	}
	return nil
}

// playerByPlayer is for the rules in which one value for a whole party has no clear meaning.
func (t *translation) playerByPlayer(c clause) {
	if t.queue.MaxParty > 1 && c.measured.attribute.Type != typeString {
		t.note("%s counts each player of a party by their own value; to count as partyAggregation does, give the party one value in the ticket's tags", c.subject)
	}
}

// add gives a constraint its rule's name and scope, and adds it to the queue.
func (t *translation) add(c clause, constraint domain.Constraint) error {
	if c.measured.attribute.Name == t.mmr {
		return invalid("it needs %q as a tag, so --mmr cannot name that", t.mmr)
	}
	constraint.Name = c.Name
	for n := 2; slices.ContainsFunc(t.queue.Constraints, func(other domain.Constraint) bool { return domain.Fold(other.Name) == domain.Fold(constraint.Name) }); n++ {
		constraint.Name = fmt.Sprint(c.Name, " ", n)
	}
	if constraint.Level == "" && c.measured.within != domain.WithinMatch {
		constraint.Within = c.measured.within
	}
	if a := c.measured.attribute; a.Type != typeNumber && !t.queue.IsExact(a.Name) {
		t.queue.ExactTags = append(t.queue.ExactTags, a.Name)
	}
	t.queue.Constraints = append(t.queue.Constraints, constraint)
	return nil
}
