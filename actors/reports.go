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
	key := store.KeyOf(strings.TrimSpace(q.Queue), strings.TrimSpace(q.Region))
	periods := []domain.Period{domain.ByHour, domain.ByDay, domain.ByRulesVersion}
	if err := cmp.Or(checkWord("by", q.By, periods), checkKey(key), checkSpan(q.Since, q.Until)); err != nil {
		return domain.Report{}, err
	}
	filter := sumsFilter(key, q.Since, q.Until, e.now())
	reporter := sums.NewReporter(cmp.Or(q.By, domain.ByHour))
	if err := e.store.Sums(ctx, filter, reporter.Add); err != nil {
		return domain.Report{}, err
	}
	report := reporter.Report()
	report.RulesChanges, err = e.rulesChanges(ctx, filter)
	return report, err
}

// endOfTime stands in for no Until, since another node's clock may be ahead of this one's.
var endOfTime = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// sumsFilter widens a span to whole hours, and holds it to those that are kept.
func sumsFilter(key store.Key, since, until, now time.Time) sums.Filter {
	f := sums.Filter{Queue: key.Queue, Region: key.Region, Since: sums.FirstKept(now), Until: endOfTime}
	if since.After(f.Since) {
		f.Since = sums.HourOf(since)
	}
	if !until.IsZero() {
		f.Until = sums.HourOf(until.Add(time.Hour - 1))
	}
	return f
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
