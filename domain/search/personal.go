package search

import (
	"hash/fnv"
	"slices"
)

// personalRules compiles the rules by which players shut one another out. None holds inside a party.
func (g *game) personalRules() []rule {
	q := g.queue
	rules := []rule{
		{label: "requires", about: "players get only the company that they asked for", strain: either(demanding, unmet), personal: true},
		{
			label: "avoid", about: "players may avoid one another", strain: shunning(avoided), personal: true,
			untilS: q.Avoid.Until.Seconds(), teams: g.within(q.Avoid.Within),
		},
	}
	if q.Rematch.Last > 0 {
		r := rule{label: "rematch", about: "recent opponents do not meet again", strain: shunning(metLately), personal: true, untilS: q.Rematch.Until.Seconds()}
		if most := q.Rematch.MaxShared; most != nil {
			r.strain = func(g *group) float64 { return reunited(g, *most) }
		}
		rules = append(rules, r)
	}
	return rules
}

// either is the strain of a rule that one player of a pair is enough to invoke: the number of refusals.
func either(invokes func(*particulars) bool, refuses func(a, b *pick) bool) func(*group) float64 {
	return func(g *group) (refusals float64) {
		newcomers := g.newcomers()
		for i := range g.picks {
			a, others := &g.picks[i], newcomers
			if !a.entry.picky || !invokes(a.particulars()) {
				continue
			} else if a.entry == g.newcomer {
				others = g.picks
			}
			for k := range others {
				if b := &others[k]; a.entry != b.entry && (g.newcomer == nil || a.entry == g.newcomer || b.entry == g.newcomer) && refuses(a, b) {
					refusals++
				}
			}
		}
		return refusals
	}
}

func demanding(p *particulars) bool { return len(p.requires) > 0 }

func unmet(a, b *pick) bool {
	for _, r := range a.particulars().requires {
		if !slices.ContainsFunc(b.particulars().tag(r.tag).Values, func(value string) bool { return holds(r.values, value) }) {
			return true
		}
	}
	return false
}

func shunning(list int) func(*group) float64 {
	return either(
		func(p *particulars) bool { return len(p.shuns[list]) > 0 },
		func(a, b *pick) bool { return holds(a.particulars().shuns[list], b.id()) },
	)
}

// A meeting is one of a player's earlier matches.
type meeting struct {
	players []string // sorted
	key     uint64   // the same for all of them
}

func newMeeting(player string, past PastMatch) meeting {
	m, hash := meeting{players: slices.Concat(past.Allies, past.Opponents, []string{player})}, fnv.New64a()
	slices.Sort(m.players)
	for _, id := range m.players {
		hash.Write(append([]byte(id), 0))
	}
	m.key = hash.Sum64()
	return m
}

// reunited counts the players of each earlier match beyond the most that may meet again, unless they are all of one party.
func reunited(g *group, most int) (excess float64) {
	seen, newcomers := make([]uint64, 0, 64), g.newcomers()
	for i := 0; i < len(g.picks) && len(g.picks) > most; i++ {
		for _, m := range g.picks[i].particulars().recent {
			was := func(p pick) bool { return holds(m.players, p.id()) }
			if slices.Contains(seen, m.key) {
				continue
			} else if seen = append(seen, m.key); !slices.ContainsFunc(newcomers, was) {
				continue
			}
			players, strangers := 0, false
			for k := range g.picks {
				if was(g.picks[k]) {
					players, strangers = players+1, strangers || g.picks[k].entry != g.picks[i].entry
				}
			}
			excess += float64(max(0, players-most) * one(strangers))
		}
	}
	return excess
}
