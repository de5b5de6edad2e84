package store

import (
	"context"
	"strings"

	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// PoolKey is a pool's name, however it is spelled.
func PoolKey(pool string) string { return strings.ToLower(pool) }

// RolePool names the pool of one role, in a queue that rates by role.
func RolePool(pool, role string) string { return pool + ":" + role }

// A Pool is all that is kept of one but its ratings. Only the rating actor writes it.
type Pool struct {
	Key string `json:"key"`
	// Revision counts its changes.
	Revision int `json:"revision"`
	// Ladder is that of the last queue to use it.
	Ladder ladder.Ladder `json:"ladder"`
	// Unsorted means that the scores of the players after SortedTo may be those of an earlier ladder.
	Unsorted bool   `json:"unsorted,omitempty"`
	SortedTo string `json:"sorted_to,omitempty"`
	// Learned is shared by the pools of its roles, which learn nothing themselves.
	Learned rating.Learned `json:"learned,omitzero"`
	// Played is set once a match of its own has taught it.
	Played bool `json:"played,omitempty"`
	// DeletedUnder is the version of the rules under which it was last deleted, if it ever was.
	DeletedUnder *int `json:"deleted_under,omitempty"`
}

// SortedBy reports whether all of its ratings have the scores that a ladder gives them.
func (p *Pool) SortedBy(l ladder.Ladder) bool {
	empty := p.Revision == 0 // or else it would be unsorted
	return !p.Unsorted && (empty || p.Ladder.Sigma == l.Sigma)
}

// ReadPools is [Store.Pools] by names in any spelling, and makes up a record where there is none.
// Ratings without one are from a release whose default was Elo, and whose scores may be of any model.
func ReadPools(ctx context.Context, from Store, names ...string) ([]*Pool, error) {
	keys := make([]string, len(names))
	for i, name := range names {
		keys[i] = PoolKey(name)
	}
	pools, err := from.Pools(ctx, keys...)
	if err != nil {
		return nil, err
	}
	for i, key := range keys {
		if pools[i] != nil {
			continue
		}
		first, err := from.Board(ctx, Board{Pool: key, Limit: 1})
		if err != nil {
			return nil, err
		}
		pools[i] = &Pool{Key: key, Ladder: ladder.Unused()}
		if len(first) > 0 {
			pools[i].Ladder.Model = domain.RatingElo
			pools[i].Unsorted = true
		}
	}
	return pools, nil
}
