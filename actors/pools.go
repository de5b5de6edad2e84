package actors

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"golang.org/x/sync/singleflight"
)

// Pools lists the pools that have a rating or that a rated queue uses, in the order of their names.
func (e *Engine) Pools(ctx context.Context) (pools []domain.Pool, err error) {
	defer e.settle(ctx, &err)
	stored, err := e.store.CountPools(ctx)
	if err != nil {
		return nil, err
	}
	rules := e.currentRules()
	byKey := map[string]domain.Pool{}
	for _, name := range ratedPools(rules) {
		byKey[store.PoolKey(name)] = domain.Pool{Name: name}
	}
	for _, pool := range stored {
		byKey[store.PoolKey(pool.Name)] = pool
	}
	pools = []domain.Pool{}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		pools = append(pools, describePool(rules, byKey[key].Name, byKey[key].Players))
	}
	return pools, nil
}

func describePool(rules domain.Rules, name string, players int) domain.Pool {
	queues, spelled := rater.QueuesIn(rules, name)
	return domain.Pool{Name: spelled, Players: players, Queues: append([]string{}, queues...)}
}

// ratedPools lists the pools that some rules rate in, in order.
func ratedPools(rules domain.Rules) (pools []string) {
	for _, q := range rules.Queues {
		if q.Rating != domain.RatingNone {
			pools = append(pools, rater.PoolsOf(q)...)
		}
	}
	slices.Sort(pools)
	return slices.Compact(pools)
}

// Pool returns a pool with its ladder, and what it has learned. The pool of a role shows its queue's learning.
func (e *Engine) Pool(ctx context.Context, name string) (pool domain.PoolDetail, err error) {
	defer e.settle(ctx, &err)
	name = strings.TrimSpace(name)
	record, err := e.existingPool(ctx, name)
	if err != nil {
		return pool, err
	}
	players, err := e.store.Count(ctx, store.Board{Pool: name})
	if err != nil {
		return pool, err
	}
	rules := e.poolRules()
	l := rater.LadderOf(rules, record)
	pool = domain.PoolDetail{
		Pool: describePool(rules, name, players), Model: l.Model,
		PlacementGames: l.PlacementGames, Tiers: slices.Clone(l.Tiers), DemotionMargin: l.DemotionMargin,
	}
	if len(pool.Queues) > 0 {
		learner, err := store.ReadPools(ctx, e.store, rules.Queues[pool.Queues[0]].RatingPool)
		if err != nil {
			return domain.PoolDetail{}, err
		}
		record = learner[0]
	}
	pool.Learning = record.Learned.Describe(l.Queue())
	if l.Model == "" {
		pool.Constants = nil
	}
	return pool, nil
}

// existingPool returns the record of a pool that a queue uses, or that has a rating or has learned anything.
func (e *Engine) existingPool(ctx context.Context, name string) (*store.Pool, error) {
	if domain.CheckID("pool", name) != nil {
		return nil, errNoSuch("pool", name)
	}
	records, err := store.ReadPools(ctx, e.store, name)
	if err != nil {
		return nil, err
	}
	queues, _ := rater.QueuesIn(e.currentRules(), name)
	if len(queues) > 0 || records[0].Learned.Games > 0 {
		return records[0], nil
	}
	rated, err := e.hasRatings(ctx, name)
	if err == nil && !rated {
		err = errNoSuch("pool", name)
	}
	return records[0], err
}

func (e *Engine) hasRatings(ctx context.Context, pool string) (bool, error) {
	first, err := e.store.Board(ctx, store.Board{Pool: pool, Limit: 1})
	return len(first) > 0, err
}

// InheritPool gives a pool the model and ladder of another, and what that has learned, as a new season does. It moves
// no rating, and changes no key that a queue gives the pool. It does nothing once the pool has learned from a match of
// its own, and so may be repeated.
func (e *Engine) InheritPool(ctx context.Context, pool, from string) (err error) {
	defer e.settle(ctx, &err)
	if err := cmp.Or(domain.CheckID("pool", pool), domain.CheckID("from", from)); err != nil {
		return err
	}
	pool, from = strings.TrimSpace(pool), strings.TrimSpace(from)
	if store.PoolKey(pool) == store.PoolKey(from) {
		return domain.ErrInvalid.Errorf("%q is the pool itself", from).In("from")
	}
	if _, err := e.existingPool(ctx, from); err != nil {
		return err
	}
	_, err = write(ctx, e, store.RatingActor, &rater.Inherit{Pool: pool, From: from})
	return err
}

// spellPool returns a pool's name as the first queue in it spells it, or as it is if there is none.
func (e *Engine) spellPool(pool string) string {
	_, spelled := rater.QueuesIn(e.currentRules(), pool)
	return spelled
}

// sortPool makes a pool's ladder and scores follow the rules, a page at a time. It goes on while the engine runs.
func (e *Engine) sortPool(pool string) <-chan singleflight.Result {
	return e.sorting.DoChan(store.PoolKey(pool), func() (any, error) {
		for {
			ctx, cancel := context.WithTimeout(e.life, 2*store.Patience)
			record, err := write(ctx, e, store.RatingActor, &rater.Sort{Pool: pool})
			cancel()
			if err != nil || !record.Unsorted {
				return nil, err
			}
		}
	})
}

// DeletePool deletes a pool that no queue uses, with its ratings and their history, and a match under way rates nobody
// in it. It may be repeated. If its context ends first, the deleting goes on for as long as the engine runs.
func (e *Engine) DeletePool(ctx context.Context, pool string) (err error) {
	defer e.settle(ctx, &err)
	if err := domain.CheckID("pool", pool); err != nil {
		return err
	}
	pool = strings.TrimSpace(pool)
	select {
	case done := <-e.deleting.DoChan(store.PoolKey(pool), func() (any, error) { return nil, e.deletePool(pool) }):
		return done.Err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (e *Engine) deletePool(pool string) error {
	for after := ""; ; {
		last, err := e.deletePage(pool, after)
		if err != nil || last == "" {
			return err
		}
		after = last
	}
}

// deletePage deletes the next ratings after a player, and returns the last one's. With none left it deletes the rest.
func (e *Engine) deletePage(pool, after string) (last string, err error) {
	ctx, cancel := context.WithTimeout(e.life, 2*store.Patience)
	defer cancel()
	rules := e.inForce.Load()
	if queues, name := rater.QueuesIn(rules.Rules, pool); len(queues) > 0 {
		const inUse = "pool %q is in use by %s; give that another rating_pool first"
		return "", domain.ErrWrongState.Errorf(inUse, name, strings.Join(queues, ", "))
	}
	deletion := rater.Delete{Pool: pool, Under: rules.version}
	if after == "" {
		if _, err := write(ctx, e, store.RatingActor, new(deletion)); err != nil {
			return "", err
		}
	}
	next := store.Board{Pool: pool, ByPlayer: true, Past: &store.Mark{Player: after}, Limit: 4 * MaxBulkRatings}
	page, err := e.store.Board(ctx, next)
	if err != nil {
		return "", err
	}
	if len(page) == 0 {
		deletion.Emptied = true
		_, err = write(ctx, e, store.RatingActor, &deletion)
		return "", err
	}
	drop := &rater.DropRatings{Pool: pool}
	for _, r := range page {
		drop.Players = append(drop.Players, r.Player)
	}
	_, err = write(ctx, e, store.RatingActor, drop)
	return page[len(page)-1].Player, err
}
