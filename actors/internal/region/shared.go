package region

import (
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// shared keeps track of a region's live tickets that list their queues.
type shared struct {
	tickets map[string]*ticket
	places  map[uint64]bool // theirs in line
	// visiting has those that count as live in another region: the first of their queues, while they search.
	visiting map[string]bool
}

func newShared() shared { return shared{map[string]*ticket{}, map[uint64]bool{}, map[string]bool{}} }

// note follows each change of a ticket's record.
func (s shared) note(t *ticket) {
	record := t.record
	if len(record.Queues) == 0 {
		return
	}
	s.tickets[record.ID] = t
	s.places[t.entry.Seq] = true
	delete(s.visiting, record.ID)
	if record.State == domain.TicketSearching && !store.SameQueue(record.Queue, record.Queues[0]) {
		s.visiting[record.ID] = true
	}
}

func (s shared) forget(id string) {
	if t := s.tickets[id]; t != nil {
		delete(s.tickets, id)
		delete(s.places, t.entry.Seq)
		delete(s.visiting, id)
	}
}

// differingFrom lists the tickets that have another revision in the store, or that only one of the two has.
func (s shared) differingFrom(stored map[string]int) (ids []string) {
	for id, revision := range stored {
		if t := s.tickets[id]; t == nil || t.record.Revision != revision {
			ids = append(ids, id)
		}
	}
	for id := range s.tickets {
		if stored[id] == 0 {
			ids = append(ids, id)
		}
	}
	return ids
}
