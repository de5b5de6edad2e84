package actors

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// MaxBulkRatings is the most ratings that one call of [Engine.SetRatings] takes.
const MaxBulkRatings = 1000

// SetRating sets a player's rating in a pool, and no correction of an earlier game then moves it. With Games or
// Uncertainty at 0, that stays as it is. [domain.Rating.SetsPlaced] says whether they have placement games to play.
func (e *Engine) SetRating(ctx context.Context, player, pool string, rating domain.Rating) (err error) {
	defer e.settle(ctx, &err)
	if err := cmp.Or(domain.CheckID("pool", pool), checkRating("player", player, rating)); err != nil {
		return err
	}
	return e.setRatings(ctx, pool, []domain.PlayerRating{{ID: player, Rating: rating}})
}

// SetRatings is [Engine.SetRating] for up to [MaxBulkRatings] players.
// It sets all or none, ignores their ranks and tiers, and may be repeated.
func (e *Engine) SetRatings(ctx context.Context, pool string, ratings []domain.PlayerRating) (err error) {
	defer e.settle(ctx, &err)
	if err := domain.CheckID("pool", pool); err != nil {
		return err
	}
	if len(ratings) > MaxBulkRatings {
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

// DeleteRating deletes a player's rating in a pool, with its history, so that they are new there. It may be repeated.
func (e *Engine) DeleteRating(ctx context.Context, player, pool string) (err error) {
	defer e.settle(ctx, &err)
	if err := cmp.Or(domain.CheckID("player", player), domain.CheckID("pool", pool)); err != nil {
		return err
	}
	drop := &rater.DropRatings{Pool: strings.TrimSpace(pool), Players: []string{player}}
	_, err = write(ctx, e, store.RatingActor, drop)
	return err
}

// LoadRatings is [Engine.SetRating] for many players, in a store that no engine is using. It checks
// them all before it stores any, is safe to repeat, and leaves the store's live tickets as they are.
func LoadRatings(ctx context.Context, store *Store, pool string, byPlayer map[string]domain.Rating) error {
	return loadRatings(ctx, store, pool, byPlayer, nil)
}

// LoadPool is [LoadRatings] for what a history has taught under a queue's rules, into that queue's pool. The pool
// takes the queue's model unless the stored rules give it one.
func LoadPool(
	ctx context.Context, store *Store, q *domain.Queue, byPlayer map[string]domain.Rating, learned rating.Learned,
) error {
	taught := &rater.Load{Pool: strings.TrimSpace(q.RatingPool), Ladder: ladder.Of(q), Learned: learned}
	return loadRatings(ctx, store, q.RatingPool, byPlayer, taught)
}

func loadRatings(
	ctx context.Context, kept *Store, pool string, byPlayer map[string]domain.Rating, taught *rater.Load,
) error {
	if err := domain.CheckID("pool", pool); err != nil {
		return err
	}
	ratings := make([]domain.PlayerRating, 0, len(byPlayer))
	for _, player := range slices.Sorted(maps.Keys(byPlayer)) {
		if err := checkRating("player", player, byPlayer[player]); err != nil {
			return err
		}
		ratings = append(ratings, domain.PlayerRating{ID: player, Rating: byPlayer[player]})
	}
	e, err := StartIdle(ctx, kept)
	if err != nil {
		return err
	}
	if taught != nil {
		_, err = write(ctx, e, store.RatingActor, taught)
	}
	for some := range slices.Chunk(ratings, 8*MaxBulkRatings) {
		if err == nil {
			err = e.setRatings(ctx, pool, some)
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
