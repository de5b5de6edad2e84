package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
)

// TestRareTagsFindTheirPartners spreads one match's players over a large queue that cannot match without them.
func TestRareTagsFindTheirPartners(t *testing.T) {
	t.Parallel()
	for _, tc := range []struct {
		name, constraints, common string
		rare                      func(i int) string
	}{
		{"same", "{same: v}, {distinct: hero}", `"tags": {"v": "new", "hero": "h"}`, func(i int) string { return fmt.Sprintf(`"tags": {"v": "old", "hero": %d}`, i) }},
		{"overlap", "{overlap: modes}", `"tags": {"modes": ["m%d"]}`, func(int) string { return `"tags": {"modes": ["rare"]}` }},
		{"requires", "", `"tags": {"os": "m%[1]d"}, "requires": {"os": ["m%[1]d"]}`, func(int) string { return `"tags": {"os": "ios"}, "requires": {"os": ["ios"]}` }},
		{"count", "{count: class, is: medic, min: 2, within: team}", `"tags": {"class": "scout"}`, func(int) string { return `"tags": {"class": "medic"}` }},
		{"distinct", "{distinct: hero, within: team}", `"tags": {"hero": "h"}`, func(i int) string { return fmt.Sprintf(`"tags": {"hero": %d}`, i) }},
	} {
		t.Run(tc.name, func(t *testing.T) {
			const crowd = 600
			p := newPool(t, paidUp+wide+"team_size: 3, constraints: ["+tc.constraints+"]")
			for i := range crowd {
				mmr, tags := player(float64(1000+i)), tc.common
				if i%(crowd/4) == 0 && tc.name != "same" && tc.name != "overlap" && tc.name != "requires" || i%(crowd/6) == 0 && tc.name != "count" && tc.name != "distinct" {
					tags = tc.rare(i)
				} else if tc.name == "overlap" || tc.name == "requires" {
					tags = fmt.Sprintf(tags, i)
				}
				p.add(with(mmr, "%s", tags))
			}
			for len(p.matches) == 0 && p.now.Sub(epoch) < 10*time.Second {
				p.tick()
			}
			if len(p.matches) != 1 {
				t.Errorf("got %v", p.matches)
			}
		})
	}
}

func TestABlockedPairStallsNothing(t *testing.T) {
	t.Parallel()
	forSeeds(t, 40, func(r *rand.Rand) error {
		within := oneOf(r, "match", "team")
		p := poolOf(oneOf(r, "", "team_size: 5, ", "teams: 10, team_size: 3, ") + "avoid: {within: " + within + "}")
		a, b := p.add(with(player(1500), `"id": "a", "avoid": ["b"]`)), p.add(with(player(1500), `"id": "b"`))
		p.solos(slices.Repeat([]float64{1500}, p.MatchSeats()-2)...)
		if within == "match" {
			p.solos(1501)
		}
		if matches := p.wait(3 * time.Second); len(matches) != 1 || !matches[0].has(a) && !matches[0].has(b) {
			return fmt.Errorf("got %v", matches)
		}
		return p.err
	})
}

func TestDuellistsDoNotMeetTwiceRunning(t *testing.T) {
	t.Parallel()
	p := newPool(t, "team_size: 1, rematch: {last: 1}")
	for round := range 8 {
		for i, mmr := range []float64{1500, 1500, 1600, 1600} {
			p.add(with(player(mmr), `"id": "p%d"`, i))
		}
		if matches := p.drain(time.Minute); len(matches) != 2 {
			t.Fatalf("round %d has %v", round, matches)
		}
	}
}

func TestAPricedConstraintIsKeptWhereItCanBe(t *testing.T) {
	t.Parallel()
	for _, within := range []string{"match", "team"} {
		keys := "team_size: 2, constraints: [{same: language, cost: 3, within: " + within + "}]"
		speaker := func(p *pool, languages ...string) {
			for _, language := range languages {
				p.add(with(player(1500), `"tags": {"language": %q}`, language))
			}
		}
		p := newPool(t, keys)
		speaker(p, "de", "fr", "fr", "de", "de", "fr", "de", "fr")
		if matches := p.wait(3 * time.Second); len(matches) != 2 || matches[0].Cost.Constraints+matches[1].Cost.Constraints > 0 {
			t.Errorf("within %s: got %v", within, matches)
		}
		speaker(p, "de", "de", "de", "fr")
		queued := p.now
		if m := p.only(t); m.Cost.Constraints != 3 || m.at.Sub(queued) < 5*time.Second {
			t.Errorf("within %s: %v paid %v", within, m, m.Cost.Constraints)
		}
	}
}

func TestLevelWithinASideComparesItsTeamsOnly(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+"sides: [{name: racers, team_size: 1, count: 2}, {name: boss, team_size: 1}], constraints: [{level: gear, max: 1, within: racers}]")
	for _, gear := range []int{10, 90, 11} {
		p.add(with(player(1500), `"tags": {"gear": %d}`, gear))
	}
	p.only(t)
}

func TestSites(t *testing.T) {
	t.Parallel()
	const keys = "team_size: 1, sites: [iad, fra, nrt], "
	at := func(p *pool, iad, fra, nrt int) *ticket {
		return p.add(with(player(1500), `"pings": {"iad": %d, "fra": %d, "nrt": %d}`, iad, fra, nrt))
	}
	t.Run("the one with the least extra ping is chosen", func(t *testing.T) {
		p := newPool(t, keys+paidUp+"extra_ping: 500")
		at(p, 20, 30, 200)
		at(p, 90, 25, 20)
		if m := p.only(t); m.Site != "fra" {
			t.Errorf("got %v", m)
		}
	})
	t.Run("nobody is pulled to one before their own wait opens it", func(t *testing.T) {
		p := newPool(t, keys+paidUp)
		at(p, 20, 400, 400)
		p.wait(time.Minute)
		at(p, 75, 20, 400)
		if m := p.only(t); m.Site != "iad" || m.at.Sub(epoch) != 80*time.Second {
			t.Errorf("got %v, want it at 80s", m)
		}
	})
	t.Run("one that fails is nobody's best", func(t *testing.T) {
		p := newPool(t, keys+paidUp)
		p.failing = []string{"iad"}
		at(p, 20, 300, 400)
		at(p, 20, 310, 400)
		if m := p.only(t); m.Site != "fra" || m.at.Sub(epoch) != time.Second {
			t.Errorf("got %v", m)
		}
	})
}
