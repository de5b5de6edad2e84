// Package search finds matches among waiting tickets, in three ways: credit,
// classic and narrowing. A search is a pure function of its [Batch], so the
// same batch gives the same outcome on any matcher.
package search

import (
	"math"

	"github.com/muster/muster/domain"
)

// Never is the time of something that will not happen. Times here are Unix nanoseconds.
const Never = math.MaxInt64

// A Search keeps scratch memory between runs, so each matcher needs its own.
type Search interface {
	Run(Batch) Outcome
}

// New returns the search that a queue's rules name.
func New(q *domain.Queue) Search {
	switch q.Search {
	case domain.SearchClassic:
		return newClassic(q)
	case domain.SearchNarrowing:
		return narrowing{q, newShape(q)}
	}
	return newCredit(q)
}

// Local reports whether a queue's search looks only around the anchors that it
// is given. Such a search can run on stripes of the queue at once, and says
// when anchors may sleep. The others need the whole queue on every tick.
func Local(q *domain.Queue) bool { return q.Search == domain.SearchCredit }

// A Batch is one matcher's work.
type Batch struct {
	Now int64
	// Tickets is in [Compare] order. It holds every ticket of the stripe within [Span] of an anchor.
	Tickets []*Entry
	// Anchors are positions in Tickets.
	Anchors []int
	// Below and Above are the MMR of the nearest tickets outside the stripe, or infinite.
	Below, Above float64
	// Absent has traits that no ticket of the whole queue has.
	Absent Traits
	// Memo is what the last run on this queue handed back.
	Memo Memo
}

// An Outcome accounts once for each anchor of a local search that no line-up took.
type Outcome struct {
	// Lineups share no ticket.
	Lineups []Lineup
	// Cut anchors found too few tickets before the stripe's end, and should go again on a wider one.
	Cut []*Entry
	// Restless anchors may succeed on the next tick.
	Restless []*Entry
	Sleepers []Sleeper
	Memo     Memo
}

// A Sleeper is an anchor that provably proposes nothing up to and including
// Until, unless a ticket with one of Wants arrives within the two half-widths.
// No departure can help it.
type Sleeper struct {
	Anchor       *Entry
	Until        int64
	MMR, Latency float64
	Wants        Traits
}

// A Lineup is a proposed match.
type Lineup struct {
	Anchor *Entry
	// Seats holds the first team and then the second, each in the order of the queue's roles.
	Seats []Seat
	Cost  domain.Cost
}

// A Seat is taken by one player of a ticket.
type Seat struct {
	Entry  *Entry
	Player int
	Fit    domain.Fit
}

// ids lists the line-up's tickets, each once.
func (l Lineup) ids() (ids []string) {
	for _, s := range l.Seats {
		if s.Player == 0 {
			ids = append(ids, s.Entry.Ticket.ID)
		}
	}
	return ids
}

func seconds(nanoseconds int64) float64 { return float64(nanoseconds) * 1e-9 }
