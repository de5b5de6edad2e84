package store

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sort"
	"strings"

	"github.com/muster/muster/domain"
)

// pools are the memory store's ratings.
type pools struct {
	players map[string]*rated
	// sorted has the orders that were asked for since the last write.
	sorted map[Board][]Rating
}

type rated struct {
	*Ratings
	history []domain.RatingChange // oldest first
}

func (p *pools) of(player string) *Ratings {
	if r := p.players[player]; r != nil {
		return r.Ratings
	}
	return nil
}

func (p *pools) check(ratings []Rating) error {
	revisions := map[Erasure]int{}
	for _, r := range ratings {
		key := Erasure{r.Player, PoolKey(r.Pool)}
		revision, again := revisions[key]
		if stored := p.of(r.Player).In(r.Pool); !again && stored != nil {
			revision = stored.Revision
		}
		if revisions[key] = r.Revision; r.Revision != revision+1 {
			return ErrConflict
		}
	}
	return nil
}

func (p *pools) write(b *Batch) {
	if len(b.Ratings)+len(b.Erasures) > 0 {
		p.sorted = nil
	}
	for _, rating := range b.Ratings {
		r := cmp.Or(p.players[rating.Player], &rated{})
		if p.players[rating.Player], r.Ratings = r, r.With(rating); rating.Cause != nil {
			r.history = append(slices.Delete(r.history, 0, max(0, len(r.history)+1-HistoryLength)), *rating.Cause)
		}
	}
	for _, e := range b.Erasures {
		r := cmp.Or(p.players[e.Player], &rated{})
		r.Ratings = r.Without(e.Pool)
		r.history = slices.DeleteFunc(r.history, func(c domain.RatingChange) bool { return PoolKey(c.Pool) == PoolKey(e.Pool) })
		if e.Pool == "" || len(r.Pools) == 0 {
			delete(p.players, e.Player)
		}
	}
}

func (m *Memory) Ratings(_ context.Context, players ...string) ([]*Ratings, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	records := make([]*Ratings, len(players))
	for i, id := range players {
		records[i] = m.pools.of(id)
	}
	return records, nil
}

func (m *Memory) History(_ context.Context, player string) ([]domain.RatingChange, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	history := slices.Clone(cmp.Or(m.pools.players[player], &rated{}).history)
	slices.Reverse(history)
	return history, nil
}

func (m *Memory) Pools(context.Context) (list []domain.Pool, err error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	found := map[string]domain.Pool{}
	for _, r := range m.pools.players {
		for _, rating := range r.Pools {
			pool := found[PoolKey(rating.Pool)]
			found[PoolKey(rating.Pool)] = domain.Pool{Name: max(pool.Name, rating.Pool), Players: pool.Players + 1}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		list = append(list, found[key])
	}
	return list, nil
}

func (m *Memory) Board(_ context.Context, b Board) ([]Rating, error) {
	rest := m.rest(b)
	return slices.Clone(rest[:min(len(rest), b.Limit)]), nil
}

func (m *Memory) Count(_ context.Context, b Board) (int, error) { return len(m.rest(b)), nil }

// rest returns all that a board selects.
func (m *Memory) rest(b Board) []Rating {
	m.mu.Lock()
	defer m.mu.Unlock()
	const mostOrders = 4
	order := Board{Pool: PoolKey(b.Pool), MinGames: b.MinGames, Backward: b.Backward, ByPlayer: b.ByPlayer}
	all, known := m.pools.sorted[order]
	if !known {
		for _, r := range m.pools.players {
			if rating := r.In(b.Pool); rating != nil && rating.Games >= b.MinGames {
				all = append(all, *rating)
			}
		}
		if slices.SortFunc(all, b.compare); len(m.pools.sorted)%mostOrders == 0 {
			m.pools.sorted = map[Board][]Rating{}
		}
		m.pools.sorted[order] = all
	}
	return all[sort.Search(len(all), func(i int) bool { return b.Past.Player == "" || b.compare(all[i], b.Past) > 0 }):]
}

func (b Board) compare(x, y Rating) int {
	if b.Backward {
		x, y = y, x
	}
	if b.ByPlayer {
		return strings.Compare(x.Player, y.Player)
	}
	return cmp.Or(cmp.Compare(y.Score, x.Score), strings.Compare(x.Player, y.Player))
}
