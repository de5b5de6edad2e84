package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// MaxTickets bounds a run, which keeps every ticket in memory. A loop can only be held to it as it runs.
const MaxTickets = 500_000

const (
	maxDuration = 24 * time.Hour
	maxPlayers  = 200_000
	maxKnots    = 1440
	maxWeight   = 1e9
	// maxCandidates bounds the draws that thinning a curve takes.
	maxCandidates = 100 * MaxTickets
)

func within[T int | float64 | time.Duration](key string, value, low, high T) error {
	if value < low || value > high {
		return domain.ErrInvalid.Errorf("%v is not from %v to %v", value, low, high).In(key)
	}
	return nil
}

func atMost(key string, count, limit int) error {
	if count > limit {
		return domain.ErrTooLarge.Errorf("there are %d; the limit is %d", count, limit).In(key)
	}
	return nil
}

func (s Scenario) check() error {
	return cmp.Or(
		within("duration", s.Duration, time.Second, maxDuration),
		within("warm_up", s.WarmUp, 0, s.Duration-time.Second),
		within("leavers_pct", s.LeaversPct, 0, 100),
		within("players", s.Players, 0, maxPlayers),
		checkSpan("game", s.Game, time.Second), checkSpan("rest", s.Rest, 0), checkSpan("cancel_after", s.CancelAfter, 0),
		checkTraffic(s.Arrivals), checkRegions(s.Population.Regions), checkProfile(s.Population),
		checkWorld(s.Population), checkTags(s.Population), s.checkQueues(), s.checkSize(),
	)
}

func checkSpan(key string, span population.Span, least time.Duration) error {
	return cmp.Or(within(key+".min", span.Min, least, maxDuration), within(key+".max", span.Max, span.Min, maxDuration))
}

func checkTraffic(t population.Traffic) error {
	if len(t.Curve) > maxKnots {
		return domain.ErrTooLarge.Errorf("has %d points; the limit is %d", len(t.Curve), maxKnots).In("arrivals.curve")
	}
	earliest := time.Duration(0)
	for i, knot := range t.Curve {
		key := fmt.Sprintf("arrivals.curve[%d]", i)
		err := cmp.Or(within(key+".at", knot.At, earliest, maxDuration), within(key+".times", knot.Times, 0, 1000))
		if err != nil {
			return err
		}
		earliest = knot.At
	}
	return cmp.Or(
		within("arrivals.per_second", t.PerSecond, 0, 100_000),
		within("arrivals.backlog", t.Backlog, 0, MaxTickets),
		within("arrivals.drift_mmr", t.DriftMMR, -domain.MaxMMR, domain.MaxMMR),
	)
}

func checkShares(key string, shares []float64) error {
	for _, share := range shares {
		if err := within(key, share, 0, maxWeight); err != nil {
			return err
		}
	}
	if len(shares) == 0 || slices.Max(shares) == 0 {
		return domain.ErrInvalid.Errorf("needs at least one share above 0").In(key)
	}
	return nil
}

// checkSize wants one source of tickets, and not too many from it.
func (s Scenario) checkSize() error {
	open := s.Arrivals.PeakRate() > 0 || s.Arrivals.Backlog > 0
	if open == (s.Players > 0) {
		return domain.ErrInvalid.Errorf("give either players, for a closed loop, or arrivals with per_second or backlog")
	}
	round := (s.Game.Min + s.Game.Max + s.Rest.Min + s.Rest.Max) / 2
	if s.CancelAfter.Max > 0 {
		round = min(round, max(time.Second, (s.CancelAfter.Min+s.CancelAfter.Max+s.Rest.Min+s.Rest.Max)/2))
	}
	tickets := float64(s.Arrivals.Backlog) + float64(s.Players)*s.Duration.Seconds()/round.Seconds()
	for at := time.Second / 2; at < min(s.Duration, maxDuration) && len(s.Arrivals.Curve) <= maxKnots; at += time.Second {
		tickets += s.Arrivals.Rate(at)
	}
	if tickets > MaxTickets {
		return domain.ErrTooLarge.Errorf("this would make about %.0f tickets; the limit is %d, so shorten or thin it",
			tickets, MaxTickets).In("duration")
	}
	if s.Arrivals.PeakRate()*s.Duration.Seconds() > maxCandidates {
		return domain.ErrTooLarge.Errorf("the peak rate times the duration is over the limit of %d",
			maxCandidates).In("arrivals.curve")
	}
	return nil
}
