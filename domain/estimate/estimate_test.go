package estimate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

var ordinary = Profile{MMR: 1500, LatencyMS: 30, Players: 1}

// feed runs twenty minutes of 20 tickets a second. Fate gives each its profile, its wait and whether that ends in a match.
func feed(fate func(*rand.Rand) (Profile, float64, bool)) *Estimator {
	type step struct {
		at int64
		do func(int64)
	}
	e, random, end := New(domain.DefaultQueue()), rand.New(rand.NewPCG(1, 2)), int64(20*time.Minute)
	var steps []step
	for at := int64(0); at < end; at += int64(time.Second / 20) {
		var w *Wait
		p, wait, matched := fate(random)
		steps = append(steps, step{at, func(now int64) { w = e.Follow(p, now, now) }})
		if leaves := at + 1 + int64(wait*1e9); leaves < end {
			steps = append(steps, step{leaves, func(now int64) { e.End(w, matched, now) }})
		}
	}
	slices.SortFunc(steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	for _, s := range steps {
		s.do(s.at)
	}
	return e
}

// wantExponential holds an estimate to waits with a given mean, after some time waited already.
func wantExponential(t *testing.T, got *domain.Estimate, mean, waited float64) {
	t.Helper()
	p50, p90 := mean*math.Ln2, mean*math.Ln10
	if got == nil || math.Abs(got.P50S-waited-p50) > 0.2*p50 || math.Abs(got.P90S-waited-p90) > 0.2*p90 {
		t.Errorf("got %+v, want about %.1f and %.1f", got, waited+p50, waited+p90)
	}
}

func TestNoEstimateBeforeAMatch(t *testing.T) {
	e := feed(func(*rand.Rand) (Profile, float64, bool) { return ordinary, 5, false })
	if got := e.Estimate(ordinary, 0); got != nil {
		t.Errorf("got %+v from tickets that all cancelled", got)
	}
}

func TestCancelsAreCensoredNotDropped(t *testing.T) {
	// Half give up. Those that were matched waited a mean of only 10 s.
	e := feed(func(r *rand.Rand) (Profile, float64, bool) {
		match, cancel := 20*r.ExpFloat64(), 20*r.ExpFloat64()
		return ordinary, min(match, cancel), match < cancel
	})
	wantExponential(t, e.Estimate(ordinary, 0), 20, 0)
	wantExponential(t, e.Estimate(ordinary, int64(15*time.Second)), 20, 15)
}

func TestEstimatesFollowRoleAndPlace(t *testing.T) {
	support, expert, unseen := ordinary, ordinary, ordinary
	support.Role, expert.MMR, unseen.MMR = 4, 2500, 1300
	e := feed(func(r *rand.Rand) (Profile, float64, bool) {
		i := max(0, r.IntN(6)-3)
		return []Profile{ordinary, support, expert}[i], []float64{20, 10, 40}[i] * r.ExpFloat64(), true
	})
	wantExponential(t, e.Estimate(ordinary, 0), 20, 0)
	wantExponential(t, e.Estimate(support, 0), 10, 0)
	wantExponential(t, e.Estimate(expert, 0), 40, 0)
	wantExponential(t, e.Estimate(unseen, 0), 20, 0) // from the wider area
}
