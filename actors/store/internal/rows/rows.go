// Package rows is the part of a store that SQLite and PostgreSQL share: how
// records become rows, and every query that both can run.
//
// A ticket or a match is a small head, which each change replaces and the
// journal repeats, and a body, which is written once and which both refer to.
package rows

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

// A Scan copies the columns of one row.
type Scan func(into ...any) error

// A Querier runs statements whose arguments are $1, $2 and so on.
type Querier interface {
	// Query calls each on every row.
	Query(ctx context.Context, query string, args []any, each func(Scan) error) error
	// Exec returns how many rows it changed.
	Exec(ctx context.Context, statement string, args ...any) (int64, error)
	// Write numbers the pages on from the journal's last event, and stores everything or nothing.
	// It returns the last number.
	Write(context.Context, *Writes) (uint64, error)
}

// A Driver is one database. Its last methods are those of [store.Store].
type Driver interface {
	Querier
	store.OnDisk
	// Lookup is Query for one that ends in a column's name, and wants the rows that have one of some values there.
	Lookup(ctx context.Context, query string, values []string, each func(Scan) error) error
	// MergeShelves returns a condition on player: that theirs is among the first ratings, by an ORDER BY of places and
	// a limit, of those that are on some shelves and meet another condition. It must read no shelf past that limit.
	MergeShelves(shelves, where, order, limit string) string
	// Confirm returns once the events up to a cursor, which it has just shown, can no longer be lost.
	Confirm(ctx context.Context, cursor uint64) error
	// Tidy follows a compaction.
	Tidy(context.Context, store.Horizon) error
	// Connections is how many reads it can run at once, and is at least [LeastConnections].
	Connections() int

	Cursors(context.Context) (oldest, latest uint64, err error)
	Claim(ctx context.Context, key store.Key, node string) (store.Fence, error)
	Probe(context.Context) error
	Secret() []byte
	RestoredAt() time.Time
	Close() error
}

// A Store keeps its records in a database.
type Store struct {
	Driver
	callers, long lane

	forgetting forgetting
	tail       tail
	lone       *lone // nil if other processes may write
	onDamage   atomic.Pointer[func(error)]
	told       sync.Map // the cursors of damaged events, and the keys of damaged hours
}

// New returns the store in a database of the present format.
func New(d Driver) *Store {
	s := &Store{Driver: d}
	s.callers, s.long = newLanes(d.Connections())
	s.OnDamage(logDamage)
	return s
}

func logDamage(err error) { slog.Error("the store has a damaged record", "cause", err) }

func (s *Store) OnDamage(tell func(error)) { s.onDamage.Store(&tell) }

func (s *Store) Commit(ctx context.Context, b *store.Batch) error {
	w, err := WritesOf(b)
	if err != nil {
		return err
	}
	var last uint64
	if s.lone != nil {
		last, err = s.commitAlone(ctx, b, w)
	} else {
		last, err = s.Write(ctx, w)
	}
	if err == nil {
		s.tail.add(b, last)
	}
	return err
}

// Collect returns the rows of a query, each scanned into the fields of a T.
func Collect[T any](
	ctx context.Context, q Querier, fields func(*T) []any, query string, args ...any,
) (all []T, err error) {
	err = q.Query(ctx, query, args, func(scan Scan) error {
		all = append(all, *new(T))
		return scan(fields(&all[len(all)-1])...)
	})
	return all, err
}

// Column is the fields of a row that has one.
func Column[T any](value *T) []any { return []any{value} }

func (s *Store) Rules(ctx context.Context, past int) (*store.Rules, error) {
	found, err := Collect(ctx, brief{s}, func(r *store.Rules) []any { return []any{&r.Version, &r.Text, &r.Given} },
		"SELECT version, text, given FROM rules WHERE version > $1", past)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}
