package actors

import (
	"context"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// MaxBalancing is how many lobbies one engine balances at once. It refuses the next with [domain.ErrOverloaded].
const MaxBalancing = 8

// Balance returns a lobby's best splits by a queue's rules, the best first, and stores nothing. Everyone plays, and
// parties stay together. A player with no MMR has their stored rating. It runs in its caller's goroutine.
func (e *Engine) Balance(ctx context.Context, queue string, lobby domain.Lobby) (splits []domain.Split, err error) {
	defer e.settle(ctx, &err)
	defer e.balancing.Add(-1)
	if e.balancing.Add(1) > MaxBalancing {
		return nil, domain.ErrOverloaded.Errorf("the limit of %d lobbies being balanced at once is reached", MaxBalancing)
	}
	rules := e.poolRules()
	name, q, err := rules.Queue(queue)
	if err != nil {
		return nil, errNoSuch("queue", queue)
	}
	balancing := region.Balancing{Rules: rules, Queue: name, Learned: e.store.learned.of(q.RatingPool), Lobby: lobby}
	return balancing.Splits(ctx, e.store)
}

// CreateMatch makes a match of given teams, such as those of [domain.Split.Given], and returns once it is stored.
// It has no tickets and no ready check, and is otherwise like any other. The same id and body again return
// the same match, with created false.
func (e *Engine) CreateMatch(ctx context.Context, r domain.MatchRequest) (_ domain.Match, created bool, err error) {
	defer e.settle(ctx, &err)
	unnamed := r.ID == ""
	if unnamed {
		r.ID = newID('m')
	}
	r, _, err = e.currentRules().NormaliseMatch(r)
	if err != nil {
		return domain.Match{}, false, err
	}
	reply, err := write(ctx, e, store.KeyOf(r.Queue, r.Region), &region.Give{Request: r})
	if err != nil {
		return domain.Match{}, false, err
	}
	return reply.Match.Clone(), reply.New || unnamed, nil // an unnamed one is new, even if a cluster had to ask twice
}
