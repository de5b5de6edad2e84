package rows

import (
	"context"
	"fmt"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Rating is a row of ratings. Pool is a [store.PoolKey], and Name its spelling.
type Rating struct {
	Player, Pool, Name string
	MMR, Uncertainty   float64
	Games              int
	// Place is the score below zero, so that one index rises by it and then by player.
	Place              float64
	Revision, Replaces int
}

// A Move is a row of history. A rating's moves take turns at a ring of slots, so none is ever read, moved or deleted to make room.
type Move struct {
	Player, Pool   string
	Slot, Revision int
	At             int64 // Unix nanoseconds
	Match          string
	Before, After  float64
}

func (e *encoder) ratings(ratings []store.Rating) {
	type key struct{ player, pool string }
	index := map[key]int{}
	for _, r := range ratings {
		row := Rating{r.Player, store.PoolKey(r.Pool), r.Pool, r.MMR, r.Uncertainty, r.Games, -r.Score, r.Revision, r.Revision - 1}
		if i, again := index[key{row.Player, row.Pool}]; !again {
			index[key{row.Player, row.Pool}], e.Ratings = len(e.Ratings), append(e.Ratings, row)
		} else if row.Replaces == e.Ratings[i].Revision {
			row.Replaces = e.Ratings[i].Replaces
			e.Ratings[i] = row
		} else {
			e.err = store.ErrConflict
		}
	}
	for _, r := range ratings {
		pool := store.PoolKey(r.Pool)
		if c := r.Cause; c != nil && e.Ratings[index[key{r.Player, pool}]].Revision-r.Revision < store.HistoryLength {
			e.History = append(e.History, Move{r.Player, pool, r.Revision % store.HistoryLength, r.Revision, c.At.UnixNano(), c.MatchID, c.Before, c.After})
		}
	}
}

const allRatings = "SELECT player, name, mmr, uncertainty, games, -place, revision FROM ratings"

func ratingFields(r *store.Rating) []any {
	return []any{&r.Player, &r.Pool, &r.MMR, &r.Uncertainty, &r.Games, &r.Score, &r.Revision}
}

func (s *Store) Ratings(ctx context.Context, players ...string) ([]*store.Ratings, error) {
	if len(players) == 0 {
		return nil, nil
	}
	byID := map[string]*store.Ratings{}
	err := s.Lookup(ctx, allRatings+" WHERE player", players, func(scan Scan) error {
		var r store.Rating
		err := scan(ratingFields(&r)...)
		byID[r.Player] = byID[r.Player].With(r)
		return err
	})
	return inOrder(players, byID), err
}

func (s *Store) History(ctx context.Context, player string) (history []domain.RatingChange, err error) {
	const query = `SELECT name, at, match_id, mmr_before, mmr_after FROM history h JOIN ratings r ON r.player = h.player AND r.pool = h.pool
		WHERE h.player = $1 ORDER BY at DESC, h.revision DESC, h.pool LIMIT $2`
	err = s.Query(ctx, query, []any{player, store.HistoryLength}, func(scan Scan) error {
		c, at := domain.RatingChange{Player: player}, int64(0)
		err := scan(&c.Pool, &at, &c.MatchID, &c.Before, &c.After)
		c.At = time.Unix(0, at).UTC()
		history = append(history, c)
		return err
	})
	return history, err
}

func (s *Store) Pools(ctx context.Context) ([]domain.Pool, error) {
	return Collect(ctx, s, func(p *domain.Pool) []any { return []any{&p.Name, &p.Players} }, `
		SELECT (SELECT name FROM ratings r WHERE r.pool = p.pool ORDER BY place, player LIMIT 1), players
		FROM (SELECT pool, count(*) AS players FROM ratings GROUP BY pool) p ORDER BY pool`)
}

func (s *Store) Board(ctx context.Context, b store.Board) ([]store.Rating, error) {
	where, order, args := boardOf(b)
	return Collect(ctx, s, ratingFields, fmt.Sprintf("%s%s ORDER BY %s LIMIT $%d", allRatings, where, order, len(args)+1), append(args, b.Limit)...)
}

func (s *Store) Count(ctx context.Context, b store.Board) (n int, err error) {
	where, _, args := boardOf(b)
	err = s.Query(ctx, "SELECT count(*) FROM ratings"+where, args, func(scan Scan) error { return scan(&n) })
	return n, err
}

func boardOf(b store.Board) (where, order string, args []any) {
	past, way := ">", ""
	if b.Backward {
		past, way = "<", " DESC"
	}
	where, order, args = " WHERE pool = $1", "place"+way+", player"+way, []any{store.PoolKey(b.Pool)}
	if b.ByPlayer { // the empty text keeps the planner from sorting the whole pool for each page
		where, order = " WHERE pool || '' = $1", "player"+way
	}
	if b.Past.Player != "" && b.ByPlayer {
		where, args = where+" AND player "+past+" $2", append(args, b.Past.Player)
	} else if b.Past.Player != "" {
		where, args = where+" AND (place, player) "+past+" ($2, $3)", append(args, -b.Past.Score, b.Past.Player)
	}
	if b.MinGames > 0 {
		where, args = fmt.Sprintf("%s AND games >= $%d", where, len(args)+1), append(args, b.MinGames)
	}
	return where, order, args
}
