package store

import (
	"context"
	"slices"
	"sync"

	"github.com/muster/muster/domain"
)

// wholeEnded is how many of the latest tickets to end a [Lean] store keeps whole.
const wholeEnded = 8192

// Lean is a store for a replay in which no result comes and nothing is looked up.
// It keeps only what can change a later match, and trusts its one writer.
type Lean struct {
	*Memory // for the claims and the rules

	mu      sync.RWMutex
	tickets map[string]*Ticket
	ended   []leanEnd         // in order
	matches map[string]*Match // live
	players map[string]leanPlayer
	queued  map[string]string // each waiting player's ticket
	whole   map[string]*Player
	kinds   []leanKind
	indexes map[leanKind]int
	written map[Key]bool
}

type leanEnd struct {
	ticket string
	at     int64
}

// forgotten stands for a ticket of which only the id is kept. A request for that id is a conflict, and never a repeat.
var forgotten = &Ticket{Ticket: domain.Ticket{State: domain.TicketMatched}}

// A leanPlayer is a start's MMR, and the index of the rest of what there is to say. At -1 that takes a whole record.
type leanPlayer struct {
	mmr  float64
	kind int
}

// A leanKind is shared by many players.
type leanKind struct {
	pool       string // of their one start, if they have it
	protection float64
}

// NewLean returns an empty store.
func NewLean() *Lean {
	return &Lean{
		Memory: NewMemory(false), tickets: map[string]*Ticket{}, matches: map[string]*Match{}, players: map[string]leanPlayer{}, written: map[Key]bool{},
		queued: map[string]string{}, whole: map[string]*Player{}, indexes: map[leanKind]int{},
	}
}

func each[R any](l *Lean, ids []string, find func(id string) *R) ([]*R, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	records := make([]*R, len(ids))
	for i, id := range ids {
		records[i] = find(id)
	}
	return records, nil
}

func (l *Lean) Tickets(_ context.Context, ids ...string) ([]*Ticket, error) {
	return each(l, ids, func(id string) *Ticket {
		t := l.tickets[id]
		if t == forgotten {
			t = new(*forgotten)
			t.ID = id
		}
		return t
	})
}

func (l *Lean) Matches(_ context.Context, ids ...string) ([]*Match, error) {
	return each(l, ids, func(id string) *Match { return l.matches[id] })
}

func (l *Lean) Players(_ context.Context, ids ...string) ([]*Player, error) {
	return each(l, ids, func(id string) *Player {
		kept, known := l.players[id]
		if !known {
			return nil
		} else if kept.kind < 0 {
			return l.whole[id]
		}
		kind := l.kinds[kept.kind]
		p := &Player{ID: id, Ticket: l.queued[id], Protection: kind.protection}
		if kind.pool != "" {
			p.Starts = []Start{{kind.pool, kept.mmr}}
		}
		return p
	})
}

func (l *Lean) Commit(ctx context.Context, b *Batch) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range b.Fences {
		l.written[f.Key] = true
	}
	for _, c := range b.Changes {
		switch {
		case c.Match != nil && c.Match.Live():
			l.matches[c.Match.ID] = c.Match
		case c.Match != nil:
			delete(l.matches, c.Match.ID)
		case c.Ticket.State.Final():
			l.end(c.Ticket)
		default:
			l.tickets[c.Ticket.ID] = c.Ticket
		}
	}
	for _, p := range b.Players {
		l.keep(p)
	}
	if len(b.Lessons) == 0 {
		return nil
	}
	return l.Memory.Commit(ctx, &Batch{At: b.At, Lessons: b.Lessons})
}

func (l *Lean) end(t *Ticket) {
	l.tickets[t.ID], l.ended = t, append(l.ended, leanEnd{t.ID, t.EndedAt.UnixNano()})
	if older := len(l.ended) - 1 - wholeEnded; older >= 0 {
		l.tickets[l.ended[older].ticket] = forgotten
	}
}

func (l *Lean) keep(p *Player) {
	if len(p.Starts) > 1 || len(p.Queues) > 0 || p.Cooldown != (Cooldown{}) {
		l.players[p.ID], l.whole[p.ID] = leanPlayer{kind: -1}, p
		return
	}
	if delete(l.whole, p.ID); p.Ticket == "" {
		delete(l.queued, p.ID)
	} else {
		l.queued[p.ID] = p.Ticket
	}
	kind, mmr := leanKind{protection: p.Protection}, 0.0
	if len(p.Starts) == 1 {
		kind.pool, mmr = p.Starts[0].Pool, p.Starts[0].MMR
	}
	index, known := l.indexes[kind]
	if !known {
		index = len(l.kinds)
		l.kinds, l.indexes[kind] = append(l.kinds, kind), index
	}
	l.players[p.ID] = leanPlayer{mmr, index}
}

// Compact frees the ids of tickets that ended before the horizon.
func (l *Lean) Compact(_ context.Context, h Horizon) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	horizon := h.Tickets.UnixNano()
	l.ended = slices.DeleteFunc(l.ended, func(e leanEnd) bool {
		if e.at < horizon {
			delete(l.tickets, e.ticket)
		}
		return e.at < horizon
	})
	return nil
}

// ListTickets has a region's live ones on its first page. It looks for them only if the region has ever had one, so that starting many stays cheap.
func (l *Lean) ListTickets(_ context.Context, f Filter) ([]*Ticket, error) {
	return listLive(l, l.tickets, f, func(t *Ticket) bool { return !t.State.Final() && KeyOf(t.Queue, t.Region) == f.Key }), nil
}

// ListMatches is as ListTickets.
func (l *Lean) ListMatches(_ context.Context, f Filter) ([]*Match, error) {
	return listLive(l, l.matches, f, func(m *Match) bool { return KeyOf(m.Queue, m.Region) == f.Key }), nil
}

func listLive[R any](l *Lean, table map[string]*R, f Filter, wanted func(*R) bool) (records []*R) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if !f.Live || f.After != "" || !l.written[f.Key] {
		return nil
	}
	for _, r := range table {
		if wanted(r) {
			records = append(records, r)
		}
	}
	return records
}
