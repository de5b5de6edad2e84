package actors

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/tally"
)

// A watchedStore gives commits their sums, times and announces them, and remembers whether the last one failed.
type watchedStore struct {
	store.Store
	meter     *meter.Meter
	log       *slog.Logger
	committed func()
	failed    atomic.Pointer[error]
	failing   *metrics.Gauge
	learned   learnedPools
	// rulesVersion gives the one in force. It is nil if no sums are kept.
	rulesVersion func() int
}

func watch(kept store.Store, m *meter.Meter, log *slog.Logger) *watchedStore {
	damaged := m.Gauge("muster_store_damaged_records")
	kept.OnDamage(func(err error) {
		damaged.Inc()
		log.Error("the store has a damaged record", "cause", err)
	})
	return &watchedStore{Store: kept, meter: m, log: log, failing: m.Gauge("muster_store_failing")}
}

func (s *watchedStore) Commit(ctx context.Context, b *store.Batch) error {
	if s.rulesVersion != nil {
		b.Sums = tally.Of(b.Changes, s.rulesVersion())
	}
	began := time.Now()
	err := s.Store.Commit(ctx, b)
	_, fenced := errors.AsType[*store.FencedError](err)
	failed := err != nil && !fenced && !errors.Is(err, store.ErrConflict)
	s.meter.Committed(time.Since(began), failed)
	if err == nil {
		s.learned.note(b.Pools)
	}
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
		s.failing.Set(1)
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
		s.failing.Set(0)
		s.failed.Store(nil)
		s.committed() // the commit that failed may have landed since
		s.log.Info("the store takes writes again")
	}
}
