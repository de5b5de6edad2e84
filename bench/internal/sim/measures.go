package sim

import (
	"math"
	"slices"
	"sort"

	"github.com/muster/muster/bench/internal/replay"
	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/domain"
	"gonum.org/v1/gonum/stat"
)

// Service is how some visits went. A figure with nobody to count is NaN.
type Service struct {
	Players int
	// Waits are everyone's time in the queue, matched or not, so that rules gain nothing by leaving players out.
	WaitMeanS, WaitP50S, WaitP90S, WaitP99S float64
	// UnmatchedPct is those who cancelled, timed out or were refused.
	UnmatchedPct float64
	// StalledPct is those still searching at the end, for longer than 99% of the matched had to.
	StalledPct float64
	// These are of the matched players.
	OffRolePct, AutofillPct float64
	// ExtraPingMS is how far their ping was above that to their ticket's best site.
	PingMS, ExtraPingMS float64
}

// ServiceOf sums up visits.
func ServiceOf(visits []Visit) Service {
	var waits []float64
	var matched, unmatched, offRole, autofilled, ping, extraPing float64
	for _, v := range visits {
		if v.State != "" {
			waits = append(waits, v.WaitS)
		}
		matched += one(v.Matched())
		offRole += one(v.OffRole())
		autofilled += one(v.Fit == domain.FitAutofill)
		ping += v.PingMS
		if v.Site != "" {
			extraPing += v.PingMS - v.BestPingMS
		}
		unmatched += one(!v.Matched() && v.State != domain.TicketSearching)
	}
	slices.Sort(waits)
	return Service{
		Players: len(visits), WaitMeanS: stat.Mean(waits, nil),
		WaitP50S: report.Quantile(0.5, waits), WaitP90S: report.Quantile(0.9, waits), WaitP99S: report.Quantile(0.99, waits),
		UnmatchedPct: 100 * unmatched / float64(len(visits)), StalledPct: stalledPct(visits),
		OffRolePct: 100 * offRole / matched, AutofillPct: 100 * autofilled / matched,
		PingMS: ping / matched, ExtraPingMS: extraPing / matched,
	}
}

func stalledPct(visits []Visit) float64 {
	usual := matchedWaitS(visits, 0.99)
	return Pct(visits, func(v Visit) bool { return v.State == domain.TicketSearching && v.WaitS > usual })
}

// matchedWaitS is a quantile of the waits of those who were matched.
func matchedWaitS(visits []Visit, quantile float64) float64 {
	waits := []float64{0} // in case nobody was matched
	for _, v := range visits {
		if v.Matched() {
			waits = append(waits, v.WaitS)
		}
	}
	slices.Sort(waits)
	return report.Quantile(quantile, waits)
}

func one(yes bool) float64 {
	if yes {
		return 1
	}
	return 0
}

// Where returns the visits that pass a test.
func Where(visits []Visit, test func(Visit) bool) (passed []Visit) {
	for _, v := range visits {
		if test(v) {
			passed = append(passed, v)
		}
	}
	return passed
}

// Pct is the percentage of visits that pass a test.
func Pct(visits []Visit, test func(Visit) bool) float64 {
	return 100 * float64(len(Where(visits, test))) / float64(len(visits))
}

// Measures sum up a run after its warm-up. Those of matches are means.
type Measures struct {
	Service
	Matches int
	// The gaps are between the teams' means, and the spreads from a match's lowest player to its highest.
	TeamGap, LatencyGap      float64
	MMRSpread, LatencySpread float64
	EvenPartiesPct           float64
	ShortPct, OpenSeats      float64
}

// Measured returns the visits that began after the warm-up.
func (r *Record) Measured() []Visit {
	return r.Visits[sort.Search(len(r.Visits), func(i int) bool { return r.Visits[i].Queued >= r.Scenario.WarmUp }):]
}

// measuredMatches returns those that formed after the warm-up.
func (r *Record) measuredMatches() []*domain.Match {
	warmingUp := func(m *domain.Match) bool { return m.MatchedAt.Sub(r.epoch) < r.Scenario.WarmUp }
	return slices.DeleteFunc(slices.Clone(r.Matches), warmingUp)
}

// Measures sums up the run.
func (r *Record) Measures() Measures { return measuresOf(r.Measured(), r.measuredMatches()) }

func measuresOf(visits []Visit, matches []*domain.Match) Measures {
	var tally replay.Tally
	latencyGaps := 0.0
	for _, m := range matches {
		tally.AddMatch(m)
		latencyGaps += latencyGap(m)
	}
	s := tally.Summary()
	service := ServiceOf(visits)
	if s.Matches == 0 {
		none := math.NaN()
		return Measures{service, 0, none, none, none, none, none, none, none}
	}
	return Measures{
		Service: service, Matches: s.Matches,
		TeamGap: s.TeamGap, LatencyGap: latencyGaps / float64(s.Matches),
		MMRSpread: s.MMRSpread, LatencySpread: s.LatencySpread,
		EvenPartiesPct: 100 - s.UnevenPartiesPct, ShortPct: s.ShortPct, OpenSeats: s.OpenSeats,
	}
}

func latencyGap(m *domain.Match) float64 {
	means := make([]float64, len(m.Teams))
	for t, seat := range m.Seats {
		means[t] += seat.LatencyMS / float64(len(m.Teams[t].Players))
	}
	return slices.Max(means) - slices.Min(means)
}
