package layouts

import (
	"context"
	"fmt"
	"image"
	"log/slog"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/band"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/trial"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

const patrolSteps = 500

func (c *comparison) patrol(ctx context.Context, name string, p patrol, maxShare float64) error {
	silent := func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }
	system := actor.NewActorSystem(actor.WithLoggerFactory(silent))
	defer system.Shutdown()
	run := func(_ context.Context, who contender, seed uint64) (cost, error) {
		return walk(system.Root, newWorld(p, seed), shards.NewLayout(who.layout, maxShare))
	}
	costs, err := trial.Grid(ctx, name, c.Progress, contenders[:merged+1], c.Seed, c.Seeds, run)
	if err != nil {
		return err
	}
	c.add(name, "x (cells)", "y (cells)", fmt.Sprintf("%s, the map of seed %d", name, c.Seed), costs)
	if p.camps > 0 {
		c.paper.Add(report.Text(name), ratio(costs[grid], costs[merged]), report.Number(p.paperGrid, 1),
			ratio(costs[grid+1], costs[merged]), report.Number(p.paperQuadtree, 1))
	}
	return nil
}

// walk moves a world's entities through a tree of bands.
func walk(host band.Host, w *world, layout shards.Layout) (cost, error) {
	start := time.Now()
	partition := layout.Partition(w.plane, w.forecasts())
	tree := band.NewTree(host, func(work func()) error { work(); return nil }, partition)
	defer tree.Stop()

	entries := make([]*search.Entry, len(w.walkers))
	seen := newFootprints(partition, len(w.walkers))
	for step := range patrolSteps {
		for i := range w.walkers {
			e := &w.walkers[i]
			w.step(e)
			seen.add(i, e.at)
			next := &search.Entry{MMR: e.at.X, Latency: e.at.Y, Seq: uint64(i)}
			if step == 0 {
				tree.Arrive(next)
			} else {
				tree.Move(entries[i], next)
			}
			entries[i] = next
		}
		if _, err := tree.Deliver(int64(step)); err != nil {
			return cost{}, err
		}
	}
	stats, err := tree.Stats()
	return cost{
		bands: stats.Leaves, broadcasts: stats.Broadcasts,
		busiestPct: seen.busiestPct(), seconds: time.Since(start).Seconds(), picture: seen.picture(),
		wakeups: none, searches: none, cpuSeconds: none,
	}, err
}

// footprints records where entities have been.
type footprints struct {
	partition *shards.Partition
	steps     []int    // by cell
	served    [][]bool // by entity and band
}

func newFootprints(partition *shards.Partition, entities int) footprints {
	f := footprints{partition, make([]int, mapSide*mapSide), make([][]bool, entities)}
	for i := range f.served {
		f.served[i] = make([]bool, mapSide*mapSide)
	}
	return f
}

func (f footprints) add(entity int, at shards.Point) {
	cell := f.partition.Plane.CellOf(at)
	f.steps[cell]++
	f.served[entity][f.partition.Owner(cell)] = true
}

// busiestPct counts an entity for every band that it ever entered.
func (f footprints) busiestPct() float64 {
	most := 0
	for band := range f.steps {
		entities := 0
		for _, bands := range f.served {
			if bands[band] {
				entities++
			}
		}
		most = max(most, entities)
	}
	return 100 * float64(most) / float64(len(f.served))
}

func (f footprints) picture() report.Map {
	m := report.Map{Width: 1, Height: 1, Tiles: map[image.Point]report.Tile{}}
	for cell, steps := range f.steps {
		m.Tiles[image.Pt(cell%mapSide, cell/mapSide)] = report.Tile{Owner: f.partition.Owner(cell), Density: float64(steps)}
	}
	return m
}
