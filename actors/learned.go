package actors

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain/rating"
)

// learnedPools has the latest records of pools that this node has seen, so that no region reads the store for them.
// It is safe for concurrent use.
type learnedPools struct {
	mu    sync.RWMutex
	byKey map[string]*store.Pool
}

// note takes in records, of which some may be nil or out of date.
func (l *learnedPools) note(records []*store.Pool) {
	if len(records) == 0 {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byKey == nil {
		l.byKey = map[string]*store.Pool{}
	}
	for _, record := range records {
		if record == nil {
			continue
		}
		if known := l.byKey[record.Key]; known == nil || record.Revision > known.Revision {
			l.byKey[record.Key] = record
		}
	}
}

// of returns what a pool has learned, which nobody may change, or nil.
func (l *learnedPools) of(pool string) *rating.Learned {
	l.mu.RLock()
	defer l.mu.RUnlock()
	if record := l.byKey[store.PoolKey(pool)]; record != nil {
		return &record.Learned
	}
	return nil
}

// readLearned looks up what an earlier run or another node has stored for the pools of an edition.
func (e *Engine) readLearned(ctx context.Context, d *edition) error {
	records, err := e.store.Pools(ctx, slices.Collect(maps.Keys(d.models))...)
	e.store.learned.note(records)
	return err
}
