package actors

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	probeEvery = 250 * time.Millisecond
	sweepEvery = 10 * time.Second
	// overduePage is how many matches without a result are read at once.
	overduePage = 1000
)

// A watchedStore times commits, announces them, and remembers whether the last one failed.
type watchedStore struct {
	store.Store
	meter     *meter.Meter
	log       *slog.Logger
	committed func()
	failed    atomic.Pointer[error]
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
		s.failed.Store(nil)
		s.log.Info("the store takes writes again")
	}
}

// keepHouse probes and sweeps the store until the engine closes.
func (e *Engine) keepHouse() {
	o := e.options
	probes := time.NewTicker(probeEvery)
	defer probes.Stop()
	sweeps := time.NewTicker(max(probeEvery, min(sweepEvery, o.KeepEvents/2, o.KeepMatches/2, o.ResultTimeout/2)))
	defer sweeps.Stop()
	for {
		select {
		case <-probes.C:
			ctx, cancel := context.WithTimeout(e.life, sweepEvery)
			e.store.probe(ctx)
			cancel()
		case <-sweeps.C:
			if !e.sweeps() {
				continue
			}
			if err := e.sweep(e.life); err != nil && e.life.Err() == nil {
				o.Logger.Warn("sweeping the store failed", "cause", err)
			}
		case <-e.life.Done():
			return
		}
	}
}

// sweep deletes old records, and voids the matches whose result is overdue.
func (e *Engine) sweep(ctx context.Context) error {
	now, o := e.now(), e.options
	horizon := store.Horizon{Tickets: now.Add(-keepTickets), Matches: now.Add(-o.KeepMatches), Events: now.Add(-o.KeepEvents)}
	if err := e.store.Compact(ctx, horizon); err != nil {
		return err
	}
	for {
		overdue, err := e.store.ListMatches(ctx, store.Filter{ReadyBefore: now.Add(-o.ResultTimeout), Limit: overduePage})
		for _, m := range overdue {
			void := &rater.Finish{Match: m.ID, Result: domain.Result{Outcome: domain.OutcomeVoid}}
			if _, err := call.Ask(ctx, e.site, store.RatingActor, void); err != nil && !errors.Is(err, domain.ErrResultConflict) {
				return err
			}
		}
		if len(overdue) < overduePage {
			return err
		}
	}
}
