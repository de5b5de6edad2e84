// Package ticket is a waiting ticket as the search sees it: packed, with its tags and sites hashed,
// and never changed. It describes tickets and judges none.
package ticket

import (
	"cmp"
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/shape"
)

// An Entry is a waiting ticket. Its times are Unix nanoseconds.
type Entry struct {
	MMR, Latency float64 // the players' means
	QueuedAt     int64
	// Since is when its newest player came. Its windows and limits relax from then.
	Since     int64
	TimeoutAt int64
	Seq       uint64 // lower is older
	// Worth is the credit that each player starts with, and Pace how fast they earn more at first.
	Worth, Pace float32
	Traits      Traits
	// Picky is set if one of its players shuts others out, and Sheltered if they keep everyone within its MMR window.
	Picky, Sheltered bool

	Players []Player
	solo    [1]Player // backs Players for most tickets
	sites   *sites    // nil in a queue without any
	Ticket  *domain.Ticket
}

// Traits say what a ticket can offer: the low byte has a bit for each role that one of its
// players picked, and the high byte the bit of its party size. Parties of 8 and more share one.
type Traits uint16

// AnyTrait is every trait. Each ticket has some of it.
const AnyTrait Traits = math.MaxUint16

// SizeTrait is the trait of parties of a size.
func SizeTrait(size int) Traits { return 1 << (shape.MaxRoles - 1 + min(size, 8)) }

// New describes a normalised ticket. Standings has one a player, or is nil.
func New(q *domain.Queue, s *shape.Shape, t *domain.Ticket, seq uint64, standings []Standing) *Entry {
	queuedAt := t.QueuedAt.UnixNano()
	e := &Entry{
		QueuedAt: queuedAt, Since: queuedAt, TimeoutAt: queuedAt + int64(q.Timeout), Seq: seq,
		Pace: 1, Traits: SizeTrait(len(t.Players)), Ticket: t,
	}
	e.MMR, e.Latency = t.Means()
	e.Players = e.solo[:0]
	for i := range t.Players {
		standing := &noStanding
		if standings != nil {
			standing = &standings[i]
		}
		p := newPlayer(q, s, &t.TicketRequest, i, standing)
		e.Players = append(e.Players, p)
		e.Since = max(e.Since, p.Since)
		e.Traits |= Traits(p.Picks.Any())
		e.Sheltered = e.Sheltered || standing.Sheltered
		e.Picky = e.Picky || p.shutsOut()
	}
	if len(q.Sites) > 0 {
		e.sites = sitesOf(q, t)
	}
	return e
}

// Personal reports whether the ticket is picky or sheltered, and so brings rules of its own to a match.
func (e *Entry) Personal() bool { return e.Picky || e.Sheltered }

// Size is the number of players.
func (e *Entry) Size() int { return len(e.Players) }

// WaitS is the wait that the ticket's limits follow at a time. It is 0 before its newest player came.
func (e *Entry) WaitS(at int64) float64 { return Seconds(max(at, e.Since) - e.Since) }

// Seconds converts a span of time.
func Seconds(nanoseconds int64) float64 { return float64(nanoseconds) * 1e-9 }

// InnerSpread is how far a party's players lie from its mean, summed.
func (e *Entry) InnerSpread() (sum float64) {
	for i := range e.Players {
		sum += math.Abs(e.Players[i].MMR - e.MMR)
	}
	return sum
}

// Compare orders entries by MMR, and then oldest first.
func Compare(a, b *Entry) int {
	switch {
	case a.MMR < b.MMR:
		return -1
	case a.MMR > b.MMR:
		return 1
	}
	return ByAge(a, b)
}

// ByAge orders entries oldest first.
func ByAge(a, b *Entry) int { return cmp.Compare(a.Seq, b.Seq) }
