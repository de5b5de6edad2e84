package actors

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/domain"
)

// Report adds up the hourly sums of the last 90 days, or of a part of them. It counts all that has been committed.
// In virtual time only an engine that was given a Store keeps sums.
func (e *Engine) Report(ctx context.Context, q domain.ReportQuery) (_ domain.Report, err error) {
	defer e.settle(ctx, &err)
	if e.options.unsummed {
		return domain.Report{}, domain.ErrInvalid.Errorf("in virtual time, only an engine with a Store keeps hourly sums")
	}
	by := cmp.Or(q.By, domain.ByHour)
	if !slices.Contains([]domain.Period{domain.ByHour, domain.ByDay, domain.ByRulesVersion}, by) {
		return domain.Report{}, domain.ErrInvalid.Errorf("%.40q is not one of hour, day, rules_version", by).In("by")
	}
	filter, err := sumsFilter(q, e.now())
	if err != nil {
		return domain.Report{}, err
	}
	reporter := sums.NewReporter(by)
	if err := e.store.Sums(ctx, filter, reporter.Add); err != nil {
		return domain.Report{}, err
	}
	report := reporter.Report()
	report.RulesChanges, err = e.rulesChanges(ctx, filter)
	return report, err
}

// endOfTime stands in for no Until, since another node's clock may be ahead of this one's.
var endOfTime = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// sumsFilter widens a query to whole hours, and holds it to those that are kept.
func sumsFilter(q domain.ReportQuery, now time.Time) (sums.Filter, error) {
	key := store.KeyOf(strings.TrimSpace(q.Queue), strings.TrimSpace(q.Region))
	f := sums.Filter{Queue: key.Queue, Region: key.Region, Since: sums.FirstKept(now), Until: endOfTime}
	for _, field := range [][2]string{{"queue", f.Queue}, {"region", f.Region}} {
		if err := domain.CheckID(field[0], field[1]); field[1] != "" && err != nil {
			return f, err
		}
	}
	if q.Since.After(f.Since) {
		f.Since = sums.HourOf(q.Since)
	}
	if q.Until.IsZero() {
		return f, nil
	}
	if q.Until.Before(q.Since) {
		return f, domain.ErrInvalid.Errorf("%s is before since", q.Until.Format(time.RFC3339)).In("until")
	}
	f.Until = sums.HourOf(q.Until.Add(time.Hour - 1))
	return f, nil
}

func (e *Engine) rulesChanges(ctx context.Context, f sums.Filter) ([]domain.RulesVersion, error) {
	versions, err := e.store.RulesVersions(ctx)
	changes := []domain.RulesVersion{}
	for _, v := range slices.Backward(versions) {
		if v.Version > 1 && f.Covers(v.At) {
			changes = append(changes, v)
		}
	}
	return changes, err
}
