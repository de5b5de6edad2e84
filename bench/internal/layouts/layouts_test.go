package layouts

import (
	"testing"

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
