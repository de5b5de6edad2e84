package flexmatch

import (
	"math"

	"github.com/muster/muster/domain"
)

// The functions here, and those for distances, collections and latency, add the built-in constraints that follow
// from a clause, and report whether those say all of it.

func (t *translation) comparison(c *clause) (whole bool) {
	m := c.measured
	switch {
	case len(c.others) > 0:
		return false
	case c.number != nil && m.isHeadCount():
		return t.headCount(c)
	case c.Operation == "=" && c.reference != nil:
		return t.distance(c, new(domain.Fixed(0)))
	case c.Operation == "=" && c.ReferenceValue == nil && !m.isPlain():
		// Equal figures are at no distance from each other.
		fromEachOther := *c
		fromEachOther.reference = &m
		return t.distance(&fromEachOther, new(domain.Fixed(0)))
	case !m.isPlain() || m.attribute == nil || c.reference != nil:
		return false
	case c.ReferenceValue != nil:
		return t.fixedValue(c)
	case c.Operation == "=":
		return t.same(c)
	}
	within, ok := m.asPooled().scope()
	if !ok || !m.isTag() {
		return false
	}
	t.add(c.Name, domain.Constraint{Distinct: t.tagOf(m, c.party), Within: within})
	return true
}

func (t *translation) same(c *clause) (whole bool) {
	m := c.measured.asPooled()
	if !m.isTag() {
		return t.near(c, c.Name, m, new(domain.Fixed(0)))
	}
	within, ok := m.scope()
	if ok {
		t.add(c.Name, domain.Constraint{Same: t.tagOf(m, c.party), Within: within})
	}
	return ok
}

// fixedValue is for a rule that each player has some value, or that none does.
func (t *translation) fixedValue(c *clause) (whole bool) {
	within, ok := c.measured.scopeOfEach()
	expands := c.number != nil && len(c.number.steps) > 1
	if !ok || expands || !c.measured.isTag() || comparisonBounds[c.Operation] != exactly {
		return false
	}
	tag := t.tagOf(c.measured, c.party)
	if c.Operation == "!=" {
		t.add(c.Name, domain.Constraint{Count: tag, Is: c.value(), Max: new(domain.Fixed(0)), Within: within})
		return true
	}
	// All have the value if all have one, and one has that. This holds in a short team too.
	t.add(c.Name, domain.Constraint{Count: tag, Is: c.value(), Min: new(domain.Fixed(1)), Within: within})
	t.add(c.Name, domain.Constraint{Same: tag, Within: within})
	return true
}

// value is the rule's fixed reference, as a tag of the measured attribute would have it.
func (c *clause) value() string {
	if c.number != nil {
		return domain.Tag{Number: new(c.number.at(0))}.Keys()[0]
	}
	return c.texts[0]
}

// isHeadCount reports whether the property is the number of a match's players.
func (p property) isHeadCount() bool {
	inAll := p.pooled && p.is("count") || p.is("count sum")
	return p.everyone && inAll && !p.isOf(typeList)
}

// headCount makes min_players of a rule on how many play.
func (t *translation) headCount(c *clause) (whole bool) {
	q := t.queue
	if !t.mayStartShort() || c.number.bound == atMost || c.Operation == "!=" {
		return false
	}
	least := mapped(c.number.schedule(), func(n float64) float64 {
		if c.Operation == ">" {
			return math.Floor(n) + 1
		}
		return max(math.Ceil(n), 1)
	})
	seats := float64(q.MatchSeats())
	q.MinPlayers = higher(q.MinPlayers, mapped(least, func(n float64) float64 { return min(n, seats) }))
	return c.Operation != "=" && least.After(0) <= seats
}
