package rater

import (
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// PoolsOf lists the pools that a queue reads ratings from, as it spells them.
func PoolsOf(q *domain.Queue) []string {
	pools := []string{q.RatingPool}
	if q.RatingByRole {
		for _, role := range q.RoleNames() {
			pools = append(pools, store.RolePool(q.RatingPool, role))
		}
	}
	return pools
}

// QueuesIn names the queues that use a pool, and returns its name as the first of them spells it, or else as it is.
func QueuesIn(rules domain.Rules, pool string) (queues []string, spelled string) {
	for _, name := range slices.Backward(rules.Names()) {
		for _, own := range PoolsOf(rules.Queues[name]) {
			if strings.EqualFold(own, pool) {
				queues = append(queues, name)
				pool = own
			}
		}
	}
	slices.Reverse(queues)
	return queues, pool
}

// judge returns a queue that moves the ratings of a pool, the given one if it can, or nil.
func judge(rules domain.Rules, pool, queue string) *domain.Queue {
	if q := rules.Queues[queue]; q != nil && q.RatingPool == pool && q.Rating != domain.RatingNone {
		return q
	}
	queues, _ := QueuesIn(rules, pool)
	for _, name := range queues {
		if q := rules.Queues[name]; q.Rating != domain.RatingNone {
			return q
		}
	}
	return nil
}

// LadderOf returns a pool's ladder: that of the rules, or where no queue rates in it the last that it had.
func LadderOf(rules domain.Rules, p *store.Pool) ladder.Ladder {
	if q := judge(rules, p.Key, ""); q != nil {
		return ladder.Of(q)
	}
	return p.Ladder
}
