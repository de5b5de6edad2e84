package estimate

import (
	"math/rand/v2"
	"testing"

	"github.com/muster/muster/domain"
)

func within(low, high float64) Profile {
	p := ordinary
	p.ownRange = ownRangeOf(&domain.MMRRange{Min: &low, Max: &high}, p.MMR)
	return p
}

func TestEstimatesHeedATicketsOwnRange(t *testing.T) {
	narrow := within(1480, 1520)
	e := feed(func(r *rand.Rand) (Profile, float64, bool) {
		if r.IntN(10) == 0 {
			return narrow, 30 * r.ExpFloat64(), true
		}
		return ordinary, 10 * r.ExpFloat64(), true
	})
	wantExponential(t, e.Estimate(ordinary, 0), 10, 0)
	wantExponential(t, e.Estimate(narrow, 0), 30, 0)
	if unseen, usual := e.Estimate(within(1400, 1600), 0), e.Estimate(ordinary, 0); unseen.P50S <= usual.P50S {
		t.Errorf("a range of a new width is told %+v, and no range %+v", unseen, usual)
	}
	if got := e.Estimate(within(1700, 1800), 0); !got.NobodyInReach || got.P50S != domain.DefaultQueue().Timeout.Seconds() {
		t.Errorf("a range that has nobody in it is told %+v", got)
	}
}
