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

// work is a replay, in which the first so many arrivals' places are watched throughout.
type work struct {
	rules    domain.Rules
	arrivals []domain.Arrival
	watchers int
}

// An outcome is what no layout may change.
type outcome struct {
	replay.Summary
	heard int
}

// traffic replays tickets under each layout. The runs take turns, since they are timed.
func (c *comparison) traffic(ctx context.Context, name string, w work) error {
	home := busiestPlace(w.arrivals)
	rules := w.rules
	var costs [][]cost
	var first outcome
	for i, who := range contenders {
		c.Progress.Tell(name, i, len(contenders))
		w.rules = who.apply(rules)
		spent, did, err := w.run(ctx, home)
		if err != nil {
			return err
		}
		if i == 0 {
			first = did
		} else if did != first {
			return fmt.Errorf("%s: the layouts %s and %s differ in their matches or in what watchers heard, which is a bug",
				name, contenders[0].name, who.name)
		}
		costs = append(costs, []cost{spent})
	}
	c.Progress.Tell(name, len(contenders), len(contenders))
	rows := "latency (ms)"
	if _, q, err := rules.Queue(home.queue); err == nil && len(q.Sites) > 0 {
		rows = "best site, by its row"
	}
	title := fmt.Sprintf("%s: region %s late in the run, and the broadcasts of all regions", name, home.region)
	c.add(name, "MMR", rows, title, costs)
	return nil
}

func (who contender) apply(rules domain.Rules) domain.Rules {
	rules = rules.Clone()
	for _, q := range rules.Queues {
		q.Layout = who.layout
		if who.frozen {
			q.Bands.Relearn = 0
		}
	}
	return rules
}

func busiestPlace(arrivals []domain.Arrival) (busiest place) {
	tickets := map[place]int{}
	for i := range arrivals {
		p := place{arrivals[i].Queue, arrivals[i].Region}
		tickets[p]++
		if tickets[p] > tickets[busiest] {
			busiest = p
		}
	}
	return busiest
}

func (w work) run(ctx context.Context, home place) (spent cost, _ outcome, _ error) {
	runtime.GC() // so that no run pays for the one before
	start := time.Now()
	before, err := processorTime()
	if err != nil {
		return spent, outcome{}, err
	}
	engine, err := replay.Start(ctx, w.rules, 0)
	if err != nil {
		return spent, outcome{}, err
	}
	defer engine.Close()
	var tally replay.Tally
	var crowd audience
	if err := crowd.seat(ctx, engine, w.arrivals[:w.watchers]); err != nil {
		return spent, outcome{}, err
	}
	lens := camera{home: home, arrivals: w.arrivals}
	counted := false
	err = replay.Run(ctx, engine, replay.Pages(trace.File[domain.Arrival]{Items: w.arrivals}), func(s replay.Step) error {
		tally.Add(s.Report)
		// Bands are counted at the last arrival: at first every layout is a grid, and in the end no band has a ticket.
		if !counted && !engine.Now().Before(w.arrivals[len(w.arrivals)-1].QueuedAt) {
			counted = true
			if err := eachPlane(ctx, engine, func(p domain.Plane) { spent.bands += p.Bands }); err != nil {
				return err
			}
		}
		return errors.Join(crowd.listen(ctx), lens.look(ctx, engine))
	})
	after, failure := processorTime()
	spent.seconds = time.Since(start).Seconds()
	spent.cpuSeconds = (after - before).Seconds()
	spent.picture = lens.picture()
	err = errors.Join(err, failure)
	if err == nil {
		err = eachPlane(ctx, engine, spent.add)
	}
	return spent, outcome{tally.Summary(), crowd.heard}, err
}

func (c *cost) add(p domain.Plane) {
	c.broadcasts += p.Broadcasts
	c.busiestPct = max(c.busiestPct, p.BusiestBandPct)
	c.wakeups += float64(p.Wakeups)
	c.searches += float64(p.Searches)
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
	c.widest = max(c.widest, len(view.Plane.Cells))
	if 2*len(view.Plane.Cells) > c.widest {
		c.plane = view.Plane
		c.takenAt = engine.Now()
	}
	return err
}

func (c *camera) picture() report.Map {
	m := report.Map{Width: c.plane.CellMMR, Height: c.plane.CellLatencyMS, Tiles: map[image.Point]report.Tile{}}
	if c.plane.Sites != nil {
		m.Height = 1
	}
	for _, cell := range c.plane.Cells {
		m.Tiles[image.Pt(cell.Column, cell.Row)] = report.Tile{Owner: cell.Band}
	}
	seen := sort.Search(len(c.arrivals), func(i int) bool { return c.arrivals[i].QueuedAt.After(c.takenAt) })
	for _, a := range c.arrivals[max(0, seen-densitySample):seen] {
		lacksMMR := slices.ContainsFunc(a.Players, func(p domain.Player) bool { return p.MMR == nil })
		if (place{a.Queue, a.Region}) != c.home || lacksMMR {
			continue
		}
		mmr, latency := (&domain.Ticket{TicketRequest: a.TicketRequest}).Means()
		at := image.Pt(int(mmr/m.Width), int(latency/m.Height))
		if c.plane.Sites != nil {
			at.Y = slices.Index(c.plane.Sites, a.BestSite())
		}
		if tile, ok := m.Tiles[at]; ok {
			tile.Density++
			m.Tiles[at] = tile
		}
	}
	return m
}
