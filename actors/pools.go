package actors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// MaxBulkRatings is the most ratings that one call of [Engine.SetRatings] takes.
const MaxBulkRatings = 1000

// Pools lists the pools that have a rating or that a rated queue uses, in the order of their names.
func (e *Engine) Pools(ctx context.Context) (pools []domain.Pool, err error) {
	defer e.settle(ctx, &err)
	stored, err := e.store.Pools(ctx)
	if err != nil {
		return nil, err
	}
	rules, byKey := e.currentRules(), map[string]domain.Pool{}
	for _, q := range rules.Queues {
		for _, name := range rater.PoolsOf(q) {
			if q.Rating != domain.RatingNone {
				byKey[store.PoolKey(name)] = domain.Pool{Name: name}
			}
		}
	}
	for _, pool := range stored {
		byKey[store.PoolKey(pool.Name)] = pool
	}
	pools = []domain.Pool{}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		queues, name := rater.QueuesIn(rules, byKey[key].Name)
		pools = append(pools, domain.Pool{Name: name, Players: byKey[key].Players, Queues: append([]string{}, queues...)})
	}
	return pools, nil
}

// spellPool returns a pool's name as the first queue in it spells it, or as it is if there is none.
func (e *Engine) spellPool(pool string) string {
	_, spelled := rater.QueuesIn(e.currentRules(), pool)
	return spelled
}

// warnOfIdlePools names the pools that no queue uses, since a misspelt rating_pool starts everyone afresh without a word.
func (e *Engine) warnOfIdlePools(ctx context.Context) {
	pools, _ := e.store.Pools(ctx) // a store that fails has its own warnings
	for _, pool := range pools {
		e.warnIfIdle(pool.Name)
	}
}

// warnIfIdle warns once of each pool under each version of the rules.
func (e *Engine) warnIfIdle(pool string) {
	rules := e.inForce.Load()
	if queues, _ := rater.QueuesIn(rules.Rules, pool); len(queues) == 0 && !e.options.idle {
		if _, told := rules.idlePools.LoadOrStore(store.PoolKey(pool), true); !told {
			e.options.Logger.Warn("no queue uses this pool of ratings; name it in a queue's rating_pool, or delete it", "pool", pool)
		}
	}
}

// SetRating sets a player's rating in a pool. With Games at 0 their count of games stays as it is.
func (e *Engine) SetRating(ctx context.Context, player, pool string, rating domain.Rating) (err error) {
	defer e.settle(ctx, &err)
	if err := cmp.Or(domain.CheckID("pool", pool), checkRating("player", player, rating)); err != nil {
		return err
	}
	return e.setRatings(ctx, pool, []domain.PlayerRating{{ID: player, Rating: rating}})
}

// SetRatings is [Engine.SetRating] for up to [MaxBulkRatings] players. It sets all or none, ignores their ranks, and may be repeated.
func (e *Engine) SetRatings(ctx context.Context, pool string, ratings []domain.PlayerRating) (err error) {
	defer e.settle(ctx, &err)
	if err := domain.CheckID("pool", pool); err != nil {
		return err
	} else if len(ratings) > MaxBulkRatings {
		return domain.ErrInvalid.Errorf("has %d; the limit is %d a request", len(ratings), MaxBulkRatings).In("ratings")
	}
	seen := make(map[string]bool, len(ratings))
	for i, r := range ratings {
		err := checkRating("id", r.ID, r.Rating)
		if seen[r.ID] {
			err = domain.ErrInvalid.Errorf("%q is given twice", r.ID).In("id")
		}
		if wrong, ok := errors.AsType[*domain.Error](err); ok {
			return wrong.In(fmt.Sprintf("ratings[%d]", i))
		}
		seen[r.ID] = true
	}
	return e.setRatings(ctx, pool, slices.Clone(ratings))
}

// LoadRatings is [Engine.SetRating] for many players, in a store that no engine is using. It checks
// them all before it stores any, is safe to repeat, and leaves the store's live tickets as they are.
func LoadRatings(ctx context.Context, store *Store, pool string, byPlayer map[string]domain.Rating) (err error) {
	ratings := make([]domain.PlayerRating, 0, len(byPlayer))
	for _, player := range slices.Sorted(maps.Keys(byPlayer)) {
		ratings, err = append(ratings, domain.PlayerRating{ID: player, Rating: byPlayer[player]}), cmp.Or(err, checkRating("player", player, byPlayer[player]))
	}
	if err := cmp.Or(domain.CheckID("pool", pool), err); err != nil {
		return err
	}
	e, err := StartIdle(ctx, store)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(ratings, 8*MaxBulkRatings) {
		if err = e.setRatings(ctx, pool, some); err != nil {
			break
		}
	}
	e.settle(ctx, &err)
	return errors.Join(err, e.Close())
}

// StartIdle runs an engine for work on the ratings of a store that no other is using.
// It follows the stored rules, and leaves the store's tickets and matches as they are.
func StartIdle(ctx context.Context, store *Store) (*Engine, error) {
	return start(ctx, Options{Store: store, idle: true}, nil)
}

func checkRating(field, player string, r domain.Rating) error {
	switch err := domain.CheckID(field, player); {
	case err != nil:
		return err
	case !(r.MMR >= 0 && r.MMR <= domain.MaxMMR):
		return domain.ErrInvalid.Errorf("%v is not from 0 to %d", r.MMR, domain.MaxMMR).In("mmr")
	case !(r.Uncertainty >= 0 && r.Uncertainty <= domain.MaxMMR):
		return domain.ErrInvalid.Errorf("%v is not from 0 to %d", r.Uncertainty, domain.MaxMMR).In("uncertainty")
	case r.Games < 0:
		return domain.ErrInvalid.Errorf("%d is negative", r.Games).In("games")
	}
	return nil
}

func (e *Engine) setRatings(ctx context.Context, pool string, ratings []domain.PlayerRating) error {
	pool = strings.TrimSpace(pool)
	_, err := write(ctx, e, store.RatingActor, &rater.SetRatings{Pool: pool, Ratings: ratings})
	if err == nil && len(ratings) > 0 {
		e.warnIfIdle(pool)
	}
	return err
}

// DeletePool deletes the ratings of a pool that no queue uses, with their history. It may be
// repeated. If its context ends first, the deleting goes on for as long as the engine runs.
func (e *Engine) DeletePool(ctx context.Context, pool string) (err error) {
	defer e.settle(ctx, &err)
	if err := domain.CheckID("pool", pool); err != nil {
		return err
	} else if err := e.checkUnused(pool); err != nil {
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

func (e *Engine) checkUnused(pool string) error {
	if queues, name := rater.QueuesIn(e.currentRules(), strings.TrimSpace(pool)); len(queues) > 0 {
		return domain.ErrWrongState.Errorf("pool %q is in use by %s; give that another rating_pool first", name, strings.Join(queues, ", "))
	}
	return nil
}

// deletePool also looks at every player, since one who has no rating in the pool yet may have a start there.
func (e *Engine) deletePool(pool string) error {
	rated := func(ctx context.Context, after string) (ids []string, last string, err error) {
		page, err := e.store.Board(ctx, store.Board{Pool: pool, ByPlayer: true, Past: store.Rating{Player: after}, Limit: 4 * MaxBulkRatings})
		for _, r := range page {
			ids, last = append(ids, r.Player), r.Player
		}
		return ids, last, err
	}
	started := func(ctx context.Context, after string) (ids []string, last string, err error) {
		page, err := e.store.ListPlayers(ctx, after, 4*MaxBulkRatings)
		for _, p := range page {
			if _, has := store.RatingOf(p, nil, pool); has {
				ids = append(ids, p.ID)
			}
			last = p.ID
		}
		return ids, last, err
	}
	for _, next := range []func(context.Context, string) ([]string, string, error){rated, started} {
		for after, more := "", true; more; more = after != "" {
			ctx, cancel := context.WithTimeout(e.life, 2*store.Patience)
			ids, last, err := next(ctx, after)
			if after, err = last, cmp.Or(err, e.checkUnused(pool)); err == nil && len(ids) > 0 {
				_, err = write(ctx, e, store.RatingActor, &rater.DropRatings{Pool: pool, Players: ids})
			}
			if cancel(); err != nil {
				return err
			}
		}
	}
	return nil
}
