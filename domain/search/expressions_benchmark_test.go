package search_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/muster/muster/domain/search"
)

// brawl has 3v3 players come for some seconds, and returns the search's time and the mean wait of those it matched.
func brawl(b *testing.B, constraint string, perSecond, seconds int) (spent time.Duration, meanWaitS float64) {
	p := newPool(b, "team_size: 3, max_party: 3, constraints: [{same: version}, {overlap: modes}, {"+constraint+"}]")
	clock, r := &timed{Search: p.search}, rand.New(rand.NewPCG(1, 0))
	p.search, p.asleep = clock, map[*search.Entry]search.Sleeper{}
	for range seconds {
		for players := 0; players < perSecond; {
			friends := party(oneOf(r, 1, 1, 1, 1, 1, 1, 1, 1, 2, 3), player(min(max(1500+250*r.NormFloat64(), 700), 2300)))
			modes := fmt.Sprintf(`["m%d", "m%d"]`, r.IntN(3), r.IntN(4))
			version, hero := r.IntN(10)/9, int(6*r.ExpFloat64())
			for i := range friends {
				friends[i] = with(friends[i], `"tags": {"version": %d, "modes": %s, "hero": "h%d"}`, version, modes, hero+i)
			}
			players += len(p.add(friends...).players)
		}
		p.tick()
	}
	players := 0.0
	for _, m := range p.matches {
		for _, s := range m.everyone() {
			meanWaitS += m.at.Sub(s.QueuedAt).Seconds()
			players++
		}
	}
	return clock.spent, meanWaitS / players
}

// BenchmarkExpressions sets an expression against the built-in rule that says the same.
func BenchmarkExpressions(b *testing.B) {
	const distinct = "distinct: hero, within: team"
	for _, tc := range []struct {
		name, builtIn, expression string
		seconds                   int
		mostTime, mostWait        float64
	}{
		{"pair", distinct, `pair: "a.tags.hero != b.tags.hero", between: teammates`, 300, 2, 1.05},
		{"check", distinct, `check: "len(uniq(map(players, .tags.hero))) == len(players)", within: team`, 300, 4, 1.15},
	} {
		b.Run(tc.name, func(b *testing.B) {
			var builtIn, expression time.Duration
			var builtInWaitS, waitS float64
			for b.Loop() {
				var first, second time.Duration
				first, builtInWaitS = brawl(b, tc.builtIn, 8, tc.seconds)
				second, waitS = brawl(b, tc.expression, 8, tc.seconds)
				builtIn += first
				expression += second
			}
			timeRatio, waitRatio := float64(expression)/float64(builtIn), waitS/builtInWaitS
			b.ReportMetric(timeRatio, "x-time")
			b.ReportMetric(waitRatio, "x-wait")
			if timeRatio > tc.mostTime || waitRatio > tc.mostWait {
				b.Errorf("it takes %.2f times as long, and players wait %.2f times as long", timeRatio, waitRatio)
			}
		})
	}
}

// BenchmarkHopeless sets expressions that are never true against a built-in rule that no line-up keeps.
func BenchmarkHopeless(b *testing.B) {
	run := func(constraint string) time.Duration {
		p := newPool(b, "team_size: 5, constraints: [{"+constraint+"}]")
		clock, r := &timed{Search: p.search}, rand.New(rand.NewPCG(1, 0))
		p.search, p.asleep = clock, map[*search.Entry]search.Sleeper{}
		for range 300 {
			p.add(with(player(1500+100*r.NormFloat64()), `"tags": {"gear": %v}`, r.Float64()))
		}
		p.wait(10 * time.Second)
		return clock.spent
	}
	for _, tc := range [][2]string{
		{"false", `check: "false"`},
		{"sum", `check: "sum(players, .tags.gear) < 0"`},
		{"teams", `check: "any(teams, mean(map(.players, .tags.gear)) < 0)"`},
		{"costly_check", `check: "let l = 1..300; all(players, .mmr > 0) && all(l, all(l, all(l, true)))"`},
		{"costly_pair", `pair: "let l = 1..90; all(l, all(l, a.mmr < b.mmr)) && false"`},
	} {
		b.Run(tc[0], func(b *testing.B) {
			var builtIn, expression time.Duration
			for b.Loop() {
				builtIn += run("near: gear, max: 0.02, within: team}, {level: gear, max: 0")
				expression += run(tc[1])
			}
			b.ReportMetric(float64(expression)/float64(builtIn), "x-time")
			b.ReportMetric(expression.Seconds()/float64(b.N), "s/run")
		})
	}
}
