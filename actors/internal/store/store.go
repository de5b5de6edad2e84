// Package store is what the actors ask of a store, and the records that they
// keep in it. A record is never changed once it has been committed or read.
package store

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/domain"
)

// A Store keeps records and a journal of events. It is safe for concurrent use.
type Store interface {
	// Each of these returns one record an id, nil where there is none.
	Tickets(ctx context.Context, ids ...string) ([]*Ticket, error)
	Matches(ctx context.Context, ids ...string) ([]*Match, error)
	Players(ctx context.Context, ids ...string) ([]*Player, error)
	Ratings(ctx context.Context, players ...string) ([]*Ratings, error)
	Pools(ctx context.Context, keys ...string) ([]*Pool, error)

	// Erased lists, by match, the players who have been erased since they took their seats in it.
	// So the order of commits, and no clock, tells one who came back from their earlier self.
	Erased(ctx context.Context, matches ...string) (map[string][]string, error)

	// Lists are in the order of ids.
	ListTickets(context.Context, Filter) ([]*Ticket, error)
	ListMatches(context.Context, Filter) ([]*Match, error)
	ListPlayers(ctx context.Context, after string, limit int) ([]*Player, error)
	// Barred lists the players who are [Player.Barred]. It may miss the commits since the last compaction.
	Barred(context.Context) ([]string, error)

	// History returns a player's last [HistoryLength] rating changes, newest first.
	History(ctx context.Context, player string) ([]domain.RatingChange, error)
	// CountPools lists the pools that have a rating, in order.
	CountPools(context.Context) ([]domain.Pool, error)
	// Board returns one page of a pool's ratings, and Count how many the page would have with no limit.
	Board(context.Context, Board) ([]Rating, error)
	Count(context.Context, Board) (int, error)

	// Rules returns the latest rules if their version is past the given one, or else nil.
	Rules(ctx context.Context, past int) (*Rules, error)
	// Learned returns the body of a region's last [Lesson], or nil.
	Learned(context.Context, Key) ([]byte, error)

	// Commit stores all of a batch or none of it. After [ErrConflict] or a
	// [*FencedError] it is none; after any other error it may be either.
	Commit(context.Context, *Batch) error

	// Events returns some of the events after a cursor, in order, or [domain.ErrCursorExpired].
	Events(ctx context.Context, after uint64) ([]Event, error)
	// Cursors returns the oldest cursor that can be resumed from, and the latest.
	Cursors(context.Context) (oldest, latest uint64, err error)

	Deliveries
	Archive

	// Claim makes a node the owner of a key under a new epoch, which fences off all earlier owners.
	Claim(ctx context.Context, key Key, node string) (Fence, error)
	// Retire gives a region up until its next claim, unless it has a newer owner. Its lesson stays for a while.
	Retire(context.Context, Fence) error
	// Enrolled lists the regions that were enrolled or claimed, and not retired since, in order.
	Enrolled(context.Context) ([]Key, error)
	// Regions lists the regions that have live tickets, shared ones or matches, in order.
	Regions(context.Context) ([]Key, error)
	// SharedTickets lists those of the regions that have some name, or of all if that is empty.
	SharedTickets(ctx context.Context, region string) (SharedTickets, error)

	// Compact deletes what ended before the horizon, and has players forget those who were erased.
	// What it has done stands if its context ends.
	Compact(context.Context, Horizon) error
	// Probe makes a write that changes nothing, to learn whether the store can take one.
	Probe(context.Context) error
	// OnDamage names who is told of a record that cannot be read. Such a one is set aside, and is absent from then on.
	OnDamage(func(error))
	// Secret is random, and stays the same for the life of the store.
	Secret() []byte
	// RestoredAt is when the store was last put back from a backup, or zero. What followed the backup is lost.
	RestoredAt() time.Time
	Close() error
}

// A Key names a region, however the rules spell it.
type Key struct {
	Queue  string `json:"queue"`
	Region string `json:"region"`
}

// KeyOf returns a region's key.
func KeyOf(queue, region string) Key { return Key{strings.ToLower(queue), strings.ToUpper(region)} }

// CompareKeys orders keys by queue and then by region.
func CompareKeys(a, b Key) int {
	return cmp.Or(strings.Compare(a.Queue, b.Queue), strings.Compare(a.Region, b.Region))
}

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
	// Ratings may have several revisions of one, in order.
	Ratings []Rating
	// Pools has each at most once, and replaces whatever is stored.
	Pools []*Pool
	// Erasures take effect after all the rest.
	Erasures []Erasure
	Lessons  []Lesson
	// Rules, if set, must be of the next version.
	Rules *Rules
	// Sums are what its changes add to the hourly ones.
	Sums []sums.Part
}

// Empty reports whether a commit of the batch would change nothing.
func (b *Batch) Empty() bool {
	records := len(b.Changes) + len(b.Players) + len(b.Ratings) + len(b.Pools) + len(b.Erasures) + len(b.Lessons)
	return records == 0 && b.Rules == nil
}

// Rules are one version of a service's rules.
type Rules struct {
	Version int // from 1
	Text    []byte
	// Given is the text of the rules that an engine was last started with or reloaded, which Text may have replaced since.
	Given string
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
	// Live selects the tickets that have not ended, and the matches that are [Match.Live].
	Live bool
	// ReadyBefore selects the ready matches that became so before it.
	ReadyBefore time.Time
	// Player selects the tickets that this one is on, and the matches that
	// have had them in a seat since they were last erased.
	Player string
	// Since and Until select the matches that formed at or after the one, and before the other.
	Since, Until time.Time
	// Backward turns the order of ids round. Matches then go first by when they formed, from the newest.
	Backward bool
	After    string // an id
	// AfterFormed is when the match After formed, for a list that goes backward.
	AfterFormed time.Time
	Limit       int
}

// A Horizon is how far back each kind of ended record is kept.
type Horizon struct {
	// Tickets counts from the end of its match for one that is matched.
	Tickets, Matches, Events time.Time
	// Players counts from [Player.IdleAt], and Regions from [Store.Retire].
	Players, Regions time.Time
	// Sums is the start of the first hour to keep.
	Sums time.Time
}

// Patience is how long one call to a store may take before the store counts as silent.
const Patience = 8 * time.Second

// ErrConflict means that a record is no longer the one that its replacement was made from.
var ErrConflict = errors.New("a record changed since it was read")

// A FencedError means that a key has a newer owner.
type FencedError struct{ Key Key }

func (e *FencedError) Error() string { return "a newer owner has claimed " + e.Key.String() }

func (k Key) String() string {
	if k == RatingActor {
		return "ratings"
	}
	return k.Queue + "/" + k.Region
}

// Expired is the error for a cursor outside the journal.
func Expired(cursor, oldest, latest uint64) error {
	return domain.ErrCursorExpired.Errorf(
		"cursor %d is outside the kept events, %d to %d; catch up from the lists of tickets and matches",
		cursor, oldest, latest)
}

// Lost is the error for a cursor that was given out after the backup which the store was restored from.
func Lost(cursor uint64) error {
	return domain.ErrCursorExpired.Errorf(
		"cursor %d is of an event that was lost in a restore; catch up from the lists of tickets and matches", cursor)
}

// A Handle lets users pass a store around and close it, without the methods of [Store] becoming public.
type Handle struct{ store Store }

// Wrap returns a handle on a store.
func Wrap(s Store) *Handle { return &Handle{s} }

// Unwrap returns a handle's store.
func Unwrap(h *Handle) Store { return h.store }

// Close releases the store. Close the engine that uses it first.
func (h *Handle) Close() error { return h.store.Close() }
