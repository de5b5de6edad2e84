package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"
	"time"

	"github.com/muster/muster/domain"
)

// eventsPage is the most events that one read of the memory store returns.
const eventsPage = 1024

// largeBatch is the number of changes that is worth a goroutine.
const largeBatch = 128

// Memory is a store that lasts as long as the process.
type Memory struct {
	secret    []byte
	journaled bool

	mu      sync.RWMutex
	tickets expiring[Ticket]
	matches expiring[Match]
	players map[string]*Player
	ratings map[string]*Ratings
	epochs  map[Key]int64
	journal []Event
	latest  uint64

	playersDropped int
}

// NewMemory returns an empty store. Without a journal it only counts events.
func NewMemory(journaled bool) *Memory {
	return &Memory{
		secret: []byte(rand.Text()), journaled: journaled,
		tickets: expiring[Ticket]{byID: map[string]*Ticket{}}, matches: expiring[Match]{byID: map[string]*Match{}},
		players: map[string]*Player{}, ratings: map[string]*Ratings{}, epochs: map[Key]int64{},
	}
}

// expiring is a table whose ended records can be dropped oldest first.
type expiring[R any] struct {
	byID    map[string]*R
	ended   []*R
	dropped int
}

func (e *expiring[R]) put(id string, record *R, ended bool) {
	if e.byID[id] = record; ended {
		e.ended = append(e.ended, record)
	}
}

func (e *expiring[R]) compact(horizon time.Time, describe func(*R) (id string, endedAt time.Time)) {
	for ; len(e.ended) > 0; e.ended = e.ended[1:] {
		id, at := describe(e.ended[0])
		if !at.Before(horizon) {
			break
		}
		delete(e.byID, id)
		e.ended[0] = nil
		e.dropped++
	}
	if e.dropped > 2*len(e.byID) { // maps never shrink
		*e = expiring[R]{byID: maps.Collect(maps.All(e.byID)), ended: append([]*R(nil), e.ended...)}
	}
}

func get[R any](m *Memory, table *map[string]*R, ids []string) ([]*R, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	records := make([]*R, len(ids))
	for i, id := range ids {
		records[i] = (*table)[id]
	}
	return records, nil
}

func (m *Memory) Tickets(_ context.Context, ids ...string) ([]*Ticket, error) {
	return get(m, &m.tickets.byID, ids)
}

func (m *Memory) Matches(_ context.Context, ids ...string) ([]*Match, error) {
	return get(m, &m.matches.byID, ids)
}

func (m *Memory) Players(_ context.Context, ids ...string) ([]*Player, error) {
	return get(m, &m.players, ids)
}

func (m *Memory) Ratings(_ context.Context, players ...string) ([]*Ratings, error) {
	return get(m, &m.ratings, players)
}

func list[R any](m *Memory, table *map[string]*R, f Filter, wanted func(*R) bool) ([]*R, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	var ids []string
	for id, record := range *table {
		if id > f.After && wanted(record) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	records := make([]*R, min(len(ids), cmp.Or(f.Limit, len(ids))))
	for i := range records {
		records[i] = (*table)[ids[i]]
	}
	return records, nil
}

func (f Filter) takes(queue, region, state string) bool {
	if f.State != "" && f.State != state {
		return false
	}
	key := KeyOf(queue, region)
	return cmp.Or(f.Queue, key.Queue) == key.Queue && cmp.Or(f.Region, key.Region) == key.Region
}

func (m *Memory) ListTickets(_ context.Context, f Filter) ([]*Ticket, error) {
	return list(m, &m.tickets.byID, f, func(t *Ticket) bool {
		return (!f.Live || !t.State.Final()) && f.takes(t.Queue, t.Region, string(t.State))
	})
}

func (m *Memory) ListMatches(_ context.Context, f Filter) ([]*Match, error) {
	return list(m, &m.matches.byID, f, func(match *Match) bool {
		overdue := match.State == domain.MatchReady && match.ReadyAt.Before(f.ReadyBefore)
		return (!f.Live || match.Live()) && (f.ReadyBefore.IsZero() || overdue) && f.takes(match.Queue, match.Region, string(match.State))
	})
}

// Commit need not wait for a large batch to be written: that cannot fail, and
// whoever reads next waits for the lock.
func (m *Memory) Commit(_ context.Context, b *Batch) error {
	m.mu.Lock()
	if err := m.check(b); err != nil {
		m.mu.Unlock()
		return err
	}
	if len(b.Changes) < largeBatch {
		defer m.mu.Unlock()
		m.writeChanges(*b)
		m.writePlayers(*b)
		return nil
	}
	go func(b Batch) {
		defer m.mu.Unlock()
		var writers sync.WaitGroup
		writers.Go(func() { m.writePlayers(b) })
		m.writeChanges(b)
		writers.Wait()
	}(*b)
	return nil
}

func (m *Memory) writeChanges(b Batch) {
	for _, c := range b.Changes {
		if c.Match != nil {
			m.matches.put(c.Match.ID, c.Match, !c.Match.EndedAt.IsZero())
		} else {
			m.tickets.put(c.Ticket.ID, c.Ticket, c.Ticket.State.Final())
		}
		if m.latest++; m.journaled {
			m.journal = append(m.journal, Event{m.latest, b.At, c})
		}
	}
}

func (m *Memory) writePlayers(b Batch) {
	for _, p := range b.Players {
		if m.players[p.ID] = p; p.Empty() {
			delete(m.players, p.ID)
			m.playersDropped++
		}
	}
	for _, r := range b.Ratings {
		if m.ratings[r.Player] = r; len(r.Pools) == 0 {
			delete(m.ratings, r.Player)
		}
	}
}

func (m *Memory) check(b *Batch) error {
	for _, f := range b.Fences {
		if m.epochs[f.Key] != f.Epoch {
			return &FencedError{f.Key}
		}
	}
	for _, c := range b.Changes {
		if c.New && c.Ticket != nil && m.tickets.byID[c.Ticket.ID] != nil {
			return ErrConflict
		}
	}
	for _, p := range b.Players {
		if stored := m.players[p.ID]; stored == nil && p.Replaces != 0 || stored != nil && stored.Version != p.Replaces {
			return ErrConflict
		}
	}
	return nil
}

func (m *Memory) Events(_ context.Context, after uint64) ([]Event, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	oldest := m.latest - uint64(len(m.journal))
	if after < oldest || after > m.latest {
		return nil, Expired(after, oldest, m.latest)
	}
	events := m.journal[after-oldest:]
	return slices.Clone(events[:min(len(events), eventsPage)]), nil
}

func (m *Memory) Cursors(context.Context) (oldest, latest uint64, err error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.latest - uint64(len(m.journal)), m.latest, nil
}

func (m *Memory) Claim(_ context.Context, key Key, _ string) (Fence, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.epochs[key]++
	return Fence{key, m.epochs[key]}, nil
}

func (m *Memory) Regions(context.Context) ([]Key, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	keys := map[Key]bool{}
	for _, t := range m.tickets.byID {
		if !t.State.Final() {
			keys[KeyOf(t.Queue, t.Region)] = true
		}
	}
	return slices.SortedFunc(maps.Keys(keys), CompareKeys), nil
}

// CompareKeys orders keys by queue and then by region.
func CompareKeys(a, b Key) int {
	return cmp.Or(strings.Compare(a.Queue, b.Queue), strings.Compare(a.Region, b.Region))
}

func (m *Memory) Compact(_ context.Context, h Horizon) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tickets.compact(h.Tickets, func(t *Ticket) (string, time.Time) { return t.ID, t.EndedAt })
	m.matches.compact(h.Matches, func(m *Match) (string, time.Time) { return m.ID, m.EndedAt })
	if m.playersDropped > 2*len(m.players) {
		m.players, m.playersDropped = maps.Collect(maps.All(m.players)), 0
	}
	old := sort.Search(len(m.journal), func(i int) bool { return !m.journal[i].At.Before(h.Events) })
	clear(m.journal[:old])
	if m.journal = m.journal[old:]; len(m.journal) == 0 {
		m.journal = nil
	}
	return nil
}

func (m *Memory) Probe(context.Context) error { return nil }
func (m *Memory) Secret() []byte              { return m.secret }
func (m *Memory) Close() error                { return nil }
