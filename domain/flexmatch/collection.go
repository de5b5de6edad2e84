package flexmatch

import (
	"fmt"
	"time"

	"github.com/muster/muster/domain"
)

// pooling reports whether a collection rule's minCount, and its maxCount, are to hold of its collections pooled.
// AWS's guide does not say whether a rule without flatten holds in each team or in all of them together, so each
// limit holds where it is stricter. Only if no match could keep the rule so is one reading chosen.
func (c *clause) pooling() (least, most bool) {
	switch {
	case c.Operation == "intersection":
		return true, false
	case c.Operation != "contains" || c.minCount == nil:
		return false, true
	}
	needed := c.minCount.schedule().Final()
	for _, s := range c.measured.sides {
		if needed > float64(s.seats) {
			return true, true
		}
	}
	if c.maxCount != nil && needed*float64(c.measured.sides.teams()) > c.maxCount.schedule().Final() {
		return false, false
	}
	return false, true
}

// reach words pooling, for a note.
func (c *clause) reach() string {
	least, most := c.pooling()
	switch {
	case least != most:
		return "both in each team and in its teams together"
	case least:
		return "in its teams together, since one team could not keep it"
	}
	return "in each team, since its teams together could not keep it too"
}

func (t *translation) collection(c *clause) (whole bool) {
	switch {
	case !c.measured.isPlain() || !c.measured.isTag():
		return false
	case c.Operation == "contains":
		return t.contains(c)
	case c.Operation == "intersection":
		return t.overlap(c)
	case c.reference == nil:
		return false
	case c.reference.ids:
		return t.blockList(c)
	}
	t.wantedByAll(c)
	return false
}

// scopeOfCount is the scope in which a built-in constraint counts as a collection rule does, if there is one.
func (c *clause) scopeOfCount(pooled bool) (within string, ok bool) {
	if pooled {
		return c.measured.asPooled().scope()
	}
	return c.measured.scope()
}

// nameOf is the name of a built-in constraint, which may be only a bound beside the rule's own expression.
func nameOf(c *clause, whole bool) string {
	if whole {
		return c.Name
	}
	return c.Name + " (bound)"
}

// skipsEmptyTeams reports whether a constraint would not be asked of some teams that the rule is about.
func (c *clause) skipsEmptyTeams(within string) bool {
	return within != domain.WithinMatch && c.measured.sides.someMayBeEmpty()
}

func (t *translation) contains(c *clause) (whole bool) {
	leastPooled, mostPooled := c.pooling()
	leastWithin, leastFits := c.scopeOfCount(leastPooled)
	mostWithin, mostFits := c.scopeOfCount(mostPooled)
	leastWhole := c.minCount == nil || leastFits && !c.skipsEmptyTeams(leastWithin)
	whole = leastWhole && (c.maxCount == nil || mostFits)

	name := nameOf(c, whole)
	least := domain.Constraint{Count: t.tagOf(c.measured, c.party), Is: c.value(), Within: leastWithin}
	most := least
	most.Within = mostWithin
	if leastFits {
		least.Min = c.minCount.schedule()
	}
	if mostFits {
		most.Max = c.maxCount.schedule()
	}
	if leastWithin == mostWithin {
		least.Max, most.Max = most.Max, nil
	}
	for _, count := range []domain.Constraint{least, most} {
		if count.Min != nil || count.Max != nil {
			t.add(name, count)
		}
	}
	return whole
}

func (t *translation) overlap(c *clause) (whole bool) {
	within, ok := c.scopeOfCount(true)
	if !ok || c.minCount == nil || c.measured.isOf(typeNumber) {
		return false
	}
	whole = c.maxCount == nil && !c.skipsEmptyTeams(within)
	tag := t.tagOf(c.measured, c.party)
	t.add(nameOf(c, whole), domain.Constraint{Overlap: tag, Min: c.minCount.schedule(), Within: within})
	return whole
}

// blockList is for a rule that nobody's list has the id of a player in the match.
func (t *translation) blockList(c *clause) (whole bool) {
	m, ids := c.measured, *c.reference
	if c.maxCount == nil || !m.everyone || !ids.everyone || !ids.isPlain() {
		return false
	}
	steps := stepsOf(c.maxCount.schedule())
	if steps[0].Value != 0 {
		return false
	}
	var until time.Duration
	if len(steps) > 1 {
		until = steps[1].At
	}
	noneOrAny := len(steps) == 1 || steps[1].Value >= float64(min(t.queue.MatchSeats(), domain.MaxTagValues))
	noMinimum := c.minCount == nil || c.minCount.schedule().After(0) == 0
	anyonesList := t.aggregationOf(m, c.party) != domain.ByIntersection
	// A queue has one list to avoid, and no other rule may read it.
	free := t.queue.Avoid.Tag == "" && m.attribute.readers == 1
	// An avoid that ends lets a party list its own players, whom the source keeps waiting until then.
	bindsParties := until == 0 || t.queue.MaxParty == 1
	if noneOrAny && noMinimum && anyonesList && free && bindsParties {
		t.queue.Avoid.Tag = m.attribute.Name
		t.queue.Avoid.Until = until
		return true
	}
	if m.isOf(typeList) {
		pair := "b.id not in a" + tagField(t.tagOf(m, c.party))
		t.add(nameOf(c, false), domain.Constraint{Pair: pair, Until: until})
	}
	return false
}

// wantedByAll is for a rule that each player's list meets what all the players' lists of another attribute share.
// Then it meets each of those lists, which a pair can say.
func (t *translation) wantedByAll(c *clause) {
	m, shared := c.measured, *c.reference
	ofEveryone := m.everyone && shared.everyone && shared.pooled && shared.is("set_intersection")
	if c.minCount == nil || !ofEveryone || !m.isOf(typeList) || !shared.isOf(typeList) {
		return
	}
	var until time.Duration
	for _, step := range stepsOf(c.minCount.schedule()) {
		if step.Value <= 0 && step.At == 0 {
			return
		}
		if step.Value <= 0 {
			until = step.At
		}
	}
	pair := fmt.Sprintf("any(a%s, # in b%s)", tagField(t.tagOf(m, c.party)), tagField(t.tagOf(shared, c.party)))
	t.add(nameOf(c, false), domain.Constraint{Pair: pair, Until: until})
}
