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
