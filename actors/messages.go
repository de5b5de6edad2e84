package actors

import (
	"cmp"
	"context"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain"
)

// PID is where a backend's actors send this package's messages, with Request or
// RequestFuture. Each gets one reply. One sender's messages take effect in the
// order sent. Past 16,384 that are unanswered, the next is refused at once with
// [domain.ErrOverloaded]. They are local to the process, and belong to the engine once sent.
func (e *Engine) PID() *actor.PID { return e.front }

// Messages about a ticket. Each is answered by a [TicketReply].
type (
	// CreateTicket is [Engine.CreateTicket].
	CreateTicket struct{ Request domain.TicketRequest }
	// GetTicket is [Engine.Ticket].
	GetTicket struct{ ID string }
	// CancelTicket is [Engine.CancelTicketAs]. Player may be empty.
	CancelTicket struct{ ID, Player string }
	// Accept is [Engine.Accept].
	Accept struct{ Ticket, Player, Match string }
	// Decline is [Engine.Decline].
	Decline struct{ Ticket, Player, Match string }
	// SetPlayers is [Engine.SetPlayers].
	SetPlayers struct {
		Ticket  string
		Players []domain.Player
	}
)

// Messages about matches and players.
type (
	// CreateMatch is [Engine.CreateMatch], and is answered by a [MatchReply].
	CreateMatch struct{ Request domain.MatchRequest }
	// GetMatch is [Engine.Match], and is answered by a [MatchReply].
	GetMatch struct{ ID string }
	// Backfill is [Engine.OfferSeats], and is answered by a [MatchReply].
	Backfill struct {
		Match string
		Left  []string
		For   time.Duration
		// Returned are leavers who get their seats back.
		Returned []string
		// Seats, if it is set, is the most players who may join from now on.
		Seats *int
	}
	// EndBackfill is [Engine.EndBackfill], and is answered by a [MatchReply].
	EndBackfill struct{ Match string }
	// AbortMatch is [Engine.AbortMatch], and is answered by a [MatchReply].
	AbortMatch struct {
		Match   string
		AtFault []string
		Requeue bool
	}
	// GetPlayer is [Engine.Player], and is answered by a [PlayerReply].
	GetPlayer struct{ ID string }
	// ReportResult is [Engine.ReportResult], and is answered by a [ResultReply].
	ReportResult struct {
		Match  string
		Result domain.Result
	}
)

// Replies.
type (
	// TicketReply has a ticket, or an error and the id that was asked about.
	TicketReply struct {
		Ticket  domain.Ticket
		Created bool
		Err     error
	}
	// MatchReply has a match, or an error and the id that was asked about.
	MatchReply struct {
		Match domain.Match
		Err   error
	}
	// PlayerReply has a player, or an error and the id that was asked about.
	PlayerReply struct {
		Player domain.Profile
		Err    error
	}
	// ResultReply has the changes that a match's result made, or an error.
	ResultReply struct {
		Match   string
		Changes []domain.RatingChange
		Err     error
	}
)

// Subscribe has each [domain.Event] sent to the sender, and then one [SubscriptionEnded].
// It replaces any subscription that the sender has. It ends when the sender
// stops, or leaves its mailbox unread for 30 seconds.
type Subscribe struct {
	// After is a cursor as for [Engine.Subscribe]. Nil starts with the next event.
	After *uint64
	// MatchesOnly leaves out the events of tickets.
	MatchesOnly bool
	// Ticket, if set, stands in place of both.
	// The events are then those of [Engine.FollowTicket], which cost other subscribers nothing.
	// The ticket need not exist yet: the subscription waits for it to be created.
	Ticket string
}

// Unsubscribe ends the sender's subscription.
type Unsubscribe struct{}

// SubscriptionEnded is a subscription's last message.
// Err is nil if that was asked for, or its ticket has no more to tell.
type SubscriptionEnded struct {
	// Cursor is where a new subscription would go on from.
	Cursor uint64
	Err    error
}

// A request is a message that a method answers.
type request interface {
	answer(context.Context, *Engine) any
	refuse(error) any
}

func ticketReply(id string, t domain.Ticket, err error) TicketReply {
	if err != nil {
		t.ID = id
	}
	return TicketReply{Ticket: t, Err: err}
}

func (m CreateTicket) answer(ctx context.Context, e *Engine) any {
	t, created, err := e.CreateTicket(ctx, m.Request)
	reply := ticketReply(m.Request.ID, t, err)
	reply.Created = created
	return reply
}

func (m GetTicket) answer(ctx context.Context, e *Engine) any {
	t, err := e.Ticket(ctx, m.ID)
	return ticketReply(m.ID, t, err)
}

func (m CancelTicket) answer(ctx context.Context, e *Engine) any {
	t, err := e.CancelTicketAs(ctx, m.ID, m.Player)
	return ticketReply(m.ID, t, err)
}

func (m Accept) answer(ctx context.Context, e *Engine) any {
	t, err := e.Accept(ctx, m.Ticket, m.Player, m.Match)
	return ticketReply(m.Ticket, t, err)
}

func (m Decline) answer(ctx context.Context, e *Engine) any {
	t, err := e.Decline(ctx, m.Ticket, m.Player, m.Match)
	return ticketReply(m.Ticket, t, err)
}

func (m GetMatch) answer(ctx context.Context, e *Engine) any {
	match, err := e.Match(ctx, m.ID)
	return matchReply(m.ID, match, err)
}

func (m CreateMatch) answer(ctx context.Context, e *Engine) any {
	match, _, err := e.CreateMatch(ctx, m.Request)
	return matchReply(cmp.Or(match.ID, m.Request.ID), match, err)
}

func matchReply(id string, m domain.Match, err error) MatchReply {
	m.ID = id
	return MatchReply{m, err}
}

func (m Backfill) answer(ctx context.Context, e *Engine) any {
	match, err := e.OfferSeats(ctx, m)
	return matchReply(m.Match, match, err)
}

func (m EndBackfill) answer(ctx context.Context, e *Engine) any {
	match, err := e.EndBackfill(ctx, m.Match)
	return matchReply(m.Match, match, err)
}

func (m AbortMatch) answer(ctx context.Context, e *Engine) any {
	match, err := e.AbortMatch(ctx, m.Match, m.AtFault, m.Requeue)
	return matchReply(m.Match, match, err)
}

func (m SetPlayers) answer(ctx context.Context, e *Engine) any {
	t, err := e.SetPlayers(ctx, m.Ticket, m.Players)
	return ticketReply(m.Ticket, t, err)
}

func (m GetPlayer) answer(ctx context.Context, e *Engine) any {
	player, err := e.Player(ctx, m.ID)
	player.ID = m.ID
	return PlayerReply{player, err}
}

func (m ReportResult) answer(ctx context.Context, e *Engine) any {
	changes, err := e.ReportResult(ctx, m.Match, m.Result)
	return ResultReply{m.Match, changes, err}
}

func (m CreateTicket) refuse(err error) any { return ticketReply(m.Request.ID, domain.Ticket{}, err) }
func (m GetTicket) refuse(err error) any    { return ticketReply(m.ID, domain.Ticket{}, err) }
func (m CancelTicket) refuse(err error) any { return ticketReply(m.ID, domain.Ticket{}, err) }
func (m Accept) refuse(err error) any       { return ticketReply(m.Ticket, domain.Ticket{}, err) }
func (m Decline) refuse(err error) any      { return ticketReply(m.Ticket, domain.Ticket{}, err) }
func (m SetPlayers) refuse(err error) any   { return ticketReply(m.Ticket, domain.Ticket{}, err) }
func (m CreateMatch) refuse(err error) any  { return matchReply(m.Request.ID, domain.Match{}, err) }
func (m GetMatch) refuse(err error) any     { return matchReply(m.ID, domain.Match{}, err) }
func (m Backfill) refuse(err error) any     { return matchReply(m.Match, domain.Match{}, err) }
func (m EndBackfill) refuse(err error) any  { return matchReply(m.Match, domain.Match{}, err) }
func (m AbortMatch) refuse(err error) any   { return matchReply(m.Match, domain.Match{}, err) }
func (m GetPlayer) refuse(err error) any    { return PlayerReply{domain.Profile{ID: m.ID}, err} }
func (m ReportResult) refuse(err error) any { return ResultReply{Match: m.Match, Err: err} }
