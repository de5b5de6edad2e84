package domain

import (
	"encoding/json"
	"time"
)

// A Ticket is an admitted request, and what has become of it.
type Ticket struct {
	TicketRequest
	State    TicketState `json:"state"`
	Reason   Reason      `json:"reason,omitempty"`
	Detail   string      `json:"detail,omitempty"` // the reason as a sentence
	QueuedAt time.Time   `json:"queued_at"`
	EndedAt  time.Time   `json:"ended_at,omitzero"`
	Estimate *Estimate   `json:"estimate,omitempty"`

	MatchID    string          `json:"match_id,omitempty"`
	AcceptBy   time.Time       `json:"accept_by,omitzero"`
	Accepted   []string        `json:"accepted,omitzero"` // its players who have, during a ready check
	Connection json.RawMessage `json:"connection,omitempty"`
}

// Means returns the ticket's MMR and latency, which are its players' means.
func (t *Ticket) Means() (mmr, latencyMS float64) {
	for i := range t.Players {
		mmr, latencyMS = mmr+*t.Players[i].MMR, latencyMS+t.Players[i].LatencyMS
	}
	return mmr / float64(len(t.Players)), latencyMS / float64(len(t.Players))
}

// An Estimate is a ticket's whole wait, counted from when it was queued: half
// of such tickets are matched within P50S seconds, and nine in ten within P90S.
type Estimate struct {
	P50S float64 `json:"p50_s"`
	P90S float64 `json:"p90_s"`
}

// A TicketState is a step in a ticket's life.
type TicketState string

// A ticket's states. The last three are final.
const (
	TicketSearching TicketState = "searching"
	TicketAccepting TicketState = "accepting"
	TicketPlacing   TicketState = "placing"
	TicketMatched   TicketState = "matched"
	TicketCancelled TicketState = "cancelled"
	TicketTimedOut  TicketState = "timed_out"
)

// Final reports whether the ticket has ended, which frees its players.
func (s TicketState) Final() bool {
	return s == TicketMatched || s == TicketCancelled || s == TicketTimedOut
}

// A Reason says why a ticket ended without a match, or a match was aborted.
// Later releases may add more.
type Reason string

// Why a ticket was cancelled or a match aborted.
const (
	ReasonRequested       Reason = "requested"
	ReasonDeclined        Reason = "declined"
	ReasonNoAnswer        Reason = "no_answer"
	ReasonPlacementFailed Reason = "placement_failed"
	ReasonPlayerErased    Reason = "player_erased"
	ReasonQueueRemoved    Reason = "queue_removed"
	ReasonRulesChanged    Reason = "rules_changed"
)
