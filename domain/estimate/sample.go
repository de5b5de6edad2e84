package estimate

import (
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

const (
	// A sample keeps the last mostMatched tickets to be matched. Past fewestMatched, it drops them at matchedMemory.
	mostMatched, fewestMatched = 512, 64
	matchedMemory              = 15 * time.Minute
	// A survey passes over at most mostWaiting of the waiting tickets, and asks the rules about at most mostAsked
	// tickets.
	mostWaiting, mostAsked = 2048, 256
	// stepsPerAsk is how many steps of a costly rule count as one more ticket asked about.
	stepsPerAsk = 32
	// enoughMet is how many tickets a survey must meet to know what share of them it can.
	enoughMet = 8
	// usualReach is about how far in MMR most players are from those whom they meet.
	usualReach = 200
	// mostHalvings is the key of the narrowest reach.
	mostHalvings = 8
)

// A neighbour is a ticket of the sample, with what spares most looks at its entry.
type neighbour struct {
	mmr       float64
	signature search.Signature
	entry     *search.Entry
	wait      *Wait // nil once it is matched
	matchedAt int64
}

// A sample is the tickets that wait, and those that were lately matched, which stand for those who will come.
// It finds how many of them a ticket can meet by asking the search, and so knows no rule itself.
type sample struct {
	sight   *search.Sight
	waiting []neighbour
	matched []neighbour // oldest first
	// personal counts those of both that may shut others out.
	personal int
	least    int // players in a match
	// fresh keeps a new ticket's first survey, by its place in line, from its estimate until it is followed.
	fresh [64]surveyed
}

type surveyed struct {
	seq uint64
	reach
}

func newSample(q *domain.Queue) sample {
	return sample{sight: search.NewSight(q), least: q.FewestPlayers()}
}

func (s *sample) count(e *search.Entry, by int) {
	if e.Personal() {
		s.personal += by
	}
}

func (s *sample) add(w *Wait, e *search.Entry) {
	w.place = int32(len(s.waiting))
	s.waiting = append(s.waiting, neighbour{mmr: e.MMR, signature: s.sight.Signature(e), entry: e, wait: w})
	s.count(e, 1)
}

func (s *sample) remove(w *Wait) neighbour {
	gone, last := s.waiting[w.place], len(s.waiting)-1
	s.waiting[w.place] = s.waiting[last]
	s.waiting[w.place].wait.place = w.place
	s.waiting[last] = neighbour{}
	s.waiting = s.waiting[:last]
	if last == 0 && cap(s.waiting) > mostWaiting {
		s.waiting = nil
	}
	s.count(gone.entry, -1)
	return gone
}

// keep remembers a ticket that was matched, and forgets the oldest.
func (s *sample) keep(n neighbour, now int64) {
	n.wait, n.matchedAt = nil, now
	s.matched = append(s.matched, n)
	s.count(n.entry, 1)
	for len(s.matched) > fewestMatched {
		oldest := &s.matched[0]
		if len(s.matched) <= mostMatched && now-oldest.matchedAt < int64(matchedMemory) {
			return
		}
		s.count(oldest.entry, -1)
		*oldest = neighbour{}
		s.matched = s.matched[1:]
	}
}

// find returns the waiting ticket with an id, or nil.
func (s *sample) find(id string, mmr float64) *search.Entry {
	for i := range s.waiting {
		if n := &s.waiting[i]; n.mmr == mmr && n.entry.Ticket.ID == id {
			return n.entry
		}
	}
	return nil
}

// newest returns the waiting tickets that a survey passes over.
func (s *sample) newest() []neighbour { return s.waiting[max(0, len(s.waiting)-mostWaiting):] }
