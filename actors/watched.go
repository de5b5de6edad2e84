package actors

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/store"
	"golang.org/x/sync/singleflight"
)

// A watchedStore times commits, announces them, and remembers whether the last one failed.
type watchedStore struct {
	store.Store
	meter     *meter.Meter
	log       *slog.Logger
	committed func()
	failed    atomic.Pointer[error]
	deleting  singleflight.Group // of pools
}

func (s *watchedStore) Commit(ctx context.Context, b *store.Batch) error {
	began := time.Now()
	err := s.Store.Commit(ctx, b)
	_, fenced := errors.AsType[*store.FencedError](err)
	failed := err != nil && !fenced && !errors.Is(err, store.ErrConflict)
	s.meter.Committed(time.Since(began), failed)
	s.committed() // even a failed commit may have landed
	if failed {
		s.fail(err)
	}
	return err
}

func (s *watchedStore) Claim(ctx context.Context, key store.Key, node string) (store.Fence, error) {
	fence, err := s.Store.Claim(ctx, key, node)
	if err != nil {
		s.fail(err)
	}
	return fence, err
}

func (s *watchedStore) fail(cause error) {
	if s.failed.Swap(new(fmt.Errorf("the store takes no writes: %w", cause))) == nil {
		s.meter.Gauge("muster_store_failing").Set(1)
		s.log.Error("the store takes no writes; refusing them until it does", "cause", cause)
	}
}

func (s *watchedStore) failure() error {
	if err := s.failed.Load(); err != nil {
		return *err
	}
	return nil
}

// probe lets writes through again once a failing store takes one.
func (s *watchedStore) probe(ctx context.Context) {
	if s.failure() != nil && s.Probe(ctx) == nil {
		s.meter.Gauge("muster_store_failing").Set(0)
		s.failed.Store(nil)
		s.committed() // the commit that failed may have landed since
		s.log.Info("the store takes writes again")
	}
}
