package shards

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

var everyLayout = []domain.Layout{domain.LayoutSingle, domain.LayoutGrid, domain.LayoutQuadtree, domain.LayoutMerged}

func ticketNear(random *rand.Rand, mmr float64) Point {
	return Point{mmr + 280*random.NormFloat64(), max(10, 28+12*random.NormFloat64())}
}

func ticketForecasts(random *rand.Rand, n int) (forecasts []Forecast) {
	for range n {
		at := ticketNear(random, 1500)
		forecasts = append(forecasts, Forecast{Roams: Rect{at, at}, Sees: Point{60, 13}})
	}
	return forecasts
}

// campMap is a small plane with some cells disabled, and camps of ten roamers each.
func campMap(random *rand.Rand) (*Plane, []Forecast) {
	plane := &Plane{Cell: Point{1, 1}, Columns: 10, Rows: 10, Disabled: make([]bool, 100)}
	for range 12 {
		plane.Disabled[random.IntN(100)] = true
	}
	var forecasts []Forecast
	for range 12 {
		camp := Forecast{Roams: Point{10 * random.Float64(), 10 * random.Float64()}.Around(Point{0.8, 0.8}), Sees: Point{0.6, 0.6}}
		for range 10 {
			forecasts = append(forecasts, camp)
		}
	}
	return plane, forecasts
}

func TestLayoutsOwnExactlyTheEnabledCells(t *testing.T) {
	for seed := range uint64(20) {
		plane, forecasts := campMap(rand.New(rand.NewPCG(seed, 0)))
		for _, name := range everyLayout {
			p := NewLayout(name, 0.25).Partition(plane, forecasts[:len(forecasts)*int(seed%2)])
			for cell, disabled := range plane.Disabled {
				if (p.Owner(cell) == NoBand) != disabled {
					t.Fatalf("seed %d, %s: cell %d has owner %d, and disabled is %v", seed, name, cell, p.Owner(cell), disabled)
				}
			}
		}
	}
}

func TestABandOverTheCapHasOneVisitedCell(t *testing.T) {
	const maxShare = 0.25
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		plane, forecasts := campMap(random)
		if seed%2 == 0 {
			plane, forecasts = planeOf(domain.DefaultQueue(), "KR"), ticketForecasts(random, 500)
		}
		for _, name := range []domain.Layout{domain.LayoutQuadtree, domain.LayoutMerged} {
			p := NewLayout(name, maxShare).Partition(plane, forecasts)
			served, visited := map[int]map[int]bool{}, map[int]map[int]bool{}
			for i, f := range forecasts {
				for cell := range plane.in(plane.blockOf(f.Roams)) {
					band := p.Owner(cell)
					if served[band] == nil {
						served[band], visited[band] = map[int]bool{}, map[int]bool{}
					}
					served[band][i], visited[band][cell] = true, true
				}
			}
			for band, visitors := range served {
				if band != NoBand && float64(len(visitors)) > maxShare*float64(len(forecasts)) && len(visited[band]) > 1 {
					t.Fatalf("seed %d, %s: band %d serves %d of %d from %d cells", seed, name, band, len(visitors), len(forecasts), len(visited[band]))
				}
			}
		}
	}
}

func TestMergedTellsFewerBandsOfFreshTickets(t *testing.T) {
	random, plane := rand.New(rand.NewPCG(1, 0)), planeOf(domain.DefaultQueue(), "KR")
	forecasts, fresh := ticketForecasts(random, 2000), ticketForecasts(random, 2000)
	told := map[domain.Layout]int{}
	for _, name := range everyLayout {
		p := NewLayout(name, 0.25).Partition(plane, forecasts)
		for _, f := range fresh {
			told[name] += len(p.Audience(nil, f.Roams.Min))
		}
	}
	if told[domain.LayoutSingle] != 0 || 5*told[domain.LayoutMerged] > told[domain.LayoutGrid] || told[domain.LayoutMerged] >= told[domain.LayoutQuadtree] {
		t.Errorf("bands told: %v", told)
	}
}

func TestALearnerFollowsTrafficUnlessFrozen(t *testing.T) {
	for relearn, follows := range map[time.Duration]bool{10 * time.Second: true, 0: false} {
		q, random := domain.DefaultQueue(), rand.New(rand.NewPCG(1, 0))
		q.Layout, q.Bands.Relearn = domain.LayoutMerged, relearn
		learner, now := NewLearner(q, "KR"), int64(0)
		moves := func(mmr float64) (n int) {
			for range 60 {
				for range 100 {
					at := ticketNear(random, mmr)
					learner.Observe(&search.Entry{MMR: at.X, Latency: at.Y, Ticket: &domain.Ticket{}})
				}
				if now += int64(time.Second); learner.Relearn(now, 0) {
					n++
				}
			}
			return n
		}
		if moves(1500) == 0 {
			t.Errorf("relearn %v: it never left the grid", relearn)
		}
		if n := moves(3500); (n > 0) != follows {
			t.Errorf("relearn %v: %d moves after the traffic did", relearn, n)
		}
	}
}

func TestALearnerForecastsWhereDriftingPlayersWillBe(t *testing.T) {
	for _, slope := range []float64{0, 0.2, -0.2} {
		learner, random := NewLearner(domain.DefaultQueue(), "KR"), rand.New(rand.NewPCG(1, 0))
		for i := range 3000 {
			at := ticketNear(random, 2000+slope*float64(i))
			learner.Observe(&search.Entry{MMR: at.X, Latency: at.Y, Ticket: &domain.Ticket{}})
		}
		mean := 0.0
		for _, f := range learner.forecast(500) {
			mean += f.Roams.Min.X / fullSample
		}
		if want := 2000 + slope*3500; math.Abs(mean-want) > 40 {
			t.Errorf("at %v MMR a ticket, the forecast is around %.0f, want %.0f", slope, mean, want)
		}
	}
}
