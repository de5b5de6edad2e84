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

// SetRatings replaces ratings, of different players.
type SetRatings struct {
	call.Returns[call.Done]
	Sets []Set `json:"sets"`
}

// A Set is one rating to replace.
type Set struct {
	Player string        `json:"player"`
	Pool   string        `json:"pool"`
	Rating domain.Rating `json:"rating"`
	// KeepGames leaves the stored count of games in place of the rating's.
	KeepGames bool `json:"keep_games,omitempty"`
}

// Erase forgets all of a player but their claim on a ticket that they have queued since.
type Erase struct {
	call.Returns[call.Done]
	Player string `json:"player"`
}

func init() {
	call.Register[*SetRatings]("set_ratings")
	call.Register[*Erase]("erase")
}

func (m *SetRatings) serve(ctx context.Context, r *rater, batch *store.Batch) (call.Reply, error) {
	return call.Done{}, r.set(ctx, batch, m.Sets)
}

func (m *Erase) serve(ctx context.Context, r *rater, batch *store.Batch) (call.Reply, error) {
	return call.Done{}, r.erase(ctx, batch, m.Player)
}

func (r *rater) set(ctx context.Context, batch *store.Batch, sets []Set) error {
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
