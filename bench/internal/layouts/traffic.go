package layouts

import (
	"context"
	"errors"
	"fmt"
	"image"
	"runtime"
	"slices"
	"sort"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/bench/internal/replay"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/trace"
	"github.com/muster/muster/domain"
)

// densitySample is how many of the latest arrivals shade a picture.
const densitySample = 8192

// A place is one region of one queue.
type place struct{ queue, region string }

// traffic replays tickets under each layout. The runs take turns, since they are timed.
func (c *comparison) traffic(ctx context.Context, name string, arrivals []domain.Arrival) error {
	home := busiestPlace(arrivals)
	var costs [][]cost
	var first replay.Summary
	for i, who := range contenders {
		c.Progress.Tell(name, i, len(contenders))
		spent, summary, err := replayUnder(ctx, who.apply(c.Rules), arrivals, home)
		if err != nil {
			return err
		}
		if i == 0 {
			first = summary
		} else if summary != first {
			return fmt.Errorf("%s: the layouts %s and %s formed different matches, which is a bug", name, contenders[0].name, who.name)
		}
		costs = append(costs, []cost{spent})
	}
	c.Progress.Tell(name, len(contenders), len(contenders))
	c.add(name, "MMR", "latency (ms)", fmt.Sprintf("%s: region %s late in the run, and the broadcasts of all regions", name, home.region), costs)
	return nil
}

func (who contender) apply(rules domain.Rules) domain.Rules {
	rules = rules.Clone()
	for _, q := range rules.Queues {
		if q.Layout = who.layout; who.frozen {
			q.Bands.Relearn = 0
		}
	}
	return rules
}

func busiestPlace(arrivals []domain.Arrival) (busiest place) {
	tickets := map[place]int{}
	for i := range arrivals {
		p := place{arrivals[i].Queue, arrivals[i].Region}
		if tickets[p]++; tickets[p] > tickets[busiest] {
			busiest = p
		}
	}
	return busiest
}

func replayUnder(ctx context.Context, rules domain.Rules, arrivals []domain.Arrival, home place) (cost, replay.Summary, error) {
	var tally replay.Tally
	runtime.GC() // so that no run pays for the one before
	start := time.Now()
	engine, err := replay.Start(ctx, rules, 0)
	if err != nil {
		return cost{}, replay.Summary{}, err
	}
	defer engine.Close()
	lens, bands, counted := camera{home: home, arrivals: arrivals}, 0, false
	err = replay.Run(ctx, engine, replay.Pages(trace.File[domain.Arrival]{Items: arrivals}), func(s replay.Step) error {
		tally.Add(s.Report)
		// Bands are counted at the last arrival: at first every layout is a grid, and in the end no band has a ticket.
		if !counted && !engine.Now().Before(arrivals[len(arrivals)-1].QueuedAt) {
			counted = true
			if err := eachPlane(ctx, engine, func(p domain.Plane) { bands += p.Bands }); err != nil {
				return err
			}
		}
		return lens.look(ctx, engine)
	})
	spent := cost{bands: bands, seconds: time.Since(start).Seconds(), picture: lens.picture()}
	if err == nil {
		err = eachPlane(ctx, engine, func(p domain.Plane) {
			spent.broadcasts, spent.busiestPct = spent.broadcasts+p.Broadcasts, max(spent.busiestPct, p.BusiestBandPct)
		})
	}
	return spent, tally.Summary(), err
}

// eachPlane visits the plane of every region.
func eachPlane(ctx context.Context, engine *actors.Virtual, visit func(domain.Plane)) error {
	queues, err := engine.Queues(ctx)
	for _, q := range queues {
		for _, region := range q.Regions {
			view, err := engine.Region(ctx, q.Name, region.Name)
			if err != nil {
				return err
			}
			visit(view.Plane)
		}
	}
	return err
}

// A camera keeps a late view of one region's plane. A view covers only the
// tickets of its moment, so a narrow one does not replace a wide one.
type camera struct {
	home     place
	arrivals []domain.Arrival
	plane    domain.Plane
	takenAt  time.Time
	widest   int
}

func (c *camera) look(ctx context.Context, engine *actors.Virtual) error {
	if engine.Now().After(c.arrivals[len(c.arrivals)-1].QueuedAt) {
		return nil
	}
	view, err := engine.Region(ctx, c.home.queue, c.home.region)
	if errors.Is(err, domain.ErrNotFound) {
		return nil
	}
	if c.widest = max(c.widest, len(view.Plane.Cells)); 2*len(view.Plane.Cells) > c.widest {
		c.plane, c.takenAt = view.Plane, engine.Now()
	}
	return err
}

func (c *camera) picture() report.Map {
	m := report.Map{Width: c.plane.CellMMR, Height: c.plane.CellLatencyMS, Tiles: map[image.Point]report.Tile{}}
	for _, cell := range c.plane.Cells {
		m.Tiles[image.Pt(cell.Column, cell.Row)] = report.Tile{Owner: cell.Band}
	}
	seen := sort.Search(len(c.arrivals), func(i int) bool { return c.arrivals[i].QueuedAt.After(c.takenAt) })
	for _, a := range c.arrivals[max(0, seen-densitySample):seen] {
		if (place{a.Queue, a.Region}) != c.home || slices.ContainsFunc(a.Players, func(p domain.Player) bool { return p.MMR == nil }) {
			continue
		}
		mmr, latency := (&domain.Ticket{TicketRequest: a.TicketRequest}).Means()
		at := image.Pt(int(mmr/m.Width), int(latency/m.Height))
		if tile, ok := m.Tiles[at]; ok {
			tile.Density++
			m.Tiles[at] = tile
		}
	}
	return m
}
