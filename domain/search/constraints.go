package search

import (
	"fmt"
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// constraints compiles the queue's rules on tags.
func (g *game) constraints() (rules []rule) {
	for i, c := range g.queue.Constraints {
		r := rule{
			label: c.Label(), schedules: []*domain.Schedule{c.Min, c.Max},
			untilS: c.Until.Seconds(), cost: c.Cost, teams: g.within(c.Within), constraint: i,
		}
		k, who := constraint{c, i, r.teams}, "everyone"
		if r.teams != nil {
			who = "teammates"
		}
		switch {
		case c.Same != "":
			r.strain, r.about = k.same, fmt.Sprintf("%s must have the same %s", who, c.Same)
			r.pools = r.teams == nil && r.cost == 0 && r.untilS == 0
		case c.Overlap != "":
			r.strain, r.about = k.overlap, fmt.Sprintf("%s must share a choice of %s", who, c.Overlap)
		case c.Distinct != "":
			r.strain, r.supplies, r.about = k.distinct, k.enoughDistinct, fmt.Sprintf("%s must differ in %s", who, c.Distinct)
		case c.Count != "":
			k.Is = domain.Fold(c.Is)
			r.strain, r.supplies, r.about = k.count, k.enoughCounted, fmt.Sprintf("limits how many players have %s %s", c.Count, c.Is)
		case c.Near != "":
			r.strain, r.about = k.near, fmt.Sprintf("%s must be close in %s", who, c.Near)
		case c.Level != "":
			r.strain, r.about, r.final, r.teams = k.level, "the teams must be level in "+c.Level, true, nil
		}
		rules = append(rules, r)
	}
	return rules
}

// A constraint has a method for each kind, which is its rule's strain.
type constraint struct {
	domain.Constraint
	index int
	teams []bool // as its rule's
}

func (c constraint) tag(p *pick) *tag { return p.entry.more.players[p.player].ruled[c.index] }

// same counts those who differ from the majority, or from some player if there is none.
func (c constraint) same(g *group) (others float64) {
	key, lead := "", 0
	for i := range g.picks {
		if own := c.tag(&g.picks[i]).key; lead == 0 || own == key {
			key, lead = own, lead+1
		} else {
			lead--
		}
	}
	for i := range g.picks {
		if c.tag(&g.picks[i]).key != key {
			others++
		}
	}
	return others
}

func (c constraint) shared(picks []pick, value string) bool {
	for i := range picks {
		if !holds(c.tag(&picks[i]).values, value) {
			return false
		}
	}
	return true
}

func (c constraint) overlap(g *group) float64 {
	missing := 1
	if c.Min != nil {
		missing = atLeast(c.Min, g.waitS, math.MaxInt)
	}
	for _, value := range c.tag(&g.picks[0]).values {
		if missing > 0 && c.shared(g.picks[1:], value) {
			missing--
		}
	}
	return float64(missing)
}

// choice is the shared value that stands earliest in the players' lists, summed.
func (c constraint) choice(picks []pick) (chosen string, ok bool) {
	least, chosenKey := math.MaxInt, ""
	for _, given := range c.tag(&picks[0]).given {
		value, places := domain.Fold(given), 0
		if !c.shared(picks, value) {
			continue
		}
		for i := range picks {
			places += slices.IndexFunc(c.tag(&picks[i]).given, func(other string) bool { return domain.Fold(other) == value })
		}
		if places < least || places == least && value < chosenKey {
			chosen, chosenKey, least, ok = given, value, places, true
		}
	}
	return chosen, ok
}

// distinct counts the players who repeat a value, leaving out the pairs known to be fine.
func (c constraint) distinct(g *group) (repeats float64) {
	for i := range g.picks {
		a, others := &g.picks[i], g.picks[:i]
		if g.newcomer != nil {
			if others = g.picks; a.entry != g.newcomer {
				continue
			}
		}
		for k, key := 0, c.tag(a).key; k < len(others); k++ {
			if b := &others[k]; (k < i || b.entry != a.entry) && c.tag(b).key == key {
				repeats++
				break
			}
		}
	}
	return repeats
}

func (c constraint) count(g *group) float64 {
	have := 0
	for i := range g.picks {
		have += one(holds(c.tag(&g.picks[i]).values, c.Is))
	}
	strain := 0.0
	if c.Min != nil {
		strain = float64(atLeast(c.Min, g.waitS, math.MaxInt) - have - g.room)
	}
	if c.Max != nil {
		strain = max(strain, float64(have)-math.Floor(c.Max.After(g.waitS)+rounding))
	}
	return max(strain, 0)
}

func (c constraint) near(g *group) float64 {
	numbers := noRange
	for i := range g.picks {
		numbers.add(c.tag(&g.picks[i]).number)
	}
	return over(numbers.width(), c.Max, g.waitS)
}

func (c constraint) level(g *group) float64 {
	means, sum, players := noRange, 0.0, 0.0
	for i := range g.picks {
		if c.teams != nil && !c.teams[g.picks[i].team] {
			continue
		}
		sum, players = sum+c.tag(&g.picks[i]).number, players+1
		if i == len(g.picks)-1 || g.picks[i+1].team != g.picks[i].team {
			means.add(sum / players)
			sum, players = 0, 0
		}
	}
	return over(means.width(), c.Max, g.waitS)
}

// chosen maps each tag that the whole match overlaps in to its choice.
func (g *game) chosen(picks []pick) (chosen map[string]string) {
	for i, c := range g.queue.Constraints {
		if c.Overlap == "" {
			continue
		}
		if value, ok := (constraint{Constraint: c, index: i}).choice(picks); ok {
			if chosen == nil {
				chosen = map[string]string{}
			}
			chosen[c.Overlap] = value
		}
	}
	return chosen
}

// An extent is the lowest and the highest of some numbers.
type extent struct{ low, high float64 }

var noRange = extent{math.Inf(1), math.Inf(-1)}

func (e *extent) add(x float64) {
	if x < e.low {
		e.low = x
	}
	if x > e.high {
		e.high = x
	}
}

func (e *extent) join(other extent) {
	e.add(other.low)
	e.add(other.high)
}

func (e *extent) width() float64 {
	if e.high > e.low {
		return e.high - e.low
	}
	return 0
}
