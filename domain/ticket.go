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

	MatchID  string      `json:"match_id,omitempty"`
	AcceptBy time.Time   `json:"accept_by,omitzero"`
	Accepted []string    `json:"accepted,omitzero"` // its players who have, during a ready check
	Ready    *ReadyCount `json:"ready,omitempty"`   // likewise
	// LeftQueues has those of its Queues that it has left, which are no longer among them.
	LeftQueues []string `json:"left_queues,omitempty"`
	// LastAbort says why it was last sent back to search.
	LastAbort *Abort `json:"last_abort,omitempty"`

	// These come with a match.
	Seats      []TicketSeat    `json:"seats,omitempty"`
	Connection json.RawMessage `json:"connection,omitempty"`
	// Chosen is its match's: see [Match].
	Chosen map[string]string `json:"chosen,omitempty"`
	// PlayerConnections has what placement gave each of its players.
	PlayerConnections map[string]json.RawMessage `json:"player_connections,omitempty"`
	// NextTicketID names its successor, if its match was aborted and it was queued again.
	NextTicketID string `json:"next_ticket_id,omitempty"`
	// FirstTicketID names the ticket that a line of successors began with. They all share its tokens.
	FirstTicketID string `json:"first_ticket_id,omitempty"`
}

// Clone returns a copy that shares nothing with t.
func (t Ticket) Clone() Ticket { return deepCopy(t) }

// A ReadyCount says how many of the players who were asked have accepted.
type ReadyCount struct {
	Accepted int `json:"accepted"`
	Of       int `json:"of"`
}

// An Abort is the end of a match, as told to those who search again.
type Abort struct {
	MatchID string    `json:"match_id"`
	Reason  Reason    `json:"reason"`
	At      time.Time `json:"at"`
}

// A TicketSeat is where one of a ticket's players sits.
type TicketSeat struct {
	ID   string `json:"id"`             // the player's
	Team int    `json:"team"`           // an index into the match's teams
	Side string `json:"side,omitempty"` // that team's name
	Role string `json:"role,omitempty"`
	Fit  Fit    `json:"fit"`
	Site string `json:"site,omitempty"`
}

// Means returns the ticket's MMR and latency, which are its players' means.
func (t *Ticket) Means() (mmr, latencyMS float64) {
	for i := range t.Players {
		mmr += *t.Players[i].MMR
		latencyMS += t.Players[i].LatencyMS
	}
	return mmr / float64(len(t.Players)), latencyMS / float64(len(t.Players))
}

// An Estimate is a ticket's whole wait, counted from when it was queued: half
// of such tickets are matched within P50S seconds, and nine in ten within P90S.
type Estimate struct {
	P50S float64 `json:"p50_s"`
	P90S float64 `json:"p90_s"`
	// NobodyInReach admits that it can meet no other waiting ticket now.
	NobodyInReach bool `json:"nobody_in_reach,omitempty"`
	// NoMatchInSight means that it is likelier to time out than to be matched.
	// P50S and P90S are then no usual wait, but the wait at which it will end.
	NoMatchInSight bool `json:"no_match_in_sight,omitempty"`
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
	// ReasonPenalised ends the ticket of a player who was given a cooldown while it was live.
	ReasonPenalised Reason = "penalised"
	// ReasonDodged aborts a match that was ready.
	ReasonDodged Reason = "dodged"
	// ReasonOfferEnded sends back a joiner whose match no longer offers the seat.
	ReasonOfferEnded Reason = "offer_ended"
)
