package rows

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"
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
	return [...]*float64{&t.Volatility, &t.MarginWeight, &t.PerformanceWeight, &t.Gain}
}

// A Move is a row of history.
// A rating's moves take turns at a ring of slots, so none is ever read, moved or deleted to make room.
type Move struct {
	Player, Pool   string
	Slot, Revision int
	At             int64 // Unix nanoseconds
	Match          string
	Before, After  float64
}

func (e *encoder) ratings(ratings []store.Rating) {
	type key struct{ player, pool string }
	index := make(map[key]int, len(ratings))
	e.Ratings = slices.Grow(e.Ratings, len(ratings))
	e.History = slices.Grow(e.History, len(ratings))
	for _, r := range ratings {
		row := ratingRow(&r)
		if i, again := index[key{row.Player, row.Pool}]; !again {
			index[key{row.Player, row.Pool}] = len(e.Ratings)
			e.Ratings = append(e.Ratings, row)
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
			e.History = append(e.History, Move{
				Player: r.Player, Pool: pool,
				Slot: r.Revision % store.HistoryLength, Revision: r.Revision,
				At: c.At.UnixNano(), Match: c.MatchID,
				Before: c.Before, After: c.After,
			})
		}
	}
}

const allRatings = `SELECT player, name, mmr, uncertainty, games, place, revision,
	shelf, played_at, origin, was_set, tier, traces FROM ratings`

func scanRating(scan Scan) (store.Rating, error) {
	var row Rating
	err := scan(&row.Player, &row.Name, &row.MMR, &row.Uncertainty, &row.Games, &row.Place, &row.Revision,
		&row.Shelf, &row.PlayedAt, &row.Origin, &row.WasSet, &row.Tier, &row.Traces)
	return row.record(), err
}

func (row *Rating) record() store.Rating {
	r := store.Rating{
		Player: row.Player, Pool: row.Name, Score: -row.Place, Revision: row.Revision,
		Origin: row.Origin, WasSet: row.WasSet != 0,
		Rating: domain.Rating{
			MMR: row.MMR, Uncertainty: row.Uncertainty, Games: row.Games, Tier: row.Tier,
			Placed: row.Shelf&placedShelf != 0,
		},
	}
	if row.PlayedAt != 0 {
		r.PlayedAt = time.UnixMicro(row.PlayedAt).UTC()
	}
	const width = 8
	for i, trace := range traceFields(&r.Traces) {
		if len(row.Traces) >= (i+1)*width {
			*trace = math.Float64frombits(binary.LittleEndian.Uint64(row.Traces[i*width:]))
		}
	}
	return r
}

// Ratings keeps what the engine reads, as [Store.Players] does.
func (s *Store) Ratings(ctx context.Context, players ...string) ([]*store.Ratings, error) {
	load := func(players []string) ([]*store.Ratings, error) { return s.loadRatings(ctx, players) }
	if s.lone == nil {
		return load(players)
	}
	return s.lone.live.Ratings(players, store.IsOwn(ctx), load)
}

func (s *Store) loadRatings(ctx context.Context, players []string) ([]*store.Ratings, error) {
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
	const query = `SELECT pool, revision, at, match_id, mmr_before, mmr_after FROM history
		WHERE player = $1 ORDER BY at DESC, revision DESC, pool LIMIT $2`
	fields := func(m *Move) []any { return []any{&m.Pool, &m.Revision, &m.At, &m.Match, &m.Before, &m.After} }
	unfiled := s.unfiledMoves(player)
	moves, err := Collect(ctx, s, fields, query, player, store.HistoryLength)
	if err != nil {
		return nil, err
	}
	ratings, err := s.Ratings(ctx, player)
	if err != nil {
		return nil, err
	}
	newestFirst := func(a, b Move) int {
		return cmp.Or(cmp.Compare(b.At, a.At), b.Revision-a.Revision, strings.Compare(a.Pool, b.Pool))
	}
	moves = append(moves, unfiled...)
	slices.SortFunc(moves, newestFirst)
	for _, m := range slices.CompactFunc(moves, func(a, b Move) bool { return newestFirst(a, b) == 0 }) {
		if r := ratings[0].In(m.Pool); r != nil && len(history) < store.HistoryLength {
			history = append(history, domain.RatingChange{
				Player: player, Pool: r.Pool, MatchID: m.Match, At: time.Unix(0, m.At).UTC(),
				Before: m.Before, After: m.After,
			})
		}
	}
	return history, nil
}

var pools = table{"pools", "SELECT id, head, 0, NULL FROM pools"}

func (s *Store) Pools(ctx context.Context, keys ...string) ([]*store.Pool, error) {
	return get[store.Pool](ctx, s, pools, keys)
}

func (s *Store) CountPools(ctx context.Context) ([]domain.Pool, error) {
	if err := s.fileRatings(ctx); err != nil {
		return nil, err
	}
	return Collect(ctx, s, func(p *domain.Pool) []any { return []any{&p.Name, &p.Players} }, `
		SELECT (SELECT name FROM ratings r WHERE r.pool = p.pool ORDER BY shelf, place, player LIMIT 1), players
		FROM (SELECT pool, count(*) AS players FROM ratings GROUP BY pool) p ORDER BY pool`)
}
