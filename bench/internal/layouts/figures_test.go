//go:build !race

// These check figures from long runs, which the race detector only makes longer.

package layouts

import (
	"testing"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

func TestOnlyLearningKeepsTheCapWhenPlayersDrift(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out long simulations")
	}
	drift := population.Drift()
	drift.Duration, drift.Profile = time.Minute, drift.Profile.In([]string{"KR"})
	drift.Traffic.PerSecond, drift.Traffic.DriftMMR = 200, 600
	runs := compare(t, Plan{Trace: drift.Arrivals("ranked", domain.DefaultQueue(), 1)})
	if live, frozen := runs("merged", "busiest_band_pct")[0], runs("merged-frozen", "busiest_band_pct")[0]; live.Value > 25 || frozen.Value <= 25 {
		t.Errorf("the busiest band served %v%% under merged, and %v%% when frozen", live, frozen)
	}
}

func TestBandsAreCountedAfterALayoutHasLearned(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out long simulations")
	}
	peak := population.Peak()
	peak.Duration, peak.Traffic.PerSecond, peak.Profile = 12*time.Second, 200, peak.Profile.In([]string{"KR"})
	runs := compare(t, Plan{Trace: peak.Arrivals("ranked", domain.DefaultQueue(), 1)})
	bands := func(layout string) float64 { return runs(layout, "bands")[0].Value }
	if bands("single") != 1 || bands("merged") < 4 || bands("merged") > bands("grid")/3 || bands("quadtree") > bands("grid")/2 {
		t.Errorf("single has %v, grid %v, quadtree %v and merged %v", bands("single"), bands("grid"), bands("quadtree"), bands("merged"))
	}
}
