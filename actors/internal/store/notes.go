package store

import (
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// Notes are what regions and the roster keep on a record for themselves. A store holds them as JSON.

// TicketNotes may change with each revision of a ticket.
type TicketNotes struct {
	// Seq is its place in line, for as long as its region's epoch is Epoch.
	Seq   uint64 `json:"seq,omitempty"`
	Epoch int64  `json:"epoch,omitempty"`
	// TimeoutFrom stands in for QueuedAt in a successor, whose timeout stood still during its match.
	TimeoutFrom time.Time `json:"timeout_from,omitzero"`
	// CancelWanted means that a cancel came during placement. It takes effect if that fails.
	CancelWanted bool `json:"cancel_wanted,omitempty"`
	// FirstBody is a digest of the request that made it, once its players have changed.
	FirstBody string `json:"first_body,omitempty"`
	// Join is set while it is on its way into a running match.
	Join *Join `json:"join,omitempty"`
}

// A Join is one ticket's part in filling a running match's seats.
type Join struct {
	ID      string    `json:"id"` // shared by the tickets that join together
	PlaceBy time.Time `json:"place_by,omitzero"`
	// Seats has one a player. Their teams count in the queue's shape.
	Seats []domain.TicketSeat `json:"seats"`
}

// MatchNotes may change with each revision of a match.
type MatchNotes struct {
	// Places has each team's index in the queue's shape. It is nil if no team was left out.
	Places []int `json:"places,omitempty"`
}

// PlayerNotes are what is kept of a player in each queue.
type PlayerNotes struct {
	Queues []QueueNotes `json:"queues,omitempty"`
}

// QueueNotes are one queue's.
type QueueNotes struct {
	Queue string `json:"queue"` // in lower case
	// The cooldown that is limited to this queue.
	Offences       int       `json:"offences,omitempty"`
	PenalisedUntil time.Time `json:"penalised_until,omitzero"`
	Past           *Past     `json:"past,omitempty"`
}

// A Past is what a player's earlier matches in a queue mean for their next.
type Past struct{}

// Empty reports whether the notes say nothing.
func (n PlayerNotes) Empty() bool { return len(n.Queues) == 0 }

// In returns the notes of a queue, which are blank if there are none.
func (n PlayerNotes) In(queue string) QueueNotes {
	queue = strings.ToLower(queue)
	for _, notes := range n.Queues {
		if notes.Queue == queue {
			return notes
		}
	}
	return QueueNotes{Queue: queue}
}

// Put replaces the notes of one queue, in a new slice.
func (n *PlayerNotes) Put(notes QueueNotes) {
	n.Queues = slices.DeleteFunc(slices.Clone(n.Queues), func(old QueueNotes) bool { return old.Queue == notes.Queue })
	if notes != (QueueNotes{Queue: notes.Queue}) {
		n.Queues = append(n.Queues, notes)
	}
}
