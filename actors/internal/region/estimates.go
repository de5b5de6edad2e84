package region

import (
	"slices"
	"sync"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/estimate"
)

// estimates lets readers use the region's estimator while the region feeds it.
type estimates struct {
	mu        sync.RWMutex
	estimator *estimate.Estimator // nil until the region has loaded
	rules     *domain.Queue
	roles     []string
}

// restart keeps what was learned, unless the rules give it another meaning.
func (e *estimates) restart(q *domain.Queue) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.estimator == nil || q.Tick != e.rules.Tick || q.Timeout != e.rules.Timeout || !slices.Equal(q.Roles, e.rules.Roles) {
		e.estimator = estimate.New(q)
	}
	e.estimator.Forget()
	e.rules, e.roles = q, q.RoleNames()
}

func (e *estimates) profile(t *domain.Ticket) estimate.Profile {
	mmr, latency := t.Means()
	return estimate.Profile{
		MMR: mmr, LatencyMS: latency, Players: len(t.Players),
		Role: slices.Index(e.roles, t.Players[0].PrimaryRole), SecondaryRole: slices.Index(e.roles, t.Players[0].SecondaryRole),
	}
}

func (e *estimates) follow(t *domain.Ticket, now time.Time) *estimate.Wait {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.estimator.Follow(e.profile(t), t.QueuedAt.UnixNano(), now.UnixNano())
}

func (e *estimates) end(w *estimate.Wait, matched bool, now time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.estimator.End(w, matched, now.UnixNano())
}

func (e *estimates) atQueueing(t *domain.Ticket) *domain.Estimate {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.estimator.Estimate(e.profile(t), 0)
}

func (e *estimates) byRole(q *Estimate) []domain.RoleEstimate {
	e.mu.RLock()
	defer e.mu.RUnlock()
	all := make([]domain.RoleEstimate, len(q.Roles))
	for i, role := range q.Roles {
		if all[i].Role = role; e.estimator != nil {
			p := estimate.Profile{
				MMR: q.MMR, LatencyMS: q.LatencyMS, Players: q.PartySize,
				Role: slices.Index(e.roles, role), SecondaryRole: slices.Index(e.roles, q.SecondaryRole),
			}
			all[i].Estimate = e.estimator.Estimate(p, int64(q.Waited))
		}
	}
	return all
}
