// Package search finds matches among waiting tickets. A search is a pure function of its [Batch], so the
// same batch gives the same outcome on any matcher. docs/matching.md explains it.
//
// The default search is the loop in credit.go, and each of its steps is a package under internal. This package
// is exported only because Muster's own folders import it, and promises nothing to other programs.
package search

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/baseline"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/reach"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// These are what the steps share with the search's callers.
type (
	// An Entry is a waiting ticket as a search sees it. Get one from [Worth].
	Entry = ticket.Entry
	// Traits say what a ticket can offer: its roles and its size.
	Traits = ticket.Traits
	// A Standing is what is remembered of a player when their ticket is admitted.
	Standing = ticket.Standing
	// A PastMatch is the others in one of a player's matches.
	PastMatch = ticket.PastMatch
	// A SideHistory is the sides that a player has had in a queue.
	SideHistory = ticket.SideHistory
	// Worth is what a region has learned that waiting is worth.
	Worth = price.Worth
	// A Lineup is a proposed match.
	Lineup = draft.Lineup
	// A Seat is one player's place in it.
	Seat = draft.Placed
	// A Failure is an expression that failed as it ran.
	Failure = rule.Failure
	// A Memo is what the narrowing search remembers between ticks.
	Memo = baseline.Memo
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
		return classic{baseline.NewClassic(q)}
	case domain.SearchNarrowing:
		return narrowing{baseline.NewNarrowing(q)}
	}
	return &credit{pipeline: newPipeline(q)}
}

// Local reports whether a queue's search looks only around the anchors that it
// is given. Such a search can run on stripes of the queue at once, and says
// when anchors may sleep. The others need the whole queue on every tick.
func Local(q *domain.Queue) bool { return q.Search == domain.SearchCredit }

// Span is how far in MMR a local search may look from an anchor.
func Span(q *domain.Queue, anchor *Entry, now int64) float64 {
	return anchor.Windows(q, pace.Horizon(q, anchor, now)).MMRWidth + margin
}

// Compare orders entries by MMR, and then oldest first.
func Compare(a, b *Entry) int { return ticket.Compare(a, b) }

// SiteBit is the bit of a site in the sets of an [Entry] and a [Sleeper].
func SiteBit(q *domain.Queue, site string) uint64 { return ticket.SiteOf(q, site).Bit }

// A Batch is one matcher's work.
type Batch struct {
	Now int64
	// Tickets is in [Compare] order. It holds every ticket of the stripe within [Span] of an anchor.
	Tickets []*Entry
	// Anchors are positions in Tickets.
	Anchors []int
	// Omitted counts the stripe's other tickets, which no anchor can see.
	Omitted int
	// Below and Above are the MMR of the nearest tickets outside the stripe, or infinite.
	Below, Above float64
	// Absent has traits that no ticket of the whole queue has.
	Absent Traits
	// Failing names the sites that take no matches now.
	Failing []string
	// Memo is what the last run on this queue handed back.
	Memo Memo
}

func (b *Batch) forReach() reach.Batch {
	return reach.Batch{
		Now: b.Now, Tickets: b.Tickets, Below: b.Below, Above: b.Above, Absent: b.Absent, Failing: b.Failing,
	}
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
	Failures []Failure
}

type classic struct{ *baseline.Classic }

func (c classic) Run(b Batch) Outcome { return Outcome{Lineups: c.Match(b.Tickets, b.Now)} }

type narrowing struct{ *baseline.Narrowing }

func (n narrowing) Run(b Batch) Outcome {
	lineups, memo := n.Match(b.Tickets, b.Now, b.Memo)
	return Outcome{Lineups: lineups, Memo: memo}
}
