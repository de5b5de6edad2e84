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
