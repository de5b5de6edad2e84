package estimate

import (
	"math"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

func exponential(mean, waited float64) *domain.Estimate {
	return &domain.Estimate{P50S: waited + mean*math.Ln2, P90S: waited + mean*math.Ln10}
}

func TestEstimatesInSeveralQueuesCombine(t *testing.T) {
	none := func(timeout float64) *domain.Estimate {
		return &domain.Estimate{P50S: timeout, P90S: timeout, NobodyInReach: true, NoMatchInSight: true}
	}
	late := &domain.Estimate{P50S: 200, P90S: 210, NobodyInReach: true}
	type each = []*domain.Estimate
	for _, c := range []struct {
		name   string
		waited time.Duration
		each   each
		want   *domain.Estimate
	}{
		{"one", 0, each{late}, late},
		{"rates add up", 0, each{exponential(30, 0), exponential(60, 0)}, exponential(20, 0)},
		{"after a wait", time.Minute, each{exponential(30, 60), exponential(60, 60)}, exponential(20, 60)},
		{"one that opens late adds nothing", 0, each{exponential(10, 0), late}, exponential(10, 0)},
		{"nor does one with no match in sight", 0, each{none(5), exponential(10, 0), nil}, exponential(10, 0)},
		{"it ends with the last", 0, each{none(900), none(60)}, none(900)},
		{"one that cannot tell may have a match", 0, each{none(900), nil}, nil},
		{"none can tell", 0, each{nil, nil}, nil},
	} {
		got := AnyOf(c.waited, c.each...)
		if got == nil || c.want == nil {
			if got != c.want {
				t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
			}
			continue
		}
		near := math.Abs(got.P50S-c.want.P50S) < 0.02 && math.Abs(got.P90S-c.want.P90S) < 0.02
		if !near || got.NobodyInReach != c.want.NobodyInReach || got.NoMatchInSight != c.want.NoMatchInSight {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
