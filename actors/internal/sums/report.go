package sums

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/domain"
)

const day = 24 * time.Hour

// A Reporter gathers parts, in any order, into the rows of a report.
type Reporter struct {
	by   domain.Period
	rows map[int64]*row // by version, or by start in Unix seconds
}

type row struct {
	Sums
	start, end time.Time
	versions   []int // in order
}

// NewReporter returns one that has no part yet.
func NewReporter(by domain.Period) *Reporter { return &Reporter{by, map[int64]*row{}} }

// Add counts a part in the row of its period.
func (r *Reporter) Add(p Part) {
	start, end := p.Hour, p.Hour.Add(time.Hour)
	if r.by == domain.ByDay {
		start = p.Hour.Truncate(day)
		end = start.Add(day)
	}
	key := start.Unix()
	if r.by == domain.ByRulesVersion {
		key = int64(p.RulesVersion)
	}
	into := r.rows[key]
	if into == nil {
		into = new(row)
		r.rows[key] = into
	}
	into.Add(p.Sums)
	into.cover(start, end, p.RulesVersion)
}

// cover widens a row to a time and a version.
func (r *row) cover(start, end time.Time, version int) {
	if r.start.IsZero() || start.Before(r.start) {
		r.start = start
	}
	if end.After(r.end) {
		r.end = end
	}
	if i, found := slices.BinarySearch(r.versions, version); !found {
		r.versions = slices.Insert(r.versions, i, version)
	}
}

// Report returns all of one but the changes of the rules.
func (r *Reporter) Report() domain.Report {
	report := domain.Report{By: r.by, Rows: make([]domain.ReportRow, 0, len(r.rows))}
	var total row
	for _, key := range slices.Sorted(maps.Keys(r.rows)) {
		period := r.rows[key]
		if period.Sums == (Sums{}) { // all that it had was taken back
			continue
		}
		described := period.describe()
		if r.by == domain.ByRulesVersion {
			described.RulesVersion = int(key)
		}
		report.Rows = append(report.Rows, described)
		total.Add(period.Pack())
		for _, version := range period.versions {
			total.cover(period.start, period.end, version)
		}
	}
	report.Total = total.describe()
	report.Calibration = total.calibration()
	return report
}

func (r *row) describe() domain.ReportRow {
	s := &r.Sums
	described := domain.ReportRow{
		Start: r.start, End: r.end, RulesVersions: append([]int{}, r.versions...),
		Tickets: int(s[Tickets]), Cancelled: int(s[Cancelled]), TimedOut: int(s[TimedOut]),
		Matches: int(s[Found] + s[Given]), Given: int(s[Given]), Aborted: int(s[Aborted]),

		Players:         int(s[Players]),
		WaitMeanS:       ratio(s[WaitMilli], 1000*s[Players]),
		PrimaryPct:      ratio(100*s[Primary], s[Players]),
		AutofillPct:     ratio(100*s[Autofill], s[Players]),
		MMRSpread:       ratio(s[MMRSpreadMilli], 1000*s[Found]),
		LatencySpreadMS: ratio(s[LatencySpreadMilli], 1000*s[Found]),
		TeamGap:         ratio(s[TeamGapMilli], 1000*s[Contests]),
		Favourites:      s.favourites(0, chanceBins),
	}
	if s[Players] > 0 {
		described.WaitP50S = rounded(s.waitQuantile(0.5))
		described.WaitP90S = rounded(s.waitQuantile(0.9))
		described.WaitP99S = rounded(s.waitQuantile(0.99))
	}
	return described
}

// favourites sums up the bins from one and before another.
func (s *Sums) favourites(from, to int) domain.Favourites {
	var n, expected, won int64
	for i := from; i < to; i++ {
		bin := s.chanceBin(i)
		n += bin[results]
		expected += bin[expectedMilli]
		won += bin[wonMilli]
	}
	return domain.Favourites{
		Results: int(n), FavouriteWonPct: ratio(100*won, 1000*n), FavouriteExpectedPct: ratio(100*expected, 1000*n),
	}
}

func (s *Sums) calibration() []domain.Favourites {
	bins := []domain.Favourites{}
	for i := range chanceBins {
		if bin := s.favourites(i, i+1); bin.Results > 0 {
			bins = append(bins, bin)
		}
	}
	return bins
}

// ratio is nil if there is nothing to divide by.
func ratio(sum, over int64) *float64 {
	if over <= 0 {
		return nil
	}
	return rounded(float64(sum) / float64(over))
}

func rounded(x float64) *float64 { return new(math.Round(1000*x) / 1000) }
