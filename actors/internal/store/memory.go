package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"maps"
	"slices"
	"sort"
	"sync"
	"time"
)

// eventsPage is the most events that one read of the memory store returns.
const eventsPage = 1024

// Memory is a store that lasts as long as the process.
type Memory struct {
	secret    []byte
	journaled bool

	mu      sync.RWMutex
	tickets expiring[Ticket]
	listed  listedTickets
	matches expiring[Match]
	held    map[string][]string // the matched tickets of each unfinished match
	erased  map[string][]string // see [Store.Erased]
	players expiring[Player]
	barred  map[string]bool // see [Store.Barred]
	pools   pools
	owners  map[Key]*owner
	rules   *Rules
	journal []Event
	latest  uint64

	deliveries map[string]Delivery
	archive    archive

	unforgotten map[string]bool // the players who were erased since the last compaction

	epoch      int64     // the last that any claim got
	now        time.Time // of the latest commit
	idleLooked time.Time
}

type owner struct {
	epoch     int64
	retired   bool
	retiredAt time.Time
	lesson    []byte
}

// NewMemory returns an empty store. Without a journal it only counts events.
func NewMemory(journaled bool) *Memory {
	return &Memory{
		secret: []byte(rand.Text()), journaled: journaled, deliveries: map[string]Delivery{}, unforgotten: map[string]bool{},
		tickets: newExpiring[Ticket](), matches: newExpiring[Match](), players: newExpiring[Player](),
		held: map[string][]string{}, erased: map[string][]string{}, pools: newPools(), owners: map[Key]*owner{},
		barred: map[string]bool{},
	}
}

func get[R any](m *Memory, table *expiring[R], ids []string) ([]*R, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	records := make([]*R, len(ids))
	for i, id := range ids {
		records[i] = table.byID[id]
	}
	return records, nil
}

func (m *Memory) Tickets(_ context.Context, ids ...string) ([]*Ticket, error) {
	return get(m, &m.tickets, ids)
}

func (m *Memory) Matches(_ context.Context, ids ...string) ([]*Match, error) {
	return get(m, &m.matches, ids)
}

func (m *Memory) Players(_ context.Context, ids ...string) ([]*Player, error) {
	return get(m, &m.players, ids)
}

// listStride is how many records a list looks at before it lets writers in.
const listStride = 1024

func list[R any](ctx context.Context, m *Memory, table *expiring[R], f Filter, wanted func(*R) bool) ([]*R, error) {
	found, err := gather(ctx, m, table, func(id string, record *R) bool { return f.Reaches(id) && wanted(record) })
	if err != nil {
		return nil, err
	}
	ids := slices.Sorted(maps.Keys(found))
	if f.Backward {
		slices.Reverse(ids)
	}
	records := make([]*R, min(len(ids), cmp.Or(f.Limit, len(ids))))
	for i := range records {
		records[i] = found[ids[i]]
	}
	return records, nil
}

func gather[R any](
	ctx context.Context, m *Memory, table *expiring[R], wanted func(string, *R) bool,
) (map[string]*R, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	found := map[string]*R{}
	looked := 0
	for id, record := range table.byID {
		if wanted(id, record) {
			found[id] = record
		}
		looked++
		if looked%listStride != 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.mu.RUnlock()
		m.mu.RLock() //nolint:staticcheck // a writer that waits goes first
	}
	return found, nil
}

func (f Filter) takes(queue, region, state string) bool {
	if f.State != "" && f.State != state {
		return false
	}
	key := KeyOf(queue, region)
	return cmp.Or(f.Queue, key.Queue) == key.Queue && cmp.Or(f.Region, key.Region) == key.Region
}

func (m *Memory) ListTickets(ctx context.Context, f Filter) ([]*Ticket, error) {
	return list(ctx, m, &m.tickets, f, f.SelectsTicket)
}

func (m *Memory) ListMatches(ctx context.Context, f Filter) ([]*Match, error) {
	wanted := func(match *Match) bool {
		running := !match.ReadyAt.IsZero() && match.EndedAt.IsZero()
		switch {
		case f.Live && !match.Live():
		case !f.ReadyBefore.IsZero() && (!running || !match.ReadyAt.Before(f.ReadyBefore)):
		case match.MatchedAt.Before(f.Since), !f.Until.IsZero() && !match.MatchedAt.Before(f.Until):
		case f.Player != "" && !m.played(f.Player, match):
		default:
			return f.takes(match.Queue, match.Region, string(match.State))
		}
		return false
	}
	if f.Backward {
		return m.newestMatches(ctx, f, wanted)
	}
	return list(ctx, m, &m.matches, f, wanted)
}

func (m *Memory) newestMatches(ctx context.Context, f Filter, wanted func(*Match) bool) ([]*Match, error) {
	found, err := gather(ctx, m, &m.matches, func(id string, match *Match) bool {
		older := cmp.Or(match.MatchedAt.Compare(f.AfterFormed), cmp.Compare(id, f.After)) < 0
		return (f.After == "" || older) && wanted(match)
	})
	matches := slices.SortedFunc(maps.Values(found), func(a, b *Match) int {
		return cmp.Or(b.MatchedAt.Compare(a.MatchedAt), cmp.Compare(b.ID, a.ID))
	})
	return matches[:min(len(matches), cmp.Or(f.Limit, len(matches)))], err
}

// played leaves out the matches from before a player was erased.
func (m *Memory) played(id string, match *Match) bool {
	return match.has(id) && !slices.Contains(m.erased[match.ID], id)
}

func (m *Memory) Erased(_ context.Context, matches ...string) (map[string][]string, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	erased := map[string][]string{}
	for _, id := range matches {
		if players := m.erased[id]; len(players) > 0 {
			erased[id] = slices.Clone(players)
		}
	}
	return erased, nil
}

func (m *Memory) ListPlayers(ctx context.Context, after string, limit int) ([]*Player, error) {
	return list(ctx, m, &m.players, Filter{After: after, Limit: limit}, func(*Player) bool { return true })
}

func (m *Memory) Rules(_ context.Context, past int) (*Rules, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.rules == nil || m.rules.Version <= past {
		return nil, nil
	}
	return m.rules, nil
}

func (m *Memory) Learned(_ context.Context, key Key) ([]byte, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return cmp.Or(m.owners[key], &owner{}).lesson, nil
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

// owner needs the lock.
func (m *Memory) owner(key Key) *owner {
	if m.owners[key] == nil {
		m.owners[key] = new(owner)
	}
	return m.owners[key]
}

func (m *Memory) Claim(_ context.Context, key Key, _ string) (Fence, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	o := m.owner(key)
	m.epoch++
	o.epoch = m.epoch
	o.retired = false
	return Fence{key, o.epoch}, nil
}

func (m *Memory) Retire(_ context.Context, f Fence) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if o := m.owners[f.Key]; o != nil && o.epoch == f.Epoch {
		o.epoch = 0
		o.retired = true
		o.retiredAt = m.now
	}
	return nil
}

func (m *Memory) Enrolled(context.Context) (keys []Key, err error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for key, o := range m.owners {
		if key != RatingActor && !o.retired {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, CompareKeys)
	return keys, nil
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
	for key := range m.listed.shared("") {
		keys[key] = true
	}
	for _, match := range m.matches.byID {
		if match.Live() {
			keys[KeyOf(match.Queue, match.Region)] = true
		}
	}
	return slices.SortedFunc(maps.Keys(keys), CompareKeys), nil
}

func (m *Memory) SharedTickets(_ context.Context, region string) (SharedTickets, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return m.listed.shared(region), nil
}

func (m *Memory) Compact(_ context.Context, h Horizon) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.tickets.compact(h.Tickets)
	m.matches.compact(h.Matches)
	maps.DeleteFunc(m.erased, func(match string, _ []string) bool { return m.matches.byID[match] == nil })
	m.dropIdlePlayers(h.Players)
	m.forgetErased()
	m.archive.compact(h.Sums)
	maps.DeleteFunc(m.owners, func(_ Key, o *owner) bool { return o.retired && o.retiredAt.Before(h.Regions) })
	old := sort.Search(len(m.journal), func(i int) bool { return !m.journal[i].At.Before(h.Events) })
	clear(m.journal[:old])
	m.journal = m.journal[old:]
	if len(m.journal) == 0 {
		m.journal = nil
	}
	return nil
}

// idleEvery is how far the horizon moves between two looks at every player.
const idleEvery = 10 * time.Minute

func (m *Memory) dropIdlePlayers(horizon time.Time) {
	m.players.shrink()
	if horizon.Before(m.idleLooked.Add(idleEvery)) {
		return
	}
	m.idleLooked = horizon
	idle := map[string]bool{}
	for id, p := range m.players.byID {
		if at := p.IdleAt(); !at.IsZero() && at.Before(horizon) {
			idle[id] = true
		}
	}
	for _, match := range m.matches.byID {
		if len(idle) == 0 {
			return
		}
		for _, s := range match.Everyone() {
			delete(idle, s.ID)
		}
	}
	for id := range idle {
		m.players.drop(id)
	}
}

func (m *Memory) Probe(context.Context) error { return nil }
func (m *Memory) OnDamage(func(error))        {}
func (m *Memory) Secret() []byte              { return m.secret }
func (m *Memory) RestoredAt() time.Time       { return time.Time{} }
func (m *Memory) Close() error                { return nil }
