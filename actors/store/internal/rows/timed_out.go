package rows

import (
	"context"
	"fmt"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// markTimedOut2 finds the matches that format 2 had voided for want of a result. It
// did not say which they were, so they are those that ended void after the default wait.
func markTimedOut2(ctx context.Context, q Querier) error {
	overdue := fmt.Sprintf("ready_at > 0 AND ended_at - ready_at >= %d", (24 * time.Hour).Microseconds())
	return eachPage(ctx, q, matches, overdue, func(page []*store.Match) error {
		var b store.Batch
		for _, was := range page {
			if was.Result == nil || was.Result.Outcome != domain.OutcomeVoid {
				continue
			}
			next := *was
			next.TimedOut = true
			change := next.After(was)
			change.Quiet = true
			b.Changes = append(b.Changes, change)
		}
		return write(ctx, q, &b)
	})
}
