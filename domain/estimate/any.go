package estimate

import (
	"math"
	"time"

	"github.com/muster/muster/domain"
)

// AnyOf combines the estimates that a ticket has in several queues, after a wait, into the estimate for a match in
// any. A queue that has none gives nil. The result is nil if none has a match in sight and one has no estimate.
//
// Each queue counts a ticket that another took as one that gave up, so their chances are taken as independent.
func AnyOf(waited time.Duration, each ...*domain.Estimate) *domain.Estimate {
	var hopeful []*domain.Estimate
	combined := domain.Estimate{NobodyInReach: true, NoMatchInSight: true}
	unknown := len(each) == 0
	for _, e := range each {
		if e == nil {
			unknown = true
			continue
		}
		combined.NobodyInReach = combined.NobodyInReach && e.NobodyInReach
		combined.P50S = max(combined.P50S, e.P50S)
		combined.P90S = max(combined.P90S, e.P90S)
		if !e.NoMatchInSight {
			hopeful = append(hopeful, e)
		}
	}
	if len(hopeful) == 0 && unknown {
		return nil
	}
	if len(hopeful) == 0 {
		return &combined
	}
	combined.NoMatchInSight = false
	combined.NobodyInReach = combined.NobodyInReach && !unknown
	for _, e := range hopeful {
		combined.P50S = min(combined.P50S, e.P50S)
		combined.P90S = min(combined.P90S, e.P90S)
	}
	if len(hopeful) > 1 {
		combined.P50S = firstWait(hopeful, math.Ln2, waited.Seconds(), combined.P50S)
		combined.P90S = firstWait(hopeful, math.Ln10, waited.Seconds(), combined.P90S)
	}
	return &combined
}

// firstWait finds, between two waits, the one at which some estimates' cumulative hazards add up to a sum.
func firstWait(each []*domain.Estimate, sum, waitedS, latestS float64) float64 {
	const precisionS = 0.005
	low, high := waitedS, latestS
	for high-low > precisionS {
		middle := (low + high) / 2
		total := 0.0
		for _, e := range each {
			total += cumulativeHazard(e, waitedS, middle)
		}
		if total < sum {
			low = middle
		} else {
			high = middle
		}
	}
	return min(math.Ceil(high*100)/100, latestS)
}

// cumulativeHazard is that from one wait to another, of the Weibull distribution that has an estimate's quantiles.
func cumulativeHazard(e *domain.Estimate, waitedS, atS float64) float64 {
	const leastS = 0.001
	median := max(e.P50S-waitedS, leastS)
	p90 := max(e.P90S-waitedS, median+leastS)
	shape := math.Log(math.Ln10/math.Ln2) / math.Log(p90/median)
	return math.Ln2 * math.Pow((atS-waitedS)/median, shape)
}
