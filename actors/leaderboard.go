package actors

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/actors/internal/board"
	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A RatingFilter selects one page of a pool's ratings. Those whom it leaves out count for nobody's rank.
type RatingFilter struct {
	// MinGames leaves out those with fewer.
	MinGames int
	// ActiveWithin, if set, leaves out those who have not played in the pool for so long.
	ActiveWithin time.Duration
	// Around is a player to have in the middle of the page.
	Around string
	// After is the next of the page before.
	After string
	// Limit is at most 1,000. The default is 100.
	Limit int
	// ByID lists in the order of ids and without ranks, so that no result can move a player from page to page.
	ByID bool
}

// Ratings lists a pool's ratings, the best first. Equals share a rank, and are in the order of their ids. Under
// OpenSkill the best is by MMR less three uncertainties, and under the adaptive model provisional players come last.
// Next is empty on the last page.
func (e *Engine) Ratings(
	ctx context.Context, pool string, f RatingFilter,
) (page []domain.PlayerRating, next string, err error) {
	defer e.settle(ctx, &err)
	from, err := f.check()
	if err != nil {
		return nil, "", err
	}
	b, err := e.boardOf(ctx, strings.TrimSpace(pool), f)
	if err != nil {
		return nil, "", err
	}
	limit := cmp.Or(f.Limit, defaultPage)
	if f.Around == "" || from != nil {
		found, err := b.After(ctx, from, limit)
		return found.Ratings, found.Next, err
	}
	own, err := e.ratingOn(ctx, b, f.Around)
	if err != nil {
		return nil, "", err
	}
	found, err := b.Around(ctx, own, limit)
	return found.Ratings, found.Next, err
}

func (f RatingFilter) check() (from *board.Cursor, err error) {
	switch {
	case f.MinGames < 0:
		return nil, domain.ErrInvalid.Errorf("%d is negative", f.MinGames).In("min_games")
	case f.ActiveWithin < 0:
		return nil, domain.ErrInvalid.Errorf("%v is negative", f.ActiveWithin).In("active_within")
	case f.Around != "" && f.ByID:
		return nil, domain.ErrInvalid.Errorf("is for the order of ranks, not of ids").In("around")
	case f.After == "":
		return nil, checkLimit(f.Limit)
	}
	from, ok := board.ParseCursor(f.After, f.ByID)
	if !ok {
		return nil, domain.ErrInvalid.Errorf("%.40q is not the next of an earlier page in this order", f.After).In("after")
	}
	return from, checkLimit(f.Limit)
}

// boardOf waits for the pool's scores to follow its present model, if the filter needs them.
func (e *Engine) boardOf(ctx context.Context, pool string, f RatingFilter) (*board.Board, error) {
	b := &board.Board{Store: e.store, Pool: pool, MinGames: f.MinGames, ByID: f.ByID}
	if f.ActiveWithin > 0 {
		b.ActiveSince = e.now().Add(-f.ActiveWithin)
	}
	for tries := 0; ; tries++ {
		record, err := e.existingPool(ctx, pool)
		if err != nil {
			return nil, err
		}
		b.Ladder = rater.LadderOf(e.poolRules(), record)
		if f.ByID || record.SortedBy(b.Ladder) {
			return b, nil
		}
		if tries > 0 { // the rating actor's node may not have these rules yet
			backoff.Sleep(ctx, rulesEvery)
		}
		select {
		case done := <-e.sortPool(pool):
			if done.Err != nil {
				return nil, done.Err
			}
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// ratingOn returns a player's rating, if it is on a board.
func (e *Engine) ratingOn(ctx context.Context, b *board.Board, player string) (*store.Rating, error) {
	ratings, err := find(ctx, e.store.Ratings, "rated player", player)
	if err != nil {
		return nil, err
	}
	own := ratings.In(b.Pool)
	switch {
	case own == nil:
		return nil, domain.ErrNotFound.Errorf("player %q has no rating in pool %q", player, b.Pool)
	case own.Games < b.MinGames:
		return nil, domain.ErrNotFound.Errorf("player %q has %d games, and min_games is %d", player, own.Games, b.MinGames)
	case own.PlayedAt.Before(b.ActiveSince):
		return nil, domain.ErrNotFound.Errorf("player %q has not played within active_within", player)
	}
	return own, nil
}
