package domain

import "time"

// A LastSearch is how a player's latest search ended. It outlasts its ticket.
type LastSearch struct {
	TicketID string      `json:"ticket_id"`
	Queue    string      `json:"queue"`
	Region   string      `json:"region"`
	State    TicketState `json:"state"`
	// Reason and Detail say why it ended with no match, or that its match was aborted afterwards.
	Reason Reason `json:"reason,omitempty"`
	Detail string `json:"detail,omitempty"`
	// MatchID is of the match that it found, or that it ended in or last came back from.
	MatchID string    `json:"match_id,omitempty"`
	WaitS   float64   `json:"wait_s"`
	EndedAt time.Time `json:"ended_at"`
}

// A Penalty is a cooldown that is in force.
type Penalty struct {
	Queue string    `json:"queue,omitempty"` // empty if it holds in all
	Until time.Time `json:"until"`
	// Offences counts those that are not forgotten yet, each of which lengthens the next cooldown.
	Offences int           `json:"offences,omitempty"`
	Cause    *PenaltyCause `json:"cause,omitempty"` // nil if an earlier release gave it
}

// A PenaltyCause is what earned a cooldown.
type PenaltyCause struct {
	// Reason is declined, no_answer, dodged, left or set.
	Reason  Reason    `json:"reason"`
	MatchID string    `json:"match_id,omitempty"`
	At      time.Time `json:"at"`
}

// The causes of a cooldown that end no ticket or match.
const (
	// ReasonLeft is for a player whom a result names as a leaver.
	ReasonLeft Reason = "left"
	// ReasonSet is for a cooldown that was set through the API.
	ReasonSet Reason = "set"
)
