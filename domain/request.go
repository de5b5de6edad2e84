package domain

import (
	"encoding/json"
	"time"
)

// RoleFill is the pick of a player who is happy with any seat.
const RoleFill = "fill"

// A Player is one member of a ticket.
type Player struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// MMR may be nil in a request, to use the stored rating. A [Ticket] always has it.
	MMR           *float64        `json:"mmr,omitempty"`
	LatencyMS     float64         `json:"latency_ms"`
	PrimaryRole   string          `json:"primary_role,omitempty"`
	SecondaryRole string          `json:"secondary_role,omitempty"`
	Data          json.RawMessage `json:"data,omitempty"` // copied to the match
}

// A TicketRequest asks for a match for one player or a party.
type TicketRequest struct {
	ID      string          `json:"id,omitempty"`    // generated if empty
	Queue   string          `json:"queue,omitempty"` // may be empty if there is only one
	Region  string          `json:"region"`
	Players []Player        `json:"players"`
	Data    json.RawMessage `json:"data,omitempty"` // copied to the match
}

// An Arrival is a request at a set time: one line of a trace.
type Arrival struct {
	TicketRequest
	QueuedAt time.Time `json:"queued_at"`
	CancelAt time.Time `json:"cancel_at,omitzero"` // if it has no match by then
}
