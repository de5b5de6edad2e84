package store

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/muster/muster/domain"
)

// pools are the memory store's ratings.
type pools struct {
	players map[string]*rated
	records map[string]*Pool
	// byScore and byPlayer have the pools that were asked for in that order, since a write that could disturb it.
	byScore, byPlayer map[string][]Mark
}

func newPools() pools {
	return pools{
		players: map[string]*rated{}, records: map[string]*Pool{},
		byScore: map[string][]Mark{}, byPlayer: map[string][]Mark{},
	}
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
		revisions[key] = r.Revision
		if r.Revision != revision+1 {
			return ErrConflict
		}
	}
	return nil
}

func (p *pools) write(b *Batch) {
	for _, pool := range b.Pools {
		p.records[pool.Key] = pool
	}
	for _, rating := range b.Ratings {
		delete(p.byScore, PoolKey(rating.Pool))
		if rating.Revision == 1 {
			delete(p.byPlayer, PoolKey(rating.Pool))
		}
		r := cmp.Or(p.players[rating.Player], &rated{})
		p.players[rating.Player] = r
		r.Ratings = r.With(rating)
		if rating.Cause != nil {
			r.history = append(slices.Delete(r.history, 0, max(0, len(r.history)+1-HistoryLength)), *rating.Cause)
		}
	}
	for _, e := range b.Erasures {
		r := cmp.Or(p.players[e.Player], &rated{})
		r.Ratings = r.Without(e.Pool)
		r.history = slices.DeleteFunc(r.history, func(c domain.RatingChange) bool {
			return PoolKey(c.Pool) == PoolKey(e.Pool)
		})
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

func (m *Memory) Pools(_ context.Context, keys ...string) ([]*Pool, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	records := make([]*Pool, len(keys))
	for i, key := range keys {
		records[i] = m.pools.records[key]
	}
	return records, nil
}

func (m *Memory) CountPools(context.Context) (list []domain.Pool, err error) {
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

func (m *Memory) Board(_ context.Context, b Board) (page []Rating, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for r := range m.pools.selected(&b) {
		if len(page) == b.Limit {
			break
		}
		page = append(page, *r)
	}
	return page, nil
}

func (m *Memory) Count(_ context.Context, b Board) (n int, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for range m.pools.selected(&b) {
		n++
	}
	return n, nil
}

// selected yields all that a board selects, in its order.
func (p *pools) selected(b *Board) iter.Seq[*Rating] {
	marks := p.sorted(b)
	if b.Past != nil {
		at, found := slices.BinarySearchFunc(marks, *b.Past, b.compare)
		switch {
		case b.Backward:
			marks = marks[:at]
		case found:
			marks = marks[at+1:]
		default:
			marks = marks[at:]
		}
	}
	inOrder := slices.All(marks)
	if b.Backward {
		inOrder = slices.Backward(marks)
	}
	return func(yield func(*Rating) bool) {
		for _, mark := range inOrder {
			if b.Tied && mark.Score != b.Past.Score {
				return
			}
			r := p.of(mark.Player).In(b.Pool) // nil if it was erased since
			if r != nil && b.Selects(r) && !yield(r) {
				return
			}
		}
	}
}

func (p *pools) sorted(b *Board) []Mark {
	known := p.byScore
	key := PoolKey(b.Pool)
	if b.ByPlayer {
		known = p.byPlayer
	}
	marks := known[key]
	if marks != nil {
		return marks
	}
	for _, r := range p.players {
		if rating := r.In(key); rating != nil {
			marks = append(marks, rating.Mark())
		}
	}
	slices.SortFunc(marks, b.compare)
	if marks != nil {
		known[key] = marks
	}
	return marks
}
