package domain

import (
	"encoding/json"
	"math"
	"slices"
	"time"
)

// RoleFill is the pick of a player who is happy with any seat.
const RoleFill = "fill"

// NoLatency is the LatencyMS of a player whose JSON had neither that nor pings.
// Only the queue's rules can say which of the two is missing.
const NoLatency = -math.MaxFloat64

// A Player is one member of a ticket.
type Player struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
	// MMR may be nil in a request, to use the stored rating. A [Ticket] always has it.
	// With RoleMMR it is the mean over the player's picks.
	MMR     *float64           `json:"mmr,omitempty"`
	RoleMMR map[string]float64 `json:"role_mmr,omitempty"`
	// LatencyMS becomes the best of Pings in a queue with sites.
	LatencyMS     float64            `json:"latency_ms" decode:"optional"`
	Pings         map[string]float64 `json:"pings,omitempty"` // by site
	PrimaryRole   string             `json:"primary_role,omitempty"`
	SecondaryRole string             `json:"secondary_role,omitempty"`
	Roles         []string           `json:"roles,omitempty"` // all first picks, in place of PrimaryRole
	Tags          map[string]Tag     `json:"tags,omitempty"`
	// Requires lists, by tag, the values of which everyone in the match must have one.
	Requires map[string][]string `json:"requires,omitempty"`
	Avoid    []string            `json:"avoid,omitempty"` // player ids
	Data     json.RawMessage     `json:"data,omitempty"`  // copied to the match
}

// A TicketRequest asks for a match for one player or a party.
type TicketRequest struct {
	ID    string `json:"id,omitempty"`    // generated if empty
	Queue string `json:"queue,omitempty"` // may be empty if there is only one
	// Queues stands in place of Queue, to search several at once. A [Ticket] has those that it has not left, and
	// Queue is then the one of them whose terms it is shown in: that of its match, once it has one.
	Queues  []string `json:"queues,omitempty"`
	Region  string   `json:"region" decode:"optional"`
	Players []Player `json:"players"`
	// These three stand for each player who lacks their own: see [Queue.ResolvedPlayer].
	Tags     map[string]Tag      `json:"tags,omitempty"`
	Requires map[string][]string `json:"requires,omitempty"`
	Avoid    []string            `json:"avoid,omitempty"`
	// AvoidTags names the tags that held ids to avoid when they were given. They stay private, and bind, under
	// any later rules. The engine fills it in, and ignores it in a request.
	AvoidTags []string `json:"avoid_tags,omitempty" decode:"never"`
	// MMRRange, if it is set, holds every player of the match's other tickets. It never relaxes.
	MMRRange *MMRRange `json:"mmr_range,omitempty"`
	// JoinRunning is false for a ticket that is never to fill a seat of a running match.
	JoinRunning *bool           `json:"join_running,omitempty"`
	Data        json.RawMessage `json:"data,omitempty"` // copied to the match
}

// Clone returns a copy that shares nothing with t.
func (t TicketRequest) Clone() TicketRequest { return deepCopy(t) }

// HasPlayer reports whether a player is on the ticket.
func (t *TicketRequest) HasPlayer(id string) bool {
	return slices.ContainsFunc(t.Players, func(p Player) bool { return p.ID == id })
}

// An Arrival is a request at a set time: one line of a trace.
type Arrival struct {
	TicketRequest
	QueuedAt time.Time `json:"queued_at"`
	CancelAt time.Time `json:"cancel_at,omitzero"` // if it has no match by then
}
