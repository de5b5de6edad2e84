package region

import (
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
)

// ErrMissed means that the region's state does not allow a message as it
// stands. The store has the present state, which gives the answer.
const ErrMissed domain.Code = "missed"

var errMissed = ErrMissed.Errorf("the ticket has moved on")

// Create queues a ticket.
type Create struct {
	call.Returns[Created]
	Request domain.TicketRequest `json:"request"` // normalised, with an id
}

// Doubts is true of a refusal that an earlier try may have escaped.
func (*Create) Doubts(refusal domain.Code) bool { return refusal != domain.ErrTicketConflict }

// Created has the new ticket, or the earlier one with the same id and body.
type Created struct {
	Ticket *domain.Ticket `json:"ticket"`
	New    bool           `json:"new,omitempty"`
}

// Cancel ends a ticket. In a ready check it is a decline, by Player or else by the whole ticket.
type Cancel struct {
	call.Returns[*domain.Ticket]
	Ticket string        `json:"ticket"`
	Player string        `json:"player,omitempty"`
	Reason domain.Reason `json:"reason"`
}

// Answer is one player's in a ready check.
type Answer struct {
	call.Returns[*domain.Ticket]
	Ticket string `json:"ticket"`
	Player string `json:"player"`
	Match  string `json:"match"`
	Accept bool   `json:"accept"`
}

// Explain asks why a ticket is still searching.
type Explain struct {
	call.Returns[*domain.Explanation]
	Ticket string `json:"ticket"`
}

// Estimate asks for the wait of a ticket with each of some first picks.
type Estimate struct {
	call.Returns[[]domain.RoleEstimate]
	domain.WaitQuery
	Roles         []string      `json:"roles"`
	SecondaryRole string        `json:"secondary_role,omitempty"`
	Waited        time.Duration `json:"waited"`
}

// Timeout makes it [call.Brief].
func (*Estimate) Timeout() time.Duration { return 500 * time.Millisecond }

// Inspect asks for a region's statistics, and if Closely for the rest of its view.
type Inspect struct {
	call.Returns[*domain.RegionView]
	Closely bool `json:"closely,omitempty"`
}

// Timeout makes it [call.Brief].
func (*Inspect) Timeout() time.Duration { return 2 * time.Second }

func init() {
	call.Register[*Create]("create")
	call.Register[*Cancel]("cancel")
	call.Register[*Answer]("answer")
	call.Register[*Explain]("explain")
	call.Register[*Estimate]("estimate")
	call.Register[*Inspect]("inspect")
}

// A Timed message happens at a moment of virtual time.
type Timed struct {
	Message call.Message
	At      time.Time
}

// An Outcome is a message's reply or refusal.
type Outcome struct {
	Reply call.Reply
	Err   error
}
