package actors

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// SettleModels returns a copy of some rules in which every queue names the rating model that it would have if this
// engine were given them. One that asks for none takes its pool's, so that no pool changes its model unasked.
func (e *Engine) SettleModels(ctx context.Context, rules domain.Rules) (_ domain.Rules, err error) {
	defer e.settle(ctx, &err)
	if err := rules.Check(); err != nil {
		return domain.Rules{}, err
	}
	stored, err := e.store.Rules(ctx, 0)
	if err != nil {
		return domain.Rules{}, err
	}
	return e.withModels(ctx, rules, stored)
}

// withModels is [Engine.SettleModels] for sound rules, given the stored ones or nil.
func (e *Engine) withModels(ctx context.Context, rules domain.Rules, stored *store.Rules) (domain.Rules, error) {
	pools, err := store.ReadPools(ctx, e.store, slices.Collect(maps.Keys(rules.Models()))...)
	if err != nil {
		return domain.Rules{}, err
	}
	models := map[string]domain.RatingModel{}
	for _, pool := range pools {
		models[pool.Key] = pool.Ladder.Model
	}
	// A pool's record may lag behind the rules, or be lacking. Rules that cannot be read say nothing.
	if stored != nil {
		before, _ := domain.ParseRules(stored.Text)
		maps.Copy(models, before.Models())
	}
	if e.inForce.Load().version == 0 {
		maps.Copy(models, e.poolRules().Models())
	}
	return rules.WithModels(models), nil
}

// poolRules are the rules that pools follow. The built-in ones that an idle engine falls back on bind no pool.
func (e *Engine) poolRules() domain.Rules {
	d := e.inForce.Load()
	if d.standIn {
		return domain.Rules{}
	}
	return d.Rules
}

// tendPools has each pool with ratings follow the rules in force.
// It names those that no queue uses, since a misspelt rating_pool starts everyone afresh without a word.
func (e *Engine) tendPools(ctx context.Context) {
	pools, _ := e.store.CountPools(ctx) // a store that fails has its own warnings
	for _, pool := range pools {
		e.warnIfIdle(pool.Name)
		records, err := store.ReadPools(ctx, e.store, pool.Name)
		if err != nil {
			return
		}
		record := records[0]
		if record.Unsorted || !reflect.DeepEqual(record.Ladder, rater.LadderOf(e.poolRules(), record)) {
			e.workers.Go(func() { <-e.sortPool(pool.Name) }) // after a failure, the next to read its board asks again
		}
	}
}

// warnIfIdle warns once of each pool under each version of the rules.
func (e *Engine) warnIfIdle(pool string) {
	rules := e.inForce.Load()
	if queues, _ := rater.QueuesIn(rules.Rules, pool); len(queues) > 0 || e.options.idle {
		return
	}
	if _, told := rules.idlePools.LoadOrStore(store.PoolKey(pool), true); !told {
		const advice = "name it in a queue's rating_pool, or delete it"
		e.options.Logger.Warn("no queue uses this pool of ratings; "+advice, "pool", pool)
	}
}

// poolWarnings tells of rules that take up a pool without ratings, and leave one that has some.
func (e *Engine) poolWarnings(ctx context.Context, next domain.Rules) ([]string, error) {
	was := e.currentRules()
	fresh, err := e.poolsOnlyIn(ctx, next, was, false)
	if err != nil || len(fresh) == 0 {
		return nil, err
	}
	left, err := e.poolsOnlyIn(ctx, was, next, true)
	if err != nil || len(left) == 0 {
		return nil, err
	}
	const warning = "rating_pool: %s is new and has no ratings, while %s has some and falls out of use; " +
		"players start afresh, unless `muster ratings reset` brings theirs along"
	return []string{fmt.Sprintf(warning, strings.Join(fresh, " and "), strings.Join(left, " and "))}, nil
}

// poolsOnlyIn quotes the pools that some rules rate in and others do not: those with ratings, or those without.
func (e *Engine) poolsOnlyIn(ctx context.Context, rules, others domain.Rules, rated bool) (quoted []string, err error) {
	elsewhere := ratedPools(others)
	for _, pool := range ratedPools(rules) {
		if slices.ContainsFunc(elsewhere, func(other string) bool { return strings.EqualFold(other, pool) }) {
			continue
		}
		has, err := e.hasRatings(ctx, pool)
		if err != nil {
			return nil, err
		}
		if has == rated {
			quoted = append(quoted, fmt.Sprintf("%q", pool))
		}
	}
	return quoted, nil
}
