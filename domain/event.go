package domain

import "time"

// An Event reports a stored change to a ticket or a match. Exactly one of the
// two is set, as it stood after the change.
type Event struct {
	// Cursor counts events from 1, without gaps but where the store was restored from a backup.
	Cursor uint64
	At     time.Time
	Ticket *Ticket
	Match  *Match
	// Updated is set if a match changed, and not its state: its seats or its offer did.
	Updated bool
	// OtherQueues has the request of a searching ticket as each of its other queues took it.
	OtherQueues []TicketRequest
}

// Type is "ticket.STATE", "match.STATE", "match.updated", or
// "ticket.match_aborted" for a matched ticket whose match was aborted after it was ready.
func (e Event) Type() string {
	switch {
	case e.Updated:
		return "match.updated"
	case e.Match != nil:
		return "match." + string(e.Match.State)
	case e.Ticket.lostItsMatch():
		return "ticket.match_aborted"
	}
	return "ticket." + string(e.Ticket.State)
}

// lostItsMatch goes by the reason too, since a joiner who was sent back from a match may be seated in it later.
func (t *Ticket) lostItsMatch() bool {
	if t.State != TicketMatched || t.LastAbort == nil {
		return false
	}
	return t.LastAbort.MatchID == t.MatchID && t.LastAbort.Reason == ReasonDodged
}

// A NeighbourhoodChange is news of the tickets searching near a point.
type NeighbourhoodChange struct {
	Type    ChangeType  `json:"type"`
	Tickets []Neighbour `json:"tickets"`
}

// A ChangeType says what a [NeighbourhoodChange] reports.
type ChangeType string

// A watch starts with a snapshot, which arrivals and departures then change.
const (
	ChangeSnapshot  ChangeType = "snapshot"
	ChangeArrival   ChangeType = "arrival"
	ChangeDeparture ChangeType = "departure"
)

// A Neighbour is a searching ticket as a watcher sees it.
type Neighbour struct {
	ID        string    `json:"id"`
	MMR       float64   `json:"mmr"`
	LatencyMS float64   `json:"latency_ms"`
	Players   int       `json:"players"`
	QueuedAt  time.Time `json:"queued_at"`
}
