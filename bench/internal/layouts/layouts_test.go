package layouts

import (
	"testing"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/domain"
)

// compare returns a way to read the figures of a plan's runs.
func compare(t *testing.T, plan Plan) func(layout, column string) []report.Cell {
	t.Helper()
	plan.Rules, plan.Seed = domain.DefaultRules(), 1
	section, err := Compare(t.Context(), plan)
	if err != nil || len(section.Figures) != 1 {
		t.Fatalf("%d figures, %v", len(section.Figures), err)
	}
	return func(layout, column string) []report.Cell {
		return section.Data[0].Where("layout", layout).Column(column)
	}
}

func TestMergedWinsOnCampsWithinTheCap(t *testing.T) {
	plan := Plan{Workloads: []string{"Patrol-Small"}, Seeds: 3}
	if testing.Short() {
		plan.Seeds = 1
	}
	runs := compare(t, plan)
	for i, merged := range runs("merged", "broadcasts") {
		if grid, quadtree := runs("grid", "broadcasts")[i], runs("quadtree", "broadcasts")[i]; merged.Value >= min(grid.Value, quadtree.Value) {
			t.Errorf("map %d: merged %v, grid %v, quadtree %v", i+1, merged, grid, quadtree)
		}
		if band, cell := runs("merged", "busiest_band_pct")[i], runs("grid", "busiest_band_pct")[i]; band.Value > max(25, cell.Value) {
			t.Errorf("map %d: a band served %v%%, and the busiest cell %v%%", i+1, band, cell)
		}
	}
}

func TestWalkersStayOnOpenGroundInTheirRange(t *testing.T) {
	w := newWorld(patrols["patrol-uniform"], 1)
	for range patrolSteps {
		for i := range w.walkers {
			if w.step(&w.walkers[i]); !w.open(w.walkers[i].at) || !w.walkers[i].camp.Roams.Holds(w.walkers[i].at) {
				t.Fatalf("%+v has strayed", w.walkers[i])
			}
		}
	}
}

func TestWatchersAndSitesCostFewerBroadcastsUnderMerged(t *testing.T) {
	for _, sites := range [][]string{nil, population.WorldSites()} {
		rules, stream := domain.DefaultRules(), brisk(8*time.Second)
		q := rules.Queues["ranked"]
		q.Sites, q.Timeout, stream.Profile = sites, 20*time.Second, stream.Profile.In([]string{"KR"})
		stream.Profile = stream.Profile.For(q)
		w := work{arrivals: stream.Arrivals("ranked", q, 1), watchers: 50}
		run := func(who contender) (cost, outcome) {
			w.rules = who.apply(rules)
			spent, did, err := w.run(t.Context(), place{"ranked", w.arrivals[0].Region})
			if err != nil || did.heard == 0 || spent.searches == 0 || spent.wakeups == 0 || spent.cpuSeconds <= 0 {
				t.Fatalf("sites %v, %s: watchers heard %d, with %v searches and %v wake-ups in %v s: %v", sites, who.name, did.heard, spent.searches, spent.wakeups, spent.cpuSeconds, err)
			}
			return spent, did
		}
		many, want := run(contenders[grid])
		if few, got := run(contenders[merged]); got != want || few.broadcasts >= many.broadcasts {
			t.Errorf("sites %v: merged took %d broadcasts for %+v, and grid %d for %+v", sites, few.broadcasts, got, many.broadcasts, want)
		}
	}
}
