package actors

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/view"
	"github.com/muster/muster/domain"
)

// Explain says why a ticket is still searching. For one that is not, it refuses with [domain.ErrWrongState].
func (e *Engine) Explain(ctx context.Context, id string) (why domain.Explanation, err error) {
	defer e.settle(ctx, &err)
	return e.explain(ctx, id, func(_ string, why domain.Explanation) domain.Explanation { return why })
}

// ExplainToPlayer is [Engine.Explain] as one of the ticket's players may see it, which is what their token
// gets over HTTP: a reason and a summary, which tell nothing of other players, of MMR or of hidden tags.
func (e *Engine) ExplainToPlayer(ctx context.Context, id string) (why domain.Explanation, err error) {
	defer e.settle(ctx, &err)
	return e.explain(ctx, id, func(queue string, why domain.Explanation) domain.Explanation {
		_, q, _ := e.currentRules().Queue(queue) // a queue that has gone is nil, and shows nothing
		return view.Explanation(why, q)
	})
}

// explain gives what some audience is shown of each queue's answer.
func (e *Engine) explain(
	ctx context.Context, id string, show func(queue string, why domain.Explanation) domain.Explanation,
) (domain.Explanation, error) {
	for range maxMisses {
		t, err := e.stored(ctx, id)
		if err != nil {
			return domain.Explanation{}, err
		}
		if t.State != domain.TicketSearching {
			return domain.Explanation{}, domain.ErrWrongState.Errorf("ticket %q is %s, not searching", id, t.State)
		}
		each, err := e.explainInEach(ctx, t)
		if errors.Is(err, region.ErrMissed) {
			e.recheckInQueues(ctx, &t.Ticket)
			continue
		} else if err != nil {
			return domain.Explanation{}, err
		}
		if len(t.Queues) == 0 {
			return show(t.Queue, each[0]), nil
		}
		for i, queue := range t.Queues {
			each[i] = show(queue, each[i])
			each[i].Queue = queue
		}
		nearest := slices.MinFunc(each, compareNearness)
		nearest.Queues = each
		return nearest, nil
	}
	return domain.Explanation{}, errMissed(id)
}

func (e *Engine) explainInEach(ctx context.Context, t *store.Ticket) ([]domain.Explanation, error) {
	queues := t.QueueNames()
	each := make([]domain.Explanation, len(queues))
	failures := make([]error, len(queues))
	inParallel(len(queues), func(i int) {
		why, err := ask(ctx, e, store.KeyOf(queues[i], t.Region), &region.Explain{Ticket: t.ID})
		failures[i] = err
		if err == nil {
			each[i] = *why
		}
	})
	return each, cmp.Or(failures...)
}

// compareNearness puts first the queues that have the players for a match, and lack only a fair one.
func compareNearness(a, b domain.Explanation) int {
	distance := func(why domain.Explanation) int {
		if why.Reason == domain.ReasonNoFairMatch {
			return 0
		}
		return 1
	}
	return cmp.Compare(distance(a), distance(b))
}
