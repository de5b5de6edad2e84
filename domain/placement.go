package domain

import (
	"encoding/json"
	"time"
)

// A Placement asks for a match's game server, or for room on it for those who are joining.
type Placement struct {
	// ID is the same on every try. It is the match's, or a new one for each set of joiners.
	ID string
	// Match has the joiners in their seats already.
	Match   Match
	Joining []string
	// Handle is that of the [Server] which the match started on, for joiners.
	Handle string
	// ServerToken lets the game server read, backfill, abort and finish this match over HTTP, and do nothing else.
	ServerToken string
}

// A Server is the answer to a [Placement]. Each connection is any JSON.
type Server struct {
	Connection json.RawMessage
	// Players has connections that only one player is to see, by their id.
	Players map[string]json.RawMessage
	// Handle is whatever the placer needs to find this server again. It is stored with the match, and shown to nobody.
	Handle string
}

// Clone returns a copy that shares nothing with s.
func (s Server) Clone() Server { return deepCopy(s) }

// A PlacementError is a failed try at a [Placement] that says how to go on.
type PlacementError struct {
	Err error
	// RetryAfter is the least pause before the next try.
	RetryAfter time.Duration
	// Final means that no try will work: the match aborts at once, or its offer ends.
	Final bool
}

func (e *PlacementError) Error() string { return e.Err.Error() }

// Unwrap returns the cause.
func (e *PlacementError) Unwrap() error { return e.Err }
