package sim

import (
	"context"

	"github.com/muster/muster/domain"
)

// ReplayExcerpt is [Replay] for tickets that were cut from traffic which went on. The last of them lack only the
// players who came later, and under any rules each would add a whole timeout to the waits.
func ReplayExcerpt(ctx context.Context, rules domain.Rules, arrivals []domain.Arrival) (*Record, error) {
	r, err := Replay(ctx, rules, arrivals)
	whole := r.again
	r.again = func(ctx context.Context, s Setup) (*Record, error) {
		other, err := whole(ctx, s)
		other.spareTheLast()
		return other, err
	}
	r.spareTheLast()
	return r, err
}

// spareTheLast counts those who timed out after the last arrival as a scenario would: still searching, with their
// wait so far. One who had waited unusually long by then counts as stalled.
func (r *Record) spareTheLast() {
	if r.Scenario.Duration.Seconds() <= matchedWaitS(r.Visits, 0.5) {
		return // it is a backlog, and has no flow of players to miss
	}
	for i := range r.Visits {
		v := &r.Visits[i]
		soFarS := max(0, (r.Scenario.Duration - v.Queued).Seconds())
		if v.State == domain.TicketTimedOut && v.WaitS > soFarS {
			v.State = domain.TicketSearching
			v.WaitS = soFarS
		}
	}
}
