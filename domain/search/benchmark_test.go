package search_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// A traffic is a queue and a way to draw its tickets.
type traffic struct {
	keys string
	draw func(c crowd) []domain.Player
}

func solo(c crowd) []domain.Player {
	return []domain.Player{player(c.mmr(), oneOf(c.Rand, "top", "jgl", "mid", "bot", "sup"))}
}

func upTo(size int) func(crowd) []domain.Player {
	return func(c crowd) []domain.Player { return party(1+c.IntN(size), player(c.mmr())) }
}

// timed adds up how long a search runs.
type timed struct {
	search.Search
	spent time.Duration
}

func (t *timed) Run(b search.Batch) search.Outcome {
	defer func(start time.Time) { t.spent += time.Since(start) }(time.Now())
	return t.Search.Run(b)
}

// cost is how long the search takes for each player that it matches, of so many a second.
func (tr traffic) cost(b *testing.B, perSecond, seconds int) float64 {
	p := newPool(b, tr.keys)
	clock, c := &timed{Search: p.search}, crowd{Rand: rand.New(rand.NewPCG(1, 0)), spread: 300}
	p.search, p.asleep = clock, map[*search.Entry]search.Sleeper{}
	for range seconds {
		for players := 0; players < perSecond; {
			players += len(p.add(tr.draw(c)...).players)
		}
		p.tick()
	}
	p.drain(20 * time.Second)
	matched := 0
	for _, m := range p.matches {
		matched += len(m.Seats)
	}
	if matched < perSecond*seconds/3 {
		b.Fatalf("%s: only %d players were matched", tr.keys, matched)
	}
	return float64(clock.spent) / float64(matched)
}

// BenchmarkCostAgainstAPlainQueue reports the search's time a player, as a ratio to that of a plainer game.
func BenchmarkCostAgainstAPlainQueue(b *testing.B) {
	ranked, open := traffic{"", solo}, traffic{"team_size: 5, max_party: 5", upTo(1)}
	split := traffic{"constraints: [{same: mode}]", func(c crowd) []domain.Player {
		return []domain.Player{with(solo(c)[0], `"tags": {"mode": %d}`, c.IntN(100))}
	}}
	sited := func(sites int) traffic {
		return traffic{`sites: ["*"]`, func(c crowd) []domain.Player {
			p, home := solo(c)[0], c.IntN(11)
			p.Pings = map[string]float64{}
			for site := range sites {
				hops := min((site-home+sites)%sites, (home-site+sites)%sites)
				p.Pings[fmt.Sprint("s", site)] = float64(10 + 35*hops + c.IntN(20))
			}
			return []domain.Player{p}
		}}
	}
	for _, bc := range []struct {
		name               string
		game, plain        traffic
		perSecond, seconds int
	}{
		{"parties of 1 to 5 in a burst", traffic{open.keys, upTo(5)}, open, 3000, 1},
		{"parties of 1 to 5", traffic{open.keys, upTo(5)}, open, 50, 100},
		{"same split 100 ways", split, ranked, 300, 100},
		{"eleven sites", sited(11), sited(1), 50, 100},
		{"a royale of 60", traffic{"teams: 20, team_size: 3, max_party: 3", upTo(3)}, ranked, 50, 100},
	} {
		b.Run(bc.name, func(b *testing.B) {
			var game, plain float64
			for b.Loop() {
				game, plain = game+bc.game.cost(b, bc.perSecond, bc.seconds), plain+bc.plain.cost(b, bc.perSecond, bc.seconds)
			}
			b.ReportMetric(game/plain, "x-plain")
			b.ReportMetric(game/float64(b.N), "ns/player")
		})
	}
}

// BenchmarkTenTimesTheStuckTickets reports how much longer the search takes for 3,000
// tickets that can hardly match than for 300, over the minute until they time out.
func BenchmarkTenTimesTheStuckTickets(b *testing.B) {
	tagged := func(tags func(c crowd) string) func(crowd) []domain.Player {
		return func(c crowd) []domain.Player { return []domain.Player{with(player(c.mmr()), "%s", tags(c))} }
	}
	for name, stuck := range map[string]traffic{
		"overlap": {"team_size: 5, constraints: [{overlap: maps}]", tagged(func(c crowd) string {
			return fmt.Sprintf(`"tags": {"maps": ["m%d", "m%d"]}`, c.IntN(5000), c.IntN(5000))
		})},
		"two nears": {"team_size: 5, constraints: [{near: a, max: 3}, {near: b, max: 10}]", tagged(func(c crowd) string {
			return fmt.Sprintf(`"tags": {"a": %d, "b": %d}`, c.IntN(100), c.IntN(500))
		})},
		"too few heroes": {"team_size: 5, constraints: [{distinct: hero}]", tagged(func(c crowd) string {
			return fmt.Sprintf(`"tags": {"hero": %d}`, c.IntN(8))
		})},
		"a pair": {`team_size: 5, constraints: [{pair: "a.tags.clan == b.tags.clan"}]`, tagged(func(c crowd) string {
			return fmt.Sprintf(`"tags": {"clan": %d}`, c.IntN(2000))
		})},
		"a limit that nobody keeps": {"team_size: 5, constraints: [{level: a, max: 0}]", tagged(func(c crowd) string {
			return fmt.Sprintf(`"tags": {"a": %v}`, 1e6*c.Float64())
		})},
	} {
		b.Run(name, func(b *testing.B) {
			var small, large time.Duration
			for b.Loop() {
				small += stuck.stuckFor(b, 300)
				large += stuck.stuckFor(b, 3000)
			}
			b.ReportMetric(float64(large)/float64(small), "x-time")
			b.ReportMetric(large.Seconds()/float64(b.N), "s/3000")
		})
	}
}

func (tr traffic) stuckFor(b *testing.B, tickets int) time.Duration {
	p := newPool(b, tr.keys+", patience: 6s, timeout: 1m")
	clock, c := &timed{Search: p.search}, crowd{Rand: rand.New(rand.NewPCG(1, 0)), spread: 150}
	p.search, p.asleep = clock, map[*search.Entry]search.Sleeper{}
	for range 30 {
		for range tickets / 30 {
			p.add(tr.draw(c)...)
		}
		p.tick()
	}
	p.drain(time.Minute)
	return clock.spent
}
