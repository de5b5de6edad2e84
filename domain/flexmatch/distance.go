package flexmatch

import (
	"math"

	"github.com/muster/muster/domain"
)

func (t *translation) distance(c clause) error {
	a, b := c.measured, c.reference
	switch {
	case c.maxDistance == nil:
		return invalid("it needs maxDistance")
	case b == nil:
		return errShape
	case a.ofTeams("count") && b.ofTeams("count") && a.attribute == nil && b.attribute == nil:
		return t.sizeGap(c)
	case a.attribute == nil || a.attribute != b.attribute:
		return errShape
	case a.attribute.Type != typeNumber:
		return invalid("%.64q is not a number", a.attribute.Name)
	}
	isMean := func(e *expression) bool { return e.within == domain.WithinMatch && e.is("avg") }
	isValue := func(e *expression) bool { return e.is("", "min", "max", "avg", "median") }
	switch {
	case isMean(a) && isMean(b):
		t.note("%s is left out: with one team it always holds", c.subject)
		return nil
	case a.ofTeams("avg") && b.ofTeams("avg"):
		return t.level(c, 1, t.spansTeams(a, b))
	case a.ofTeams("avg") && isMean(b), isMean(a) && b.ofTeams("avg"):
		// A team that has a share s of the players is at most (1-s) of the gap from the mean of all.
		share := t.leastShare()
		return t.level(c, 1/(1-share), share == 0.5)
	case !isValue(a) || !isValue(b):
		return errShape
	}
	// Both lie between the lowest and the highest value of their scope, so the range bounds their distance.
	oneScope := a.within == b.within && (a.within == domain.WithinMatch || a.side != "" && t.sideNamed(a.side).Count <= 1)
	if !oneScope {
		c.measured = &expression{within: domain.WithinMatch, attribute: a.attribute}
	}
	limit, seats := *c.maxDistance, float64(t.seats(c.measured.within))
	toMean := oneScope && (a.is("avg") || b.is("avg")) && seats > 1
	if toMean {
		limit = scaled(limit, seats/(seats-1))
	}
	ends := a.is("", "min", "max") && b.is("min", "max") && a.functions != b.functions
	if exact := oneScope && (ends || toMean && seats == 2); !exact {
		t.note("%s is stricter: it bounds the highest %q less the lowest", c.subject, a.attribute.Name)
	}
	return t.near(c, limit)
}

// scaled rounds down, to a thousandth.
func scaled(s domain.Schedule, factor float64) domain.Schedule {
	if factor == 1 {
		return s
	}
	return each(s, func(limit float64) float64 { return min(max(limit, math.Floor(limit*factor*1000+1e-9)/1000), noLimit) })
}

// spansTeams reports whether two expressions of teams, between them, reach every pair of teams.
func (t *translation) spansTeams(a, b *expression) bool {
	if a.side != "" && b.side != "" {
		return t.queue.Teams == 2 && a.side != b.side
	}
	return a.side == "" && b.side == "" || t.queue.Teams == 2
}

// leastShare is the smallest part of a match's players that one team can be.
func (t *translation) leastShare() float64 {
	least, shape := 1.0, t.queue.Shape()
	for i, team := range shape {
		size, all := team.Seats, 0
		if team.MinSize != nil {
			size = int(team.MinSize.Final())
		}
		for j, other := range shape {
			switch {
			case i == j:
				all += size
			case t.queue.MaxSizeGap != nil:
				all += min(other.Seats, size+*t.queue.MaxSizeGap)
			default:
				all += other.Seats
			}
		}
		least = min(least, float64(size)/float64(all))
	}
	return least
}

func (t *translation) sizeGap(c clause) error {
	q, gap := t.queue, int(min(c.maxDistance.After(0), domain.MaxSeats))
	smallest, largest, short := domain.MaxSeats, 0, false
	for _, team := range q.Shape() {
		if c.measured.side == "" || c.reference.side == "" || team.Name == c.measured.side || team.Name == c.reference.side {
			smallest, largest = min(smallest, team.Seats), max(largest, team.Seats)
			if team.MinSize != nil {
				smallest, short = min(smallest, int(team.MinSize.Final())), true
			}
		}
	}
	switch {
	case largest-smallest <= gap:
		return nil // the teams' sizes see to it
	case !short:
		return invalid("no match keeps it, since the teams' sizes are fixed")
	case c.maxDistance.SettledAfterS() > 0:
		t.note("%s is stricter: max_size_gap does not relax, so its expansion is left out", c.subject)
	}
	if !t.spansTeams(c.measured, c.reference) {
		t.note("%s is stricter: it holds between every two teams", c.subject)
	}
	if q.MaxSizeGap == nil || gap < *q.MaxSizeGap {
		q.MaxSizeGap = &gap
	}
	return nil
}

// level bounds the gap between the teams' means by a factor of the rule's distance.
func (t *translation) level(c clause, factor float64, exact bool) error {
	if err := t.checkMeanOfParty(c); err != nil {
		return err
	}
	a, limit := c.measured.attribute, scaled(*c.maxDistance, factor)
	if !exact {
		t.note("%s is stricter: it bounds the highest team's mean %q less the lowest's", c.subject, a.Name)
	}
	if a.Name != t.mmr {
		return t.add(c, domain.Constraint{Level: a.Name, Max: &limit})
	}
	t.queue.MaxTeamGap = lower(t.queue.MaxTeamGap, limit)
	return nil
}

// near bounds the range of an attribute: for mmr, by windows that every ticket must keep.
func (t *translation) near(c clause, limit domain.Schedule) error {
	q, a := t.queue, c.measured.attribute
	if a.Name != t.mmr {
		if q.MaxParty > 1 {
			t.note("%s is stricter for parties: it holds for each player, and not for their party's mean", c.subject)
		}
		return t.add(c, domain.Constraint{Near: a.Name, Max: &limit})
	}
	if err := t.checkMeanOfParty(c); err != nil {
		return err
	}
	if c.measured.within != domain.WithinMatch {
		t.note("%s is stricter: mmr_window holds over the whole match", c.subject)
	}
	switch last := limit.Final(); {
	case limit.SettledAfterS() == 0:
	case q.RelaxBy != domain.RelaxByNewest:
		t.note("%s is stricter: mmr_window follows each ticket's own wait, and not the oldest's", c.subject)
	case q.MatchSeats() > 2:
		// A new ticket between two old ones must hold them to its own limit, and reaches both ways.
		t.note("%s is stricter: mmr_window reaches each way from the newest ticket, so it is halved until the last step", c.subject)
		limit = each(limit, func(d float64) float64 {
			if d < last {
				return d / 2
			}
			return d
		})
	}
	q.MMRWindow, q.MutualWindows = *lower(&q.MMRWindow, limit), true
	return nil
}

func (t *translation) checkMeanOfParty(c clause) error {
	if t.queue.MaxParty > 1 && c.PartyAggregation != "" && c.PartyAggregation != "avg" {
		return invalid("Muster counts a party at its mean here, and not by partyAggregation %.16q", c.PartyAggregation)
	}
	return nil
}
