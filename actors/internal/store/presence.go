package store

import (
	"iter"
	"slices"

	"github.com/muster/muster/domain"
)

// A ticket in several queues has one record. Its own request and standings are those of the queue that last
// wrote it, and Others has them for each of the rest. Whichever has taken it is alone in writing it.

// A Presence is a ticket as one of its queues admitted it.
type Presence struct {
	Request   domain.TicketRequest `json:"request"`
	Standings []Standing           `json:"standings,omitempty"`
	// Seq is its place in that queue's line, for as long as the region's epoch is Epoch.
	Seq   uint64 `json:"seq,omitempty"`
	Epoch int64  `json:"epoch,omitempty"`
}

// Open reports whether each of a ticket's queues may search with it.
func (t *Ticket) Open() bool { return t.State == domain.TicketSearching && !t.Taken }

// Contested reports whether a queue must take the ticket before it changes it, since another may get there first.
func (t *Ticket) Contested() bool { return len(t.Others) > 0 && t.Open() }

// SameRevision reports whether two records are one state of one ticket. An id may be used again, in time.
func (t *Ticket) SameRevision(other *Ticket) bool {
	return other != nil && t.Revision == other.Revision && t.QueuedAt.Equal(other.QueuedAt)
}

// Keys lists the regions of a ticket's queues, that of its own request first.
func (t *Ticket) Keys() []Key {
	keys := []Key{KeyOf(t.Queue, t.Region)}
	for i := range t.Others {
		keys = append(keys, KeyOf(t.Others[i].Request.Queue, t.Others[i].Request.Region))
	}
	return keys
}

// In returns the record as one of its queues has it, or nil if that is none of them.
func (t *Ticket) In(queue string) *Ticket {
	for seen := range t.InEach() {
		if SameQueue(seen.Queue, queue) {
			return seen
		}
	}
	return nil
}

// InEach yields the record itself, and then the record as each of Others has it.
func (t *Ticket) InEach() iter.Seq[*Ticket] {
	return func(yield func(*Ticket) bool) {
		more := yield(t)
		for i := 0; more && i < len(t.Others); i++ {
			more = yield(t.swapped(i))
		}
	}
}

// Requests returns the ticket's in each of its queues, in the order of [Ticket.InEach].
func (t *Ticket) Requests() (each []domain.TicketRequest) {
	for seen := range t.InEach() {
		each = append(each, seen.TicketRequest)
	}
	return each
}

// Map changes the request or the standings in each of a ticket's queues. The change returns a copy, if it makes any.
func (t *Ticket) Map(change func(*Ticket) *Ticket) *Ticket {
	next := change(t)
	if len(t.Others) == 0 {
		return next
	}
	next = new(*next)
	next.Others = make([]Presence, len(t.Others))
	for i := range t.Others {
		next.Others[i] = change(t.swapped(i)).Presence()
	}
	return next
}

func (t *Ticket) swapped(other int) *Ticket {
	seen := *t
	seen.TicketRequest, seen.Standings = t.Others[other].Request, t.Others[other].Standings
	seen.Seq, seen.Epoch = t.Others[other].Seq, t.Others[other].Epoch
	seen.ID, seen.Queues = t.ID, t.Queues
	seen.Others = slices.Clone(t.Others)
	seen.Others[other] = t.Presence()
	seen.Edition = 0 // so that its next change stores this body
	return &seen
}

// Presence returns the record's own, without what is the same in all of its queues.
func (t *Ticket) Presence() Presence {
	own := Presence{t.TicketRequest, t.Standings, t.Seq, t.Epoch}
	own.Request.ID, own.Request.Queues = "", nil
	return own
}

// Without returns the record as it is once it has left some queues, or nil if none remains.
func (t *Ticket) Without(left func(queue string) bool) *Ticket {
	queues := slices.DeleteFunc(slices.Clone(t.Queues), left)
	if len(queues) == 0 {
		return nil
	}
	rest := *t.In(queues[0])
	rest.Queues = queues
	remains := func(queue string) bool { return !left(queue) }
	rest.LeftQueues = slices.Concat(t.LeftQueues, slices.DeleteFunc(slices.Clone(t.Queues), remains))
	rest.Others = slices.DeleteFunc(slices.Clone(rest.Others), func(p Presence) bool { return left(p.Request.Queue) })
	return &rest
}

// SameQueue reports whether two names are of one queue, however the rules spelled it.
func SameQueue(a, b string) bool { return KeyOf(a, "") == KeyOf(b, "") }

// SharedTickets has, by region, the revision of each searching ticket that lists its queues.
type SharedTickets map[Key]map[string]int

// Add notes a ticket in one region.
func (p SharedTickets) Add(key Key, ticket string, revision int) {
	if p[key] == nil {
		p[key] = map[string]int{}
	}
	p[key][ticket] = revision
}

// Of returns one region's, and never nil.
func (p SharedTickets) Of(key Key) map[string]int {
	if p[key] == nil {
		return map[string]int{}
	}
	return p[key]
}

// Shared reports whether a ticket belongs among the [SharedTickets].
func (t *Ticket) Shared() bool { return len(t.Queues) > 0 && t.State == domain.TicketSearching }

// listedTickets has those of a store in memory. The zero value is ready.
type listedTickets struct{ byID map[string]*Ticket }

func (l *listedTickets) note(t *Ticket) {
	if !t.Shared() {
		delete(l.byID, t.ID)
		return
	}
	if l.byID == nil {
		l.byID = map[string]*Ticket{}
	}
	l.byID[t.ID] = t
}

func (l *listedTickets) shared(region string) SharedTickets {
	all := SharedTickets{}
	for _, t := range l.byID {
		for _, key := range t.Keys() {
			if region == "" || region == key.Region {
				all.Add(key, t.ID, t.Revision)
			}
		}
	}
	return all
}
