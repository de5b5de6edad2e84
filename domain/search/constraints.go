package search

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
)

// constraints compiles the queue's rules on tags.
func (g *game) constraints() (rules []rule) {
	for i, c := range g.queue.Constraints {
		meaning := c.Meaning()
		r := rule{
			label: c.Label(), about: meaning.About, schedules: []*domain.Schedule{c.Min, c.Max},
			untilS: c.Until.Seconds(), cost: c.Cost, teams: g.within(c.Within), constraint: i, final: meaning.Across,
		}
		k := &constraint{Constraint: c, index: i, least: meaning.Least}
		if k.Is = domain.Fold(c.Is); meaning.Across {
			k.teams, r.teams = r.teams, nil
		}
		r.strain = func(g *group) float64 { return meaning.Strain(k.see(g)) }
		if meaning.Supplies != nil {
			r.supplies = func(g *group, d tagged.Demand) bool { return meaning.Supplies(k.see(g), d) }
		}
		r.pools = meaning.Divides && r.teams == nil && r.cost == 0 && r.untilS == 0
		rules = append(rules, r)
	}
	return rules
}

type constraint struct {
	domain.Constraint
	index, least int
	teams        []bool // those that it compares, or nil for all
}

func (p *pick) tag(constraint int) *tagged.Tag {
	return p.entry.more.players[p.player].ruled[constraint]
}

// see returns a group as the constraint sees it, in its judge's memory.
func (c *constraint) see(g *group) *tagged.Group {
	seen := g.tagged
	*seen = tagged.Group{Players: seen.Players[:0], Room: g.room, Is: c.Is, Min: c.least, Max: math.Inf(1)}
	if c.Min != nil {
		seen.Min = atLeast(c.Min, g.waitS, math.MaxInt)
	}
	if c.Max != nil {
		seen.Max = c.Max.After(g.waitS)
	}
	for i := range g.picks {
		if p := &g.picks[i]; c.teams == nil || c.teams[p.team] {
			seen.Players = append(seen.Players, tagged.Player{Tag: p.tag(c.index), Team: p.team, Settled: g.newcomer != nil && p.entry != g.newcomer})
		}
	}
	return seen
}

// chosen maps each tag that the whole match overlaps in to its choice.
func (g *game) chosen(picks []pick) (chosen map[string]string) {
	for i, c := range g.queue.Constraints {
		if c.Overlap == "" {
			continue
		}
		if value, ok := agreedValue(picks, i); ok {
			if chosen == nil {
				chosen = map[string]string{}
			}
			chosen[c.Overlap] = value
		}
	}
	return chosen
}

// agreedValue is the shared value that stands earliest in the players' lists, summed.
func agreedValue(picks []pick, constraint int) (chosen string, ok bool) {
	least, chosenKey := math.MaxInt, ""
	for _, given := range picks[0].tag(constraint).Given {
		value, places := domain.Fold(given), 0
		if slices.ContainsFunc(picks, func(p pick) bool { return !p.tag(constraint).Has(value) }) {
			continue
		}
		for i := range picks {
			places += slices.IndexFunc(picks[i].tag(constraint).Given, func(other string) bool { return domain.Fold(other) == value })
		}
		if places < least || places == least && value < chosenKey {
			chosen, chosenKey, least, ok = given, value, places, true
		}
	}
	return chosen, ok
}
