package search

import "slices"

// personalRules compiles the rules by which players shut one another out. None holds inside a party.
func (g *game) personalRules() []rule {
	q := g.queue
	rules := []rule{
		{label: "requires", about: "players get only the company that they asked for", strain: either(unmet), personal: true},
		{
			label: "avoid", about: "players may avoid one another", strain: either(shunned(avoided)), personal: true,
			untilS: q.Avoid.Until.Seconds(), teams: g.within(q.Avoid.Within),
		},
	}
	if q.Rematch.Last > 0 {
		r := rule{label: "rematch", about: "recent opponents do not meet again", strain: either(shunned(metLately)), personal: true, untilS: q.Rematch.Until.Seconds()}
		if most := q.Rematch.MaxShared; most != nil {
			r.strain = func(g *group) float64 { return float64(max(0, reunited(g.picks)-*most)) }
		}
		rules = append(rules, r)
	}
	return rules
}

// either is the strain of a rule that one player of a pair is enough to invoke.
func either(refuses func(a, b *pick) bool) func(*group) float64 {
	clash := func(a, b *pick) bool {
		return a.entry != b.entry && (a.entry.picky && refuses(a, b) || b.entry.picky && refuses(b, a))
	}
	return func(g *group) float64 { return g.pairs(clash) }
}

func unmet(a, b *pick) bool {
	for _, r := range a.particulars().requires {
		if !slices.ContainsFunc(b.particulars().tag(r.tag).values, func(value string) bool { return holds(r.values, value) }) {
			return true
		}
	}
	return false
}

func shunned(list int) func(a, b *pick) bool {
	return func(a, b *pick) bool { return holds(a.particulars().shuns[list], b.id()) }
}

// reunited is the most players of one earlier match, unless they are all of one party.
func reunited(picks []pick) (most int) {
	for i := range picks {
		for _, past := range picks[i].particulars().recent {
			players, strangers := 1, false
			for k := range picks {
				if id := picks[k].id(); k != i && (holds(past.Allies, id) || holds(past.Opponents, id)) {
					players, strangers = players+1, strangers || picks[k].entry != picks[i].entry
				}
			}
			if strangers {
				most = max(most, players)
			}
		}
	}
	return most
}
