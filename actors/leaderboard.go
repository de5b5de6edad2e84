package actors

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A RatingFilter selects one page of a pool's ratings.
type RatingFilter struct {
	// MinGames leaves out those with fewer, who then count for nobody's rank.
	MinGames int
	// Around is a player to have in the middle of the page.
	Around string
	// After is the next of the page before.
	After string
	// Limit is at most 1,000. The default is 100.
	Limit int
	// ByID lists in the order of ids and without ranks, so that no result can move a player from page to page.
	ByID bool
}

// A place is where a page of ratings ended. It has the rank, so that only a page around a player needs a count.
type place struct {
	Rank   int     `json:"r,omitempty"`
	Score  float64 `json:"s,omitempty"`
	Player string  `json:"p"`
}

// Ratings lists a pool's ratings, the best first and equals in the order of their ids. Under OpenSkill
// the best is by MMR less three uncertainties. Next is empty on the last page.
func (e *Engine) Ratings(ctx context.Context, pool string, f RatingFilter) (page []domain.PlayerRating, next string, err error) {
	defer e.settle(ctx, &err)
	from, err := f.check()
	if err != nil {
		return nil, "", err
	} else if domain.CheckID("pool", pool) != nil {
		return nil, "", errNoSuch("pool", pool)
	}
	limit := cmp.Or(f.Limit, defaultPage)
	b := store.Board{Pool: strings.TrimSpace(pool), MinGames: f.MinGames, ByPlayer: f.ByID, Past: store.Rating{Player: from.Player, Score: from.Score}, Limit: limit + 1}
	var found []store.Rating
	if f.Around != "" && f.After == "" {
		found, from.Rank, err = e.around(ctx, b, f.Around, limit)
	} else if found, err = e.store.Board(ctx, b); err == nil && len(found) == 0 {
		err = e.checkPoolExists(ctx, b.Pool)
	}
	if err != nil {
		return nil, "", err
	}
	page = make([]domain.PlayerRating, min(limit, len(found)))
	for i := range page {
		if page[i] = (domain.PlayerRating{ID: found[i].Player, Rating: found[i].Rating}); !f.ByID {
			page[i].Rank = from.Rank + i + 1
		}
	}
	if len(found) > limit {
		text, _ := json.Marshal(place{page[limit-1].Rank, found[limit-1].Score, found[limit-1].Player}) // a score is finite
		next = base64.RawURLEncoding.EncodeToString(text)
	}
	return page, next, nil
}

func (f RatingFilter) check() (from place, err error) {
	switch {
	case f.MinGames < 0:
		return from, domain.ErrInvalid.Errorf("%d is negative", f.MinGames).In("min_games")
	case f.Around != "" && f.ByID:
		return from, domain.ErrInvalid.Errorf("is for the order of ranks, not of ids").In("around")
	case f.After != "":
		text, err := base64.RawURLEncoding.DecodeString(f.After)
		if err != nil || json.Unmarshal(text, &from) != nil || domain.CheckID("after", from.Player) != nil || f.ByID != (from.Rank == 0) {
			return from, domain.ErrInvalid.Errorf("%.40q is not the next of an earlier page in this order", f.After).In("after")
		}
	}
	return from, checkLimit(f.Limit)
}

func (e *Engine) checkPoolExists(ctx context.Context, pool string) error {
	if queues, _ := rater.QueuesIn(e.currentRules(), pool); len(queues) > 0 {
		return nil
	}
	first, err := e.store.Board(ctx, store.Board{Pool: pool, Limit: 1})
	if err == nil && len(first) == 0 {
		return errNoSuch("pool", pool)
	}
	return err
}

// around returns a page with a player in its middle, as far as the ends of the board allow, and how many come before that page.
func (e *Engine) around(ctx context.Context, b store.Board, player string, limit int) (found []store.Rating, before int, err error) {
	ratings, err := find(ctx, e.store.Ratings, "rated player", player)
	if err != nil {
		return nil, 0, err
	}
	own := ratings.In(b.Pool)
	if own == nil {
		return nil, 0, domain.ErrNotFound.Errorf("player %q has no rating in pool %q", player, b.Pool)
	} else if own.Games < b.MinGames {
		return nil, 0, domain.ErrNotFound.Errorf("player %q has %d games, and min_games is %d", player, own.Games, b.MinGames)
	}
	b.Past = *own
	below, err := e.store.Board(ctx, b)
	if err != nil {
		return nil, 0, err
	}
	b.Backward, b.Limit = true, max(limit/2, limit-1-len(below))
	above, err := e.store.Board(ctx, b)
	if err != nil {
		return nil, 0, err
	}
	ahead, err := e.store.Count(ctx, b)
	slices.Reverse(above)
	// A result between these reads can show the player a second time.
	found = slices.DeleteFunc(slices.Clone(above), func(r store.Rating) bool { return r.Player == player })
	before = max(0, ahead-len(found))
	return slices.Concat(found, []store.Rating{*own}, slices.DeleteFunc(below, func(r store.Rating) bool { return r.Player == player })), before, err
}
