package store

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/muster/muster/domain"
)

// wholeEnded is how many of the latest tickets to end a [Lean] store keeps whole.
const wholeEnded = 1024

// Lean is a store for a replay in which no result comes and nothing is looked up.
// It keeps only what can change a later match, and trusts its one writer.
// What grows with the trace has no pointers, so that the collector passes over it.
type Lean struct {
	*Memory // for the claims and the rules

	mu      sync.RWMutex
	tickets *idTable[leanTicket]
	shelf   []*Ticket // the live ones, with gaps
	gaps    []int32
	listed  listedTickets
	ended   [wholeEnded]*Ticket // a ring
	ends    int
	matches map[string]*Match // live
	players *idTable[leanPlayer]
	whole   map[string]*Player
	spare   []*Player // that were lent, and have come back
	written map[Key]bool
}

// A leanTicket is the time at which one ended, in Unix nanoseconds,
// or while it is live the complement of its place on the shelf.
type leanTicket int64

func (t leanTicket) live() bool   { return t < 0 }
func (t leanTicket) place() int32 { return int32(^t) }

// A leanPlayer has neither a cooldown nor a past. Any other takes a whole record.
type leanPlayer struct {
	protection float64
	ticket     int32 // one more than its place on the shelf, or 0
}

// NewLean returns an empty store.
func NewLean() *Lean {
	return &Lean{
		Memory: NewMemory(false), tickets: newIDTable[leanTicket](), matches: map[string]*Match{},
		players: newIDTable[leanPlayer](), whole: map[string]*Player{}, written: map[Key]bool{},
	}
}

// Tickets gives only the id of one that ended long ago. A request for that id is a conflict, and never a repeat.
func (l *Lean) Tickets(_ context.Context, ids ...string) ([]*Ticket, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	tickets := make([]*Ticket, len(ids))
	for i, digest := range l.tickets.digests(len(ids), func(i int) string { return ids[i] }) {
		if kept, _ := l.tickets.probe(digest); kept != nil {
			tickets[i] = l.unpackTicket(ids[i], *kept)
		}
	}
	return tickets, nil
}

func (l *Lean) unpackTicket(id string, kept leanTicket) *Ticket {
	if kept.live() {
		return l.shelf[kept.place()]
	}
	for _, t := range &l.ended {
		if t != nil && t.EndedAt.UnixNano() == int64(kept) && t.ID == id {
			return t
		}
	}
	return &Ticket{Ticket: domain.Ticket{TicketRequest: domain.TicketRequest{ID: id}, State: domain.TicketMatched}}
}

func (l *Lean) Matches(_ context.Context, ids ...string) ([]*Match, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	matches := make([]*Match, len(ids))
	for i, id := range ids {
		matches[i] = l.matches[id]
	}
	return matches, nil
}

// Players gives a blank record for one who is not known. A record is lent, unless it is kept whole: see [Revise].
func (l *Lean) Players(_ context.Context, ids ...string) ([]*Player, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	players := make([]*Player, len(ids))
	for i, digest := range l.players.digests(len(ids), func(i int) string { return ids[i] }) {
		players[i] = l.unpackPlayer(ids[i], l.players.insert(digest))
	}
	return players, nil
}

func (l *Lean) unpackPlayer(id string, row uint32) *Player {
	if p := l.whole[id]; p != nil {
		return p
	}
	var p *Player
	if last := len(l.spare) - 1; last >= 0 {
		p, l.spare = l.spare[last], l.spare[:last]
	} else {
		p = new(Player)
	}
	kept := l.players.value(row)
	*p = Player{ID: id, Loan: row, Protection: kept.protection}
	if kept.ticket > 0 {
		p.Ticket = l.shelf[kept.ticket-1].ID
	}
	return p
}

// Commit does not wait for a large batch to be written, as [Memory.Commit] does not.
func (l *Lean) Commit(ctx context.Context, b *Batch) error {
	l.mu.Lock()
	if len(b.Changes) < largeBatch {
		l.write(*b)
	} else {
		go l.write(*b)
	}
	if len(b.Lessons) == 0 {
		return nil
	}
	return l.Memory.Commit(ctx, &Batch{At: b.At, Lessons: b.Lessons})
}

// write gives the lock back.
func (l *Lean) write(b Batch) {
	defer l.mu.Unlock()
	for _, f := range b.Fences {
		l.written[f.Key] = true
	}
	for i, digest := range l.tickets.digests(len(b.Changes), func(i int) string { return b.Changes[i].ID() }) {
		switch c := b.Changes[i]; {
		case c.Match == nil:
			l.keepTicket(c.Ticket, l.tickets.value(l.tickets.insert(digest)))
		case c.Match.Live():
			l.matches[c.Match.ID] = c.Match
		default:
			delete(l.matches, c.Match.ID)
		}
	}
	for _, p := range b.Players {
		l.keepPlayer(p)
	}
}

func (l *Lean) keepTicket(t *Ticket, kept *leanTicket) {
	l.listed.note(t)
	switch {
	case t.State.Final():
		if kept.live() {
			l.shelf[kept.place()] = nil
			l.gaps = append(l.gaps, kept.place())
		}
		*kept = leanTicket(t.EndedAt.UnixNano())
		l.ended[l.ends%wholeEnded] = t
		l.ends++
	case kept.live():
		l.shelf[kept.place()] = t
	case len(l.gaps) == 0:
		*kept = ^leanTicket(len(l.shelf))
		l.shelf = append(l.shelf, t)
	default:
		place := l.gaps[len(l.gaps)-1]
		*kept = ^leanTicket(place)
		l.shelf[place] = t
		l.gaps = l.gaps[:len(l.gaps)-1]
	}
}

func (l *Lean) keepPlayer(p *Player) {
	row := p.Loan
	if row == 0 {
		row = l.players.insert(l.players.digest(p.ID))
	}
	if len(p.Queues) > 0 || p.Cooldown != (Cooldown{}) {
		p.Loan = 0
		l.whole[p.ID] = p
		return
	}
	kept := l.players.value(row)
	*kept = leanPlayer{protection: p.Protection}
	delete(l.whole, p.ID)
	if p.Ticket != "" {
		kept.ticket = l.tickets.find(p.Ticket).place() + 1
	}
	if p.Loan != 0 {
		l.spare = append(l.spare, p)
	}
}

// Compact frees the ids of tickets that ended before the horizon.
func (l *Lean) Compact(_ context.Context, h Horizon) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	horizon := leanTicket(h.Tickets.UnixNano())
	l.tickets.deleteFunc(func(t leanTicket) bool { return !t.live() && t < horizon })
	return nil
}

// ListTickets has a region's live ones on its first page.
func (l *Lean) ListTickets(_ context.Context, f Filter) ([]*Ticket, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if !l.lists(f) {
		return nil, nil
	}
	elsewhere := func(t *Ticket) bool { return t == nil || KeyOf(t.Queue, t.Region) != f.Key }
	return slices.DeleteFunc(slices.Clone(l.shelf), elsewhere), nil
}

func (l *Lean) SharedTickets(_ context.Context, region string) (SharedTickets, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.listed.shared(region), nil
}

// ListMatches is as ListTickets.
func (l *Lean) ListMatches(_ context.Context, f Filter) ([]*Match, error) {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if !l.lists(f) {
		return nil, nil
	}
	elsewhere := func(m *Match) bool { return KeyOf(m.Queue, m.Region) != f.Key }
	return slices.DeleteFunc(slices.Collect(maps.Values(l.matches)), elsewhere), nil
}

// lists is false for a region that has never had a record, so that starting many stays cheap.
func (l *Lean) lists(f Filter) bool { return f.Live && f.After == "" && l.written[f.Key] }
