package reach_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/muster/muster/domain/search/internal/reach"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/searchtest"
	"github.com/muster/muster/domain/search/internal/ticket"
)

func poolOf(g *searchtest.Game, tickets []*ticket.Entry) *reach.Pool {
	slices.SortFunc(tickets, ticket.Compare)
	pool := reach.NewPool(g.Queue, g.Rules, g.Price)
	pool.Load(reach.Batch{Tickets: tickets, Below: math.Inf(-1), Above: math.Inf(1)})
	return pool
}

func placesOf(r *reach.Reach) (places []int) {
	for _, c := range r.Candidates {
		places = append(places, int(c.Place))
	}
	slices.Sort(places)
	return places
}

// The walk skips tickets by an index. This holds it to a look at every ticket.
func TestTheIndexHidesNobodyWhoIsInReach(t *testing.T) {
	for _, sites := range []string{"[x, y, z]", `["*"]`} {
		g := searchtest.New(t, "mmr_window: 300, extra_ping: 20, constraints: [{overlap: maps}, {near: level, max: 30}], sites: "+sites)
		r := rand.New(rand.NewPCG(1, 0))
		var players []string
		for range 400 {
			players = append(players, fmt.Sprintf(
				`"mmr": %d, "pings": {"x": %d, "y": %d}, "tags": {"maps": ["m%d", "m%d"], "level": %d}`,
				1000+r.IntN(1000), r.IntN(60), r.IntN(60), r.IntN(5), r.IntN(5), r.IntN(200)-100,
			))
		}
		pool := poolOf(g, g.Solos(players...))
		pool.Take(200)
		for at, anchor := range pool.Tickets[:200] {
			site, windows := anchor.Pings()[0].Site, anchor.Windows(g.Queue, 0)
			var want []int
			for i, other := range pool.Tickets {
				_, may := g.Rules.Meet(rule.Pair{Anchor: anchor, Other: other})
				if may && i != 200 && windows.Covers(other) && other.PingTo(site) <= other.Pings()[0].MS+20 {
					want = append(want, i)
				}
			}
			got := pool.Gather(reach.Query{Anchor: at, Site: site, Nearest: 400, Looks: 800, Misses: 800})
			if !slices.Equal(placesOf(got), want) || !got.Whole {
				t.Fatalf("%s, anchor %d: got %v, want %v", sites, at, placesOf(got), want)
			}
		}
	}
}

func TestFurtherFindsWhatTheNearestLack(t *testing.T) {
	g := searchtest.New(t, "roles: [dps, tank]")
	players := append(slices.Repeat([]string{`"primary_role": "dps"`}, 300), `"primary_role": "tank"`)
	r := poolOf(g, g.Solos(players...)).Gather(reach.Query{Nearest: 3, Looks: 100, Misses: 100})
	const tank = 1 << 1
	if r.Whole || r.Exhausted(tank) || !r.Further(tank, 2) || !r.Exhausted(tank) || !slices.Equal(placesOf(r), []int{0, 1, 2, 3, 300}) {
		t.Errorf("got %v", placesOf(r))
	}
}
