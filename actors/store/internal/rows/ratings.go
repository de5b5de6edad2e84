package rows

import (
	"context"
	"encoding/binary"
	"math"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// A Rating is a row of ratings. Pool is a [store.PoolKey], and Name its spelling.
type Rating struct {
	Player, Pool, Name string
	MMR, Uncertainty   float64
	Games              int
	// Place is the score below zero, so that one index rises by it and then by player.
	Place              float64
	Revision, Replaces int
	// Shelf also says whether it is placed: see [shelfOf].
	Shelf int
	// PlayedAt is in [Micros], and WasSet is 1 or 0.
	PlayedAt, Origin, WasSet int64
	Tier                     string
	// Traces is nil if all are 0.
	Traces []byte
}

// A Pool is a row of pools.
type Pool struct {
	ID   string
	Head []byte
}

func ratingRow(r *store.Rating) Rating {
	row := Rating{
		Player: r.Player, Pool: store.PoolKey(r.Pool), Name: r.Pool,
		MMR: r.MMR, Uncertainty: r.Uncertainty, Games: r.Games, Tier: r.Tier,
		Place: -r.Score, Shelf: shelfOf(r), PlayedAt: Micros(r.PlayedAt), Origin: r.Origin,
		Revision: r.Revision, Replaces: r.Revision - 1,
	}
	if r.WasSet {
		row.WasSet = 1
	}
	if t := r.Traces; t != (rating.Traces{}) {
		for _, trace := range traceFields(&t) {
			row.Traces = binary.LittleEndian.AppendUint64(row.Traces, math.Float64bits(*trace))
		}
	}
	return row
}

// traceFields gives the order in which traces are stored.
func traceFields(t *rating.Traces) [4]*float64 {
	return [...]*float64{&t.Pace, &t.Heed, &t.Trust, &t.Gain}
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
		row := ratingRow(&r)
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

const allRatings = `SELECT player, name, mmr, uncertainty, games, -place, revision,
	shelf, played_at, origin, was_set, tier, traces FROM ratings`

func scanRating(scan Scan) (r store.Rating, err error) {
	var row Rating
	err = scan(&r.Player, &r.Pool, &r.MMR, &r.Uncertainty, &r.Games, &r.Score, &r.Revision,
		&row.Shelf, &row.PlayedAt, &r.Origin, &row.WasSet, &r.Tier, &row.Traces)
	r.Placed = row.Shelf&placedShelf != 0
	r.WasSet = row.WasSet != 0
	if row.PlayedAt != 0 {
		r.PlayedAt = time.UnixMicro(row.PlayedAt).UTC()
	}
	const width = 8
	for i, trace := range traceFields(&r.Traces) {
		if len(row.Traces) >= (i+1)*width {
			*trace = math.Float64frombits(binary.LittleEndian.Uint64(row.Traces[i*width:]))
		}
	}
	return r, err
}

func (s *Store) Ratings(ctx context.Context, players ...string) ([]*store.Ratings, error) {
	if len(players) == 0 {
		return nil, nil
	}
	byID := map[string]*store.Ratings{}
	err := s.Lookup(ctx, allRatings+" WHERE player", players, func(scan Scan) error {
		r, err := scanRating(scan)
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

var pools = table{"pools", "SELECT id, head, 0, NULL FROM pools"}

func (s *Store) Pools(ctx context.Context, keys ...string) ([]*store.Pool, error) {
	return get[store.Pool](ctx, s, pools, keys)
}

func (s *Store) CountPools(ctx context.Context) ([]domain.Pool, error) {
	return Collect(ctx, s, func(p *domain.Pool) []any { return []any{&p.Name, &p.Players} }, `
		SELECT (SELECT name FROM ratings r WHERE r.pool = p.pool ORDER BY shelf, place, player LIMIT 1), players
		FROM (SELECT pool, count(*) AS players FROM ratings GROUP BY pool) p ORDER BY pool`)
}
