package layouts

import (
	"math"
	"math/rand/v2"

	"github.com/muster/muster/shards"
)

// Lengths on a patrol map are in cells.
const (
	mapSide = 10
	// rocks is how many 2 × 2 blocks are disabled. They may overlap.
	rocks = 5
	// A cell is one or two sight ranges wide.
	leastSight, mostSight = 0.5, 1.0
	leastRange, mostRange = 0.4, 1.2
	stride                = 0.1
)

// A patrol workload is entities that walk around their spawn points.
type patrol struct {
	entities int
	camps    int // 0 gives each entity a spawn point of its own
	// The paper's broadcasts for its grid and its quadtree, over those of its merged cells.
	paperGrid, paperQuadtree float64
}

var patrols = map[string]patrol{
	"patrol-small":   {80, 8, 11.2, 10.5},
	"patrol-medium":  {300, 10, 25.6, 20.0},
	"patrol-large":   {600, 12, 21.2, 12.2},
	"patrol-uniform": {entities: 300},
}

// A world is a map and its entities. Its seed decides everything, so each layout meets the same walks.
type world struct {
	plane   *shards.Plane
	random  *rand.Rand
	walkers []walker
}

// A walker goes from one random point of its camp's range to the next.
type walker struct {
	camp     shards.Forecast
	at, goal shards.Point
}

func newWorld(p patrol, seed uint64) *world {
	w := &world{random: rand.New(rand.NewPCG(seed, uint64(p.entities)))}
	w.plane = &shards.Plane{
		Cell: shards.Point{X: 1, Y: 1}, Columns: mapSide, Rows: mapSide, Disabled: make([]bool, mapSide*mapSide),
	}
	for range rocks {
		corner := w.random.IntN(mapSide-1)*mapSide + w.random.IntN(mapSide-1)
		for _, step := range []int{0, 1, mapSide, mapSide + 1} {
			w.plane.Disabled[corner+step] = true
		}
	}
	for i := range p.entities {
		if p.camps > 0 && i >= p.camps {
			w.walkers = append(w.walkers, w.walkers[i%p.camps])
		} else {
			w.walkers = append(w.walkers, w.spawn())
		}
	}
	return w
}

func (w *world) spawn() walker {
	at := w.pointIn(shards.Rect{Max: shards.Point{X: mapSide, Y: mapSide}})
	reach, sight := w.between(leastRange, mostRange), w.between(leastSight, mostSight)
	camp := shards.Forecast{Roams: at.Around(shards.Point{X: reach, Y: reach}), Sees: shards.Point{X: sight, Y: sight}}
	return walker{camp, at, at}
}

func (w *world) between(low, high float64) float64 { return low + (high-low)*w.random.Float64() }

func (w *world) open(at shards.Point) bool {
	return min(at.X, at.Y) >= 0 && max(at.X, at.Y) < mapSide && !w.plane.Disabled[w.plane.CellOf(at)]
}

// pointIn draws an open point of a rectangle that has some.
func (w *world) pointIn(r shards.Rect) shards.Point {
	for {
		if at := (shards.Point{X: w.between(r.Min.X, r.Max.X), Y: w.between(r.Min.Y, r.Max.Y)}); w.open(at) {
			return at
		}
	}
}

// step moves a walker one stride. At its goal, or at a rock, it stays and picks another goal.
func (w *world) step(e *walker) {
	dx, dy := e.goal.X-e.at.X, e.goal.Y-e.at.Y
	if left := math.Hypot(dx, dy); left > stride {
		if next := (shards.Point{X: e.at.X + dx*stride/left, Y: e.at.Y + dy*stride/left}); w.open(next) {
			e.at = next
			return
		}
	}
	e.goal = w.pointIn(e.camp.Roams)
}

// forecasts are all that a layout is told: each entity's range and sight, and nothing of the run.
func (w *world) forecasts() (all []shards.Forecast) {
	for _, e := range w.walkers {
		all = append(all, e.camp)
	}
	return all
}
