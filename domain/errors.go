package domain

import (
	"fmt"
	"time"
)

// A Code is the stable name of a kind of refusal. It is the "code" of an HTTP
// problem, and a target for [errors.Is].
type Code string

// The codes that the engine refuses with.
const (
	ErrInvalid        Code = "invalid"
	ErrTooLarge       Code = "too_large"
	ErrNotFound       Code = "not_found"
	ErrTicketConflict Code = "ticket_conflict"
	ErrMatchConflict  Code = "match_conflict"
	ErrPlayerBusy     Code = "player_busy"
	ErrPenalised      Code = "penalised"
	ErrAlreadyMatched Code = "already_matched"
	ErrStaleMatch     Code = "stale_match"
	ErrResultConflict Code = "result_conflict"
	ErrWrongState     Code = "wrong_state"
	ErrCursorExpired  Code = "cursor_expired"
	// ErrQueueClosed refuses a ticket for a queue that is being drained.
	ErrQueueClosed Code = "queue_closed"
	// ErrStaleRules refuses a change of rules that was made from a version which is no longer in force.
	ErrStaleRules Code = "stale_rules"
	// ErrFellBehind ends a stream whose reader did not keep up.
	ErrFellBehind Code = "fell_behind"
	// ErrOverloaded means that nothing was done, and a later try may work.
	ErrOverloaded Code = "overloaded"
	// ErrUnavailable means that the outcome is unknown. Every request is safe
	// to repeat, a create when it has an id.
	ErrUnavailable Code = "unavailable"
)

func (c Code) Error() string { return string(c) }

// Errorf returns a refusal with this code.
func (c Code) Errorf(format string, args ...any) *Error {
	return &Error{Code: c, Message: fmt.Sprintf(format, args...)}
}

// An Error is a refusal, with whatever a caller needs to act on it.
type Error struct {
	Code    Code      `json:"code"`
	Message string    `json:"message"`
	Field   string    `json:"field,omitempty"`  // such as players[0].mmr
	Player  string    `json:"player,omitempty"` // who is busy or penalised
	Ticket  string    `json:"ticket,omitempty"` // what they are busy with
	Match   string    `json:"match,omitempty"`  // likewise
	Until   time.Time `json:"until,omitzero"`   // when their cooldown ends
}

func (e *Error) Error() string {
	if e.Field == "" {
		return e.Message
	}
	return e.Field + ": " + e.Message
}

// Unwrap returns the error's code.
func (e *Error) Unwrap() error { return e.Code }

// In names the field at fault, outside any that the error names already.
func (e *Error) In(field string) *Error {
	if e.Field != "" {
		field += "." + e.Field
	}
	e.Field = field
	return e
}
