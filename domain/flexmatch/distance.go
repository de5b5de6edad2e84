package flexmatch

import (
	"slices"

	"github.com/muster/muster/domain"
)

// distance is for a clause whose measurement is within some limit of its reference.
func (t *translation) distance(c *clause, limit *domain.Schedule) (whole bool) {
	if c.reference == nil || c.measured.attribute != c.reference.attribute {
		return false
	}
	a, b := c.measured, *c.reference
	isMean := func(p property) bool { return p.everyone && p.pooled && p.is("avg") }
	switch {
	case a.attribute == nil && a.ofTeams("count") && b.ofTeams("count"):
		whole = t.sizeGap(a, b, limit)
	case !a.isOf(typeNumber):
	case isMean(a) && isMean(b):
		whole = limit.After(0) >= 0
	case a.ofTeams("avg") && b.ofTeams("avg"):
		within, ok := t.spannedBy(a, b)
		whole = ok && t.level(c, nameOf(c, c.minDistance == nil), within, limit)
	case a.ofTeams("avg") && isMean(b):
		whole = t.fromMean(c, a, limit)
	case isMean(a) && b.ofTeams("avg"):
		whole = t.fromMean(c, b, limit)
	default:
		whole = t.spread(c, a, b, limit)
	}
	return whole && c.minDistance == nil
}

// spannedBy returns the scope whose highest and lowest team two properties of teams always compare, if there is one.
func (t *translation) spannedBy(a, b property) (within string, ok bool) {
	oneEach := a.sides.teams() == 1 && b.sides.teams() == 1 && a.sides[0] != b.sides[0]
	isEach := func(p property) bool { return p.everyone && len(p.functions) == 1 }
	if t.queue.Teams == 2 && (oneEach || isEach(a) || isEach(b)) {
		return domain.WithinMatch, true
	}
	sameEnd := len(a.functions) == 2 && slices.Equal(a.functions, b.functions)
	if sameEnd || a.sides.teams() == 1 || !slices.Equal(a.sides, b.sides) {
		return "", false
	}
	return a.scopeOfEach()
}

func (t *translation) sizeGap(a, b property, limit *domain.Schedule) (whole bool) {
	smallest, largest := slices.Concat(a.sides, b.sides).sizes()
	if float64(largest-smallest) <= limit.After(0) {
		return true // the teams' sizes see to it
	}
	q := t.queue
	if within, _ := t.spannedBy(a, b); within != domain.WithinMatch || !t.mayStartShort() || limit.After(0) < 0 {
		return false
	}
	gap := int(min(limit.Final(), domain.MaxSeats))
	if q.MaxSizeGap == nil || gap < *q.MaxSizeGap {
		q.MaxSizeGap = &gap
	}
	// It does not relax, and does not see an empty team.
	return limit.SettledAfterS() == 0 && !t.sides.someMayBeEmpty()
}

// fromMean is for the distance of teams' means from the mean of all the players.
func (t *translation) fromMean(c *clause, teams property, limit *domain.Schedule) (whole bool) {
	if t.hasTwoEqualTeams() {
		// The mean of all is half way between theirs.
		return t.level(c, nameOf(c, c.minDistance == nil), domain.WithinMatch, doubled(limit))
	}
	if teams.everyone && teams.is("avg") {
		t.level(c, nameOf(c, false), domain.WithinMatch, doubled(limit))
	}
	return false
}

func (t *translation) hasTwoEqualTeams() bool {
	smallest, largest := t.sides.sizes()
	noGap := t.queue.MaxSizeGap != nil && *t.queue.MaxSizeGap == 0
	return t.queue.Teams == 2 && (smallest == largest || noGap)
}

// level bounds the gap between the teams' means, if a built-in rule can.
func (t *translation) level(c *clause, name, within string, limit *domain.Schedule) bool {
	m := c.measured
	if m.isTag() {
		t.add(name, domain.Constraint{Level: t.tagOf(m, c.party), Max: limit, Within: within})
		return true
	}
	if within != domain.WithinMatch || !t.seesMMRAsMuster(c) {
		return false
	}
	t.queue.MaxTeamGap = lower(t.queue.MaxTeamGap, limit)
	return true
}

// seesMMRAsMuster reports whether a rule on mmr counts a party at its mean, as the windows and the team gap do.
func (t *translation) seesMMRAsMuster(c *clause) bool {
	return t.queue.MaxParty == 1 || c.party == domain.ByMean
}

// spread is for two properties that lie between the lowest and the highest value of the same players.
func (t *translation) spread(c *clause, a, b property, limit *domain.Schedule) (whole bool) {
	inRange := a.only("min", "max", "avg", "median") && b.only("min", "max", "avg", "median")
	if !inRange || !slices.Equal(a.sides, b.sides) {
		return false
	}
	if a.only("max") && b.only("min") || a.only("min") && b.only("max") {
		return t.near(c, nameOf(c, c.minDistance == nil), a.asPooled(), limit)
	}
	if b.isPlain() {
		a, b = b, a
	}
	if !a.isPlain() {
		return false
	}
	// Two values that are within the limit of a third are within twice it of each other. Of only two, that is all.
	_, largest := a.sides.sizes()
	whole = b.pooled && b.is("avg", "median") && largest*a.sides.teams() <= 2
	return t.near(c, nameOf(c, whole && c.minDistance == nil), a.asPooled(), doubled(limit)) && whole
}

// near bounds the range of some pooled players' values, and reports whether it could.
func (t *translation) near(c *clause, name string, p property, limit *domain.Schedule) bool {
	p.functions = nil
	within, ok := p.scope()
	if ok && p.isTag() {
		t.add(name, domain.Constraint{Near: t.tagOf(p, c.party), Max: limit, Within: within})
		return true
	}
	if within != domain.WithinMatch || !ok || !t.seesMMRAsMuster(c) {
		return false
	}
	// A window follows its ticket's own wait. That is the match's wait too, if it is the newer of two.
	q := t.queue
	q.MMRWindow = *lower(&q.MMRWindow, limit)
	exact := limit.SettledAfterS() == 0 || q.RelaxBy == domain.RelaxByNewest && q.MatchSeats() <= 2
	q.MutualWindows = q.MutualWindows || exact
	return exact
}
