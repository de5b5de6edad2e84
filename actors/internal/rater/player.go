package rater

import (
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// recentChanges is how many of a player's rating changes are kept.
const recentChanges = 20

// with returns a player's ratings after a change. The stored record may be nil.
func with(stored *store.Ratings, rating domain.Rating, change domain.RatingChange) *store.Ratings {
	next := &store.Ratings{Player: change.Player, Pools: map[string]domain.Rating{}, Recent: []domain.RatingChange{change}}
	if stored != nil {
		maps.Copy(next.Pools, stored.Pools)
		maps.DeleteFunc(next.Pools, func(pool string, _ domain.Rating) bool { return strings.EqualFold(pool, change.Pool) })
		next.Recent = append(next.Recent, stored.Recent[:min(len(stored.Recent), recentChanges-1)]...)
	}
	next.Pools[change.Pool] = rating
	return next
}

// read returns both records of each player.
func (r *rater) read(ctx context.Context, ids []string) (players []*store.Player, records []*store.Ratings, err error) {
	if players, err = r.Store.Players(ctx, ids...); err == nil {
		records, err = r.Store.Ratings(ctx, ids...)
	}
	return players, records, err
}

// set replaces ratings, of different players.
func (r *rater) set(ctx context.Context, batch *store.Batch, sets []call.Set) error {
	ids := make([]string, len(sets))
	for i, s := range sets {
		ids[i] = s.Player
	}
	players, records, err := r.read(ctx, ids)
	if err != nil {
		return err
	}
	for i, s := range sets {
		before, known := store.RatingOf(players[i], records[i], s.Pool)
		if s.KeepGames {
			s.Rating.Games = before.Games
		}
		change := domain.RatingChange{Player: s.Player, Pool: s.Pool, At: batch.At, Before: before.MMR, After: s.Rating.MMR}
		if !known {
			change.Before = change.After
		}
		if !known || before != s.Rating {
			batch.Ratings = append(batch.Ratings, with(records[i], s.Rating, change))
		}
	}
	return r.Store.Commit(ctx, batch)
}

// erase forgets all of a player but their claim on a ticket that they have queued since.
func (r *rater) erase(ctx context.Context, batch *store.Batch, id string) error {
	batch.Ratings = []*store.Ratings{{Player: id}}
	for {
		stored, err := r.Store.Players(ctx, id)
		if err != nil {
			return err
		}
		p := store.Revise(stored[0], id, batch.At)
		batch.Players = []*store.Player{{ID: id, Version: p.Version, Replaces: p.Replaces, Since: batch.At, Ticket: p.Ticket}}
		if err := r.Store.Commit(ctx, batch); !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}
