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
	runs := compare(t, Plan{Workloads: []string{"Patrol-Small"}, Seeds: 3})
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

func TestOnlyLearningKeepsTheCapWhenPlayersDrift(t *testing.T) {
	drift := population.Drift()
	drift.Duration, drift.Profile = time.Minute, drift.Profile.In([]string{"KR"})
	drift.Traffic.PerSecond, drift.Traffic.DriftMMR = 200, 600
	runs := compare(t, Plan{Trace: drift.Arrivals("ranked", domain.DefaultQueue(), 1)})
	if live, frozen := runs("merged", "busiest_band_pct")[0], runs("merged-frozen", "busiest_band_pct")[0]; live.Value > 25 || frozen.Value <= 25 {
		t.Errorf("the busiest band served %v%% under merged, and %v%% when frozen", live, frozen)
	}
}

func TestBandsAreCountedAfterALayoutHasLearned(t *testing.T) {
	peak := population.Peak()
	peak.Duration, peak.Traffic.PerSecond, peak.Profile = 12*time.Second, 200, peak.Profile.In([]string{"KR"})
	runs := compare(t, Plan{Trace: peak.Arrivals("ranked", domain.DefaultQueue(), 1)})
	bands := func(layout string) float64 { return runs(layout, "bands")[0].Value }
	if bands("single") != 1 || bands("merged") < 4 || bands("merged") > bands("grid")/3 || bands("quadtree") > bands("grid")/2 {
		t.Errorf("single has %v, grid %v, quadtree %v and merged %v", bands("single"), bands("grid"), bands("quadtree"), bands("merged"))
	}
}
