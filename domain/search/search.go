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
	// Failing names the sites that take no matches now.
	Failing []string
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
	// Sites has the bits of those that open to it by then and those that are failing, or is 0 in a queue without sites.
	Sites uint64
	slack slack
}

// helped reports whether an arrival inside the two half-widths may change the sleeper's answer.
func (s *Sleeper) helped(by *Entry) bool {
	if by.Traits&s.Wants == 0 {
		return false
	}
	return s.Anchor.pool == by.pool && (s.Sites == 0 || by.more == nil || siteSet(s.Sites)&by.more.sites != 0)
}

func seconds(nanoseconds int64) float64 { return float64(nanoseconds) * 1e-9 }
