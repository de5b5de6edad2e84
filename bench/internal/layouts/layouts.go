// Package layouts runs every layout on the same work through the real band
// actors, and counts what each costs.
package layouts

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/trial"
	"github.com/muster/muster/domain"
)

// A Plan says what to compare the layouts on.
type Plan struct {
	Rules domain.Rules
	// Queue is that of the built-in workloads. It may be empty if the rules have only one.
	Queue string
	// Workloads are built-in names. With none and no Trace, all of them run.
	Workloads []string
	Trace     []domain.Arrival
	Seed      uint64
	// Seeds is how many maps each patrol workload is run on.
	Seeds    int
	Progress trial.Progress
}

// A contender is a layout as a row of the table names it.
type contender struct {
	name   string
	layout domain.Layout
	frozen bool // it learns once
}

// The last is for traffic only, since a patrol's forecast never changes.
var contenders = []contender{
	{"single", domain.LayoutSingle, false},
	{"grid", domain.LayoutGrid, false},
	{"quadtree", domain.LayoutQuadtree, false},
	{"merged", domain.LayoutMerged, false},
	{"merged-frozen", domain.LayoutMerged, true},
}

// The contenders that ratios are taken between.
const grid, merged = 1, 3

// A cost is what one layout spent on one run.
type cost struct {
	bands, broadcasts   int
	busiestPct, seconds float64
	picture             report.Map
	// Patrols have no search, and share the process.
	wakeups, searches, cpuSeconds float64
}

// none is a figure that a workload does not have.
var none = math.NaN()

// watchers is how many the workload of that name has.
const watchers = 1000

var streams = map[string]func() population.Stream{
	"steady": population.Steady, "peak": population.Peak, "drift": population.Drift,
	"sites":    func() population.Stream { return brisk(5 * time.Minute) },
	"watchers": func() population.Stream { return brisk(2 * time.Minute) },
}

func brisk(duration time.Duration) population.Stream {
	return population.Stream{
		Profile: population.Default(), Duration: duration, Traffic: population.Traffic{PerSecond: 100},
	}
}

// Workloads lists the built-in workloads.
func Workloads() []string {
	return []string{
		"patrol-small",
		"patrol-medium",
		"patrol-large",
		"patrol-uniform",
		"steady",
		"peak",
		"drift",
		"sites",
		"watchers",
	}
}

// Compare runs the plan. Its section's first table has one row for each workload and layout.
func Compare(ctx context.Context, plan Plan) (report.Section, error) {
	c := newComparison(plan)
	names, err := plan.names()
	if err != nil {
		return c.section, err
	}
	for _, name := range names {
		if err := c.builtIn(ctx, name); err != nil {
			return c.section, err
		}
	}
	if len(plan.Trace) > 0 {
		err = c.traffic(ctx, "trace", work{rules: plan.Rules, arrivals: plan.Trace})
	}
	return c.finish(), err
}

func (p Plan) names() (names []string, err error) {
	if len(p.Workloads) == 0 && len(p.Trace) == 0 {
		return Workloads(), nil
	}
	for _, given := range p.Workloads {
		if name := strings.ToLower(strings.TrimSpace(given)); !slices.Contains(Workloads(), name) {
			return nil, domain.ErrInvalid.Errorf("%q is not one of the workloads %s", given, strings.Join(Workloads(), ", "))
		} else if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names, nil
}

// builtIn runs a workload. A stream is in the queue's own regions, if it lists any.
func (c *comparison) builtIn(ctx context.Context, name string) error {
	w := work{rules: c.Rules.Clone()}
	queue, q, err := w.rules.Queue(c.Queue)
	if err != nil {
		return err
	} else if p, ok := patrols[name]; ok {
		return c.patrol(ctx, name, p, q.Bands.MaxShare)
	}
	if name == "sites" && len(q.Sites) == 0 {
		q.Sites = population.WorldSites()
		q.Search = domain.SearchCredit
	}
	stream := streams[name]()
	stream.Profile = stream.Profile.For(q)
	w.arrivals = stream.Arrivals(queue, q, c.Seed)
	if name == "watchers" {
		w.watchers = watchers
	}
	return c.traffic(ctx, name, w)
}

// A comparison gathers the tables as the workloads run.
type comparison struct {
	Plan
	section           report.Section
	rows, runs, paper *report.Table
}

func newComparison(plan Plan) *comparison {
	return &comparison{
		Plan: plan,
		rows: report.NewTable("layouts", "What each layout costs",
			"workload layout bands broadcasts fewer_than_grid busiest_band_pct seconds wakeups searches cpu_seconds"),
		runs: report.NewTable("layouts_runs", "every run, by seed",
			"workload layout seed bands broadcasts busiest_band_pct seconds wakeups searches cpu_seconds"),
		paper: report.NewTable("layouts_paper", "Broadcasts on the camp maps, beside Kim, Shin and Kang (2010)",
			"workload grid_over_merged published quadtree_over_merged published_quadtree"),
	}
}

// add takes one workload's costs, by contender and then by seed.
func (c *comparison) add(workload, x, y, title string, costs [][]cost) {
	atlas := report.Atlas{Name: "layouts_" + workload, Title: title, X: x, Y: y}
	for i, runs := range costs {
		name := contenders[i].name
		busiest := 0.0
		for n, run := range runs {
			busiest = max(busiest, run.busiestPct)
			c.runs.Add(report.Text(workload), report.Text(name), report.Number(float64(c.Seed)+float64(n), 0),
				report.Count(run.bands), report.Count(run.broadcasts), report.Number(run.busiestPct, 1),
				report.Number(run.seconds, 2),
				report.Number(run.wakeups, 0), report.Number(run.searches, 0), report.Number(run.cpuSeconds, 2))
		}
		c.rows.Add(report.Text(workload), report.Text(name),
			report.Number(report.MeanOf(runs, 0, func(r cost) float64 { return float64(r.bands) }).Value, 0),
			broadcasts(runs), ratio(costs[grid], runs), report.Number(busiest, 1),
			report.Number(report.MeanOf(runs, 2, func(r cost) float64 { return r.seconds }).Value, 2),
			report.Number(runs[0].wakeups, 0), report.Number(runs[0].searches, 0), report.Number(runs[0].cpuSeconds, 2))
		if picture := runs[0].picture; len(picture.Tiles) > 0 && contenders[i].layout != domain.LayoutSingle {
			picture.Title = fmt.Sprintf("%s: %d broadcasts", name, runs[0].broadcasts)
			atlas.Maps = append(atlas.Maps, picture)
		}
	}
	if len(atlas.Maps) > 0 {
		c.section.Figures = append(c.section.Figures, atlas)
	}
}

func broadcasts(runs []cost) report.Cell {
	return report.MeanOf(runs, 0, func(r cost) float64 { return float64(r.broadcasts) })
}

func ratio(over, under []cost) report.Cell {
	return report.Number(broadcasts(over).Value/broadcasts(under).Value, 1)
}

func (c *comparison) finish() report.Section {
	s := c.section
	s.Heading = "Layouts"
	s.Tables = []*report.Table{c.rows}
	s.Data = []*report.Table{c.runs}
	s.Notes = []string{"Bands are those with a ticket at the last arrival or step. A broadcast is one change " +
		"delivered to one band other than its owner, parents included. Every layout hears one cell all round. " +
		"busiest_band_pct is the largest share of a region's tickets that one band served."}
	if slices.ContainsFunc(c.rows.Column("workload"), func(name report.Cell) bool { return streams[name.Text] != nil }) {
		s.Notes = append(s.Notes, fmt.Sprintf("Rows of matchmaking traffic are one run each, on seed %d.", c.Seed))
	}
	if slices.ContainsFunc(c.rows.Column("searches"), func(n report.Cell) bool { return n.Value > 0 }) {
		s.Notes = append(s.Notes, "A wake-up is a sleep that an arrival or the time ended, and a search is one anchor "+
			"handed to a matcher. cpu_seconds is the whole process's.")
	}
	if len(c.paper.Rows) > 0 {
		s.Tables = append(s.Tables, c.paper)
		s.Notes = append(s.Notes, fmt.Sprintf("Patrol rows are means over %d maps with 95%% intervals, but for the "+
			"busiest band, which is the worst of them. The paper gives neither its maps nor its entity counts, and puts no "+
			"cap on a band's load. Here a cell that alone is over the cap stays a band of its own, so where camps overlap "+
			"their walkers keep crossing borders.", c.Seeds))
	}
	return s
}
