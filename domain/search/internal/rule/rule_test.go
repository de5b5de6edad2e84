package rule_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/searchtest"
)

func tagged(tag string, values ...string) (players []string) {
	for _, value := range values {
		players = append(players, fmt.Sprintf(`"tags": {%q: %s}`, tag, value))
	}
	return players
}

func TestABreachGrowsWithThePlayersOutOfPlace(t *testing.T) {
	for keys, worsening := range map[string][][]string{
		"{same: x}":                 {{"1", "1", "1", "1"}, {"1", "1", "1", "2"}, {"1", "1", "2", "3"}},
		"{distinct: x}":             {{"1", "2", "3", "4"}, {"1", "1", "3", "4"}, {"1", "1", "1", "4"}},
		"{count: x, is: 1, max: 1}": {{"1", "2", "2", "2"}, {"1", "1", "2", "2"}, {"1", "1", "1", "2"}},
		"{near: x, max: 5}":         {{"0", "1", "2", "5"}, {"0", "1", "2", "6"}, {"0", "1", "9", "9"}},
		"{level: x, max: 1}":        {{"0", "4", "2", "4"}, {"0", "4", "3", "4"}, {"0", "0", "4", "4"}},
		"{overlap: x}":              {{`"a"`, `"a"`, `"a"`, `["b", "a"]`}, {`"a"`, `"a"`, `"a"`, `"b"`}, {`"a"`, `"a"`, `"b"`, `"c"`}},
	} {
		last := -1.0
		for i, values := range worsening {
			g := searchtest.New(t, "team_size: 2, constraints: ["+keys+"]")
			breach := g.Rules.Judge(g.Draft(g.Solos(tagged("x", values...)...), 0, 0, 1, 1), rule.Sides).Breach
			if breach <= last || (breach == 0) != (i == 0) {
				t.Errorf("%s on %v: the breach is %v, after %v", keys, values, breach, last)
			}
			last = breach
		}
	}
}

// The set remembers its verdict on each part of a draft. This holds that to a set that is asked afresh.
func TestARememberedVerdictIsTheOneFromScratch(t *testing.T) {
	const keys = "teams: 3, team_size: 2, max_team_gap: 20, constraints: [{distinct: x, within: team}, {near: x, max: 2}]"
	g, r := searchtest.New(t, keys), rand.New(rand.NewPCG(1, 0))
	d := g.Draft(g.Solos(tagged("x", "1", "1", "2", "2", "3", "3", "4", "9")...), 0, 0, 1, 1, 2, 2)
	for move := range 300 {
		mark := d.Mark()
		if candidate := r.IntN(8); d.Seated(candidate) {
			d.Swap(r.IntN(6), r.IntN(6))
		} else {
			d.Give(r.IntN(6), candidate, 0)
		}
		g.Rules.Judge(d, rule.Sides)
		if r.IntN(2) == 0 {
			d.Undo(mark)
		}
		if got, want := g.Rules.Judge(d, rule.Sides), searchtest.New(t, keys).Rules.Judge(d, rule.Sides); math.Abs(got.Breach-want.Breach) > 1e-9 {
			t.Fatalf("move %d: got %v, want %v", move, got.Breach, want.Breach)
		}
	}
}

func TestAPartOfALineupIsRefusedOnlyOnceNothingCanMendIt(t *testing.T) {
	g := searchtest.New(t, "team_size: 2, constraints: [{name: medics, count: x, is: 1, min: 1, within: team}]")
	tickets := g.Solos(tagged("x", "2", "2")...)
	if objection := g.Rules.Objection(g.Draft(tickets, 0), 0); objection != nil {
		t.Errorf("%s objects with a seat open", objection.Name)
	}
	if objection := g.Rules.Objection(g.Draft(tickets, 0, 0), 0); objection == nil || objection.Name != "medics" {
		t.Errorf("got %v", objection)
	}
}
