package sim

import (
	"context"
	"slices"

	"github.com/muster/muster/domain"
)

// Queues returns the rules of each queue that is played.
func (s Setup) Queues() []*domain.Queue { return s.Scenario.QueuesIn(s.Rules) }

// SeveralTicked reports whether a ticket of the run searched more than one queue.
func (r *Record) SeveralTicked() bool {
	return slices.ContainsFunc(r.Visits, func(v Visit) bool { return len(v.Queues) > 1 })
}

// WithoutSeveral runs the same players again, with each ticket in its first choice alone. Their
// visits still list all that they would have ticked. It returns nil if nobody ticked several in this run.
func (r *Record) WithoutSeveral(ctx context.Context) (*Record, error) {
	if !r.SeveralTicked() {
		return nil, nil
	}
	return r.without(ctx, waiver{several: true})
}

// Of returns the record with only the visits that searched a queue, and that queue's matches.
// What runs its players again does the same.
func (r *Record) Of(queue string) *Record {
	if len(r.Scenario.Queues) < 2 {
		return r
	}
	own := *r
	own.Visits = Where(r.Visits, func(v Visit) bool { return slices.Contains(v.Queues, queue) })
	own.Matches = slices.DeleteFunc(slices.Clone(r.Matches), func(m *domain.Match) bool { return m.Queue != queue })
	own.again = func(ctx context.Context, s Setup) (*Record, error) {
		whole, err := r.again(ctx, s)
		return whole.Of(queue), err
	}
	return &own
}

// Linked parts some normalised tickets' queues into the groups that must be played together,
// since a ticket searches several of them. Groups and names are in order.
func Linked(arrivals []domain.Arrival) (groups [][]string) {
	for i := range arrivals {
		ticked := arrivals[i].QueueNames()
		holdsAll := func(group []string) bool {
			return !slices.ContainsFunc(ticked, func(name string) bool { return !slices.Contains(group, name) })
		}
		if slices.ContainsFunc(groups, holdsAll) {
			continue
		}
		merged := slices.Clone(ticked)
		var apart [][]string
		for _, group := range groups {
			if slices.ContainsFunc(group, func(name string) bool { return slices.Contains(ticked, name) }) {
				merged = append(merged, group...)
			} else {
				apart = append(apart, group)
			}
		}
		slices.Sort(merged)
		groups = append(apart, slices.Compact(merged))
	}
	slices.SortFunc(groups, slices.Compare)
	return groups
}
