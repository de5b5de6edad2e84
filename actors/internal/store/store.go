// Package store is what the actors ask of a store, and the records that they
// keep in it. A record is never changed once it has been committed or read.
package store

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// A Store keeps records and a journal of events. It is safe for concurrent use.
type Store interface {
	// Each of these returns one record an id, nil where there is none.
	Tickets(ctx context.Context, ids ...string) ([]*Ticket, error)
	Matches(ctx context.Context, ids ...string) ([]*Match, error)
	Players(ctx context.Context, ids ...string) ([]*Player, error)
	Ratings(ctx context.Context, players ...string) ([]*Ratings, error)

	// Lists are in the order of ids.
	ListTickets(context.Context, Filter) ([]*Ticket, error)
	ListMatches(context.Context, Filter) ([]*Match, error)

	// Commit stores all of a batch or none of it. After [ErrConflict] or a
	// [*FencedError] it is none; after any other error it may be either.
	Commit(context.Context, *Batch) error

	// Events returns some of the events after a cursor, in order, or [domain.ErrCursorExpired].
	Events(ctx context.Context, after uint64) ([]Event, error)
	// Cursors returns the oldest cursor that can be resumed from, and the latest.
	Cursors(context.Context) (oldest, latest uint64, err error)

	// Claim makes a node the owner of a key under a new epoch, which fences off all earlier owners.
	Claim(ctx context.Context, key Key, node string) (Fence, error)
	// Regions lists the regions that have live tickets.
	Regions(context.Context) ([]Key, error)

	// Compact deletes what ended before the horizon.
	Compact(context.Context, Horizon) error
	// Probe makes a write that changes nothing, to learn whether the store can take one.
	Probe(context.Context) error
	// Secret is random, and stays the same for the life of the store.
	Secret() []byte
	Close() error
}

// A Key names a region, however the rules spell it. The zero Key names the rating actor.
type Key struct {
	Queue  string `json:"queue"`
	Region string `json:"region"`
}

// KeyOf returns a region's key.
func KeyOf(queue, region string) Key { return Key{strings.ToLower(queue), strings.ToUpper(region)} }

// A Fence is the right to write for a key, until someone else claims it.
type Fence struct {
	Key   Key
	Epoch int64
}

// A Batch is one transaction. Each match and each ticket in it also goes in the journal, in order.
type Batch struct {
	At      time.Time
	Fences  []Fence
	Changes []Change
	// Each of Players must replace the version that is stored.
	Players []*Player
	Ratings []*Ratings
	Lessons []Lesson
}

// A Lesson is what a region has learned, in a form of its own. It replaces the one before.
type Lesson struct {
	Key
	Body []byte
}

// A Filter selects records by those of its fields that are set.
type Filter struct {
	Key
	State string
	// Live selects the tickets that have not ended, and the matches that are not yet ready.
	Live bool
	// ReadyBefore selects the ready matches that became so before it.
	ReadyBefore time.Time
	After       string // an id
	Limit       int
}

// A Horizon is how far back each kind of ended record is kept.
type Horizon struct{ Tickets, Matches, Events time.Time }

// Deadline bounds one call to a store by an actor, which has no caller's context.
func Deadline() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), 30*time.Second)
}

// ErrConflict means that a ticket's id or a player's record changed since it was read.
var ErrConflict = errors.New("a record changed since it was read")

// A FencedError means that a key has a newer owner.
type FencedError struct{ Key Key }

func (e *FencedError) Error() string { return "a newer owner has claimed " + e.Key.String() }

func (k Key) String() string {
	if k == (Key{}) {
		return "ratings"
	}
	return k.Queue + "/" + k.Region
}

// Expired is the error for a cursor outside the journal.
func Expired(cursor, oldest, latest uint64) error {
	return domain.ErrCursorExpired.Errorf(
		"cursor %d is outside the kept events, %d to %d; catch up from the lists of tickets and matches", cursor, oldest, latest)
}

// A Handle lets users pass a store around and close it, without the methods of [Store] becoming public.
type Handle struct{ store Store }

// Wrap returns a handle on a store.
func Wrap(s Store) *Handle { return &Handle{s} }

// Unwrap returns a handle's store.
func Unwrap(h *Handle) Store { return h.store }

// Close releases the store. Close the engine that uses it first.
func (h *Handle) Close() error { return h.store.Close() }
