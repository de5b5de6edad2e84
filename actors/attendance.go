package actors

import (
	"context"
	"sync"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
)

// attendEvery is how often an engine tells a shared store that it is at work,
// and how often a lone one looks for what others left.
const attendEvery = store.AbsentAfter / 4

// shared returns the store, if other processes may be using it too.
func (o Options) shared() (store.Shared, bool) {
	shared, ok := store.Unwrap(o.Store).(store.Shared)
	return shared, ok
}

// attend keeps this engine known to the others of its store, until it closes.
// A failure needs no answer: the next try follows, and epochs keep a takeover safe.
func (e *Engine) attend(ctx context.Context) {
	shared, ok := e.options.shared()
	if !ok {
		return
	}
	report := func(ctx context.Context) { _ = shared.Attend(ctx) }
	first, cancel := store.Within(ctx)
	defer cancel()
	report(first)
	e.every(attendEvery, store.AbsentAfter, report)
}

// depart spares the others the wait for this engine to count as absent.
func (e *Engine) depart() {
	if shared, ok := e.options.shared(); ok {
		ctx, cancel := context.WithTimeout(e.lastLife, attendEvery)
		defer cancel()
		_ = shared.Depart(ctx) // failing that, they wait
	}
}

// takeOver has a lone engine go on with what another left, as in a rolling restart. A cluster places its own.
func (e *Engine) takeOver() {
	shared, ok := e.options.shared()
	if !ok || e.member != nil {
		return
	}
	e.every(attendEvery, store.Patience, func(ctx context.Context) {
		abandoned, _ := shared.Abandoned(ctx) // after a failure here, or of a call, the next round tries again
		var waking sync.WaitGroup
		for _, key := range abandoned {
			waking.Go(func() {
				e.host.Release(key) // what runs here was fenced off, and will not know until it next writes
				_, _ = e.host.Call(ctx, key, &call.Wake{})
			})
		}
		waking.Wait()
	})
}
