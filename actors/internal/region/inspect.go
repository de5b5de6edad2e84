package region

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/actors/band"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A reading message changes nothing, so a region that cannot write still serves it.
type reading interface{ reading() }

// reads makes the message that embeds it [reading], and brief makes it [call.Brief] too.
type (
	reads struct{}
	brief struct{ reads }
)

func (reads) reading() {}

func (brief) Timeout() time.Duration { return 2 * time.Second }

// An Inspection is a region's view, but for its matches. Those go on without the region, so the store has them.
type Inspection struct {
	domain.RegionView
	// Latest has their ids, newest first.
	Latest []string `json:"latest,omitempty"`
}

// Inspect asks for a region's statistics, and if Closely for the rest of its view.
type Inspect struct {
	call.Returns[*Inspection]
	brief
	Closely bool `json:"closely,omitempty"`
}

// Explain asks why a ticket is still searching. A core replies with an [*Inquiry], which its caller then runs.
type Explain struct {
	call.Returns[*domain.Explanation]
	reads
	Ticket string `json:"ticket"`
}

// watch starts a watch on the neighbourhood of a point.
type watch struct {
	call.Returns[*band.Watcher]
	brief
	near domain.WaitQuery
}

func init() {
	call.Register[*Inspect]("inspect")
	call.Register[*Explain]("explain")
}

func (m *Inspect) step(c *Core) (call.Reply, error) {
	pending := c.pending()
	v := new(Inspection)
	v.RegionStats = domain.RegionStats{
		Name:     c.regionName,
		Node:     c.setup.Node,
		Tickets:  c.queue.Len(),
		Players:  c.players,
		Offers:   len(c.running),
		HeldBack: maps.Clone(c.survey.byRule),

		AcceptingPlayers: pending.accepting,
		PlacingPlayers:   pending.placing,
		LongestPlacingS:  round(pending.longestPlacing.Seconds()),
	}
	if v.Tickets > 0 {
		v.OldestWaitS = round(max(0, c.now.Sub(c.OldestSince()).Seconds()))
	}
	played := c.recent.describe(c.now, c.queue.View(), &v.RegionStats)
	c.describeSites(played, pending.placingAt, &v.RegionStats)
	if !m.Closely {
		return v, nil
	}
	c.deliver(math.MinInt64)
	sums, err := c.bands.Stats()
	if err != nil {
		return nil, err
	}
	v.Plane = c.plane(sums)
	v.Provisional = c.memo.Provisional()
	v.Latest = slices.Clone(c.recent.latest)
	slices.Reverse(v.Latest)
	return v, nil
}

// OldestSince is when the first ticket in line was queued, or zero.
func (c *Core) OldestSince() time.Time {
	if oldest := c.queue.Oldest(); oldest != nil {
		return oldest.Ticket.QueuedAt
	}
	return time.Time{}
}

func (c *Core) describeSites(played map[string]siteTally, placing map[string]int, stats *domain.RegionStats) {
	names := slices.Concat(c.rules.Sites, c.sites.busiest(), slices.Collect(maps.Keys(played)))
	names = slices.AppendSeq(names, maps.Keys(placing))
	for site := range c.sites.failed {
		if c.sites.failing(site) {
			stats.PlacementFailing = true
			names = append(names, site)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != domain.AnySite && name != "" {
			t := played[name]
			stats.Sites = append(stats.Sites, domain.SiteStats{
				Name:    name,
				Tickets: c.sites.preferred[name],
				Matches: t.Matches,
				PingMS:  round(t.Ping / float64(max(t.Seats, 1))),
				Failing: c.sites.failing(name),

				PlacingPlayers: placing[name],
			})
		}
	}
}

func (c *Core) plane(sums band.Stats) domain.Plane {
	partition := c.learner.Partition()
	plane := domain.Plane{
		Layout:        c.rules.Layout,
		CellMMR:       c.rules.Bands.CellMMR,
		CellLatencyMS: c.rules.Bands.CellLatencyMS,
		Cells:         []domain.Cell{},
		Bands:         sums.Leaves, Broadcasts: sums.Broadcasts, BusiestBandPct: round(100 * sums.BusiestShare),
		Wakeups: sums.Wakeups, Searches: c.searches, Sites: partition.Plane.Sites(c.sites.busiest()),
	}
	columns := partition.Plane.Columns
	left, right := math.MaxInt, -1
	bottom, top := math.MaxInt, -1
	for cell := range sums.Cells {
		column, row := cell%columns, cell/columns
		left, right = min(left, column), max(right, column)
		bottom, top = min(bottom, row), max(top, row)
	}
	for row := bottom; row <= top; row++ {
		for column := left; column <= right; column++ {
			cell := row*columns + column
			plane.Cells = append(plane.Cells, domain.Cell{
				Column:  column,
				Row:     row,
				Band:    partition.Owner(cell),
				Tickets: sums.Cells[cell].Tickets,
			})
		}
	}
	return plane
}

// An Inquiry is a snapshot from which a ticket can be explained while its region goes on.
type Inquiry struct {
	scene    scene
	view     *shards.View
	anchor   *search.Entry
	unplaced bool
}

func (m *Explain) step(c *Core) (call.Reply, error) {
	t := c.tickets[m.Ticket]
	if t == nil || t.forming != nil {
		return nil, errMissed
	}
	return &Inquiry{c.scene(), c.queue.View(), t.entry, c.sites.held()}, nil
}

// Explain does the work.
func (q *Inquiry) Explain() *domain.Explanation {
	batch := q.scene.batch(q.view.Whole([]*search.Entry{q.anchor}))
	e := &search.Explain(q.scene.rules, batch)[0]
	search.CountReach(q.scene.rules, q.anchor, q.view.All(), q.scene.now, e)
	e.WaitS = round(e.WaitS)
	e.MMRWindow = round(e.MMRWindow)
	e.LatencyWindow = round(e.LatencyWindow)
	if e.Best != nil {
		e.Best.Cost = e.Best.Cost.Rounded()
		e.Best.Lacks = round(e.Best.Lacks)
	}
	if q.unplaced {
		e.Reason, e.Summary = domain.ReasonPlacementFailed, "No game server can be found just now, so matches are held back."
	}
	return e
}

func (m *watch) step(c *Core) (call.Reply, error) {
	c.deliver(math.MinInt64)
	pings := *cmp.Or(m.near.Pings, new(domain.Pings))
	at := shards.Point{X: m.near.MMR, Y: m.near.LatencyMS}
	w := band.NewWatcher(c.learner.Partition().Plane, at, pings, c.queue.View())
	c.bands.Watch(w)
	return w, nil
}
