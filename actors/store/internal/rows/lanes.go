package rows

import (
	"context"

	"github.com/muster/muster/actors/internal/store"
)

// LeastConnections is one for each kind of read: the engine's own, a caller's brief one, and a caller's long one.
const LeastConnections = 3

// A lane limits how many of a database's connections some of callers' reads have at once.
// The engine's own reads pass it by, and always find the rest free.
type lane chan struct{}

// newLanes gives two thirds of the connections to callers, and half of those to reads that may be long.
func newLanes(connections int) (callers, long lane) {
	return make(lane, connections*2/3), make(lane, connections/3)
}

// run does a read in its turn, or at once if it is the engine's own.
func (l lane) run(ctx context.Context, read func() error) error {
	if store.IsOwn(ctx) {
		return read()
	}
	return l.take(ctx, read)
}

// take waits for a turn until the context ends.
func (l lane) take(ctx context.Context, work func() error) error {
	select {
	case l <- struct{}{}:
		defer func() { <-l }()
		return work()
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Query is for any read, however many rows it must look at.
func (s *Store) Query(ctx context.Context, query string, args []any, each func(Scan) error) error {
	return s.long.run(ctx, func() error { return brief{s}.Query(ctx, query, args, each) })
}

// brief is a store for the queries that go straight to their rows, which need not wait for long ones.
type brief struct{ *Store }

func (b brief) Query(ctx context.Context, query string, args []any, each func(Scan) error) error {
	found := false
	err := b.callers.run(ctx, func() error {
		return b.Driver.Query(ctx, query, args, func(scan Scan) error {
			found = true
			return each(scan)
		})
	})
	if err != nil || !found {
		return err
	}
	return b.catchUp(ctx)
}

func (s *Store) Lookup(ctx context.Context, query string, values []string, each func(Scan) error) error {
	return s.callers.run(ctx, func() error { return s.Driver.Lookup(ctx, query, values, each) })
}

func (s *Store) Cursors(ctx context.Context) (oldest, latest uint64, err error) {
	err = s.callers.run(ctx, func() error {
		oldest, latest, err = s.Driver.Cursors(ctx)
		return err
	})
	if err == nil {
		err = s.catchUp(ctx)
	}
	return oldest, latest, err
}
