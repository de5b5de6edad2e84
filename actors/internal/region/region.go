// Package region is the actor that owns one region of one queue. It is the
// queue's only writer, and the parent of its bands and matchers.
//
// It decides in memory, has the roster store what it decided, and only then
// answers. If a commit fails or it panics, it forgets everything and comes back
// from the store, so memory and store never disagree for long.
package region

import (
	"context"
	"encoding/json"
	"errors"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// Config is what the regions of one engine share.
type Config struct {
	Store  store.Store
	Roster *roster.Roster
	Guard  *guard.Guard
	Meter  *meter.Meter
	Node   string
	Now    func() time.Time
	Rules  func() domain.Rules
	NewID  func() string
	// Waiting counts the live tickets of all regions.
	Waiting *atomic.Int64

	Workers int
	// Place may be nil.
	Place            func(context.Context, domain.Match) (json.RawMessage, error)
	PlacementTimeout time.Duration

	// Sleepless searches every anchor on every tick. It is the twin that tests hold sleeping to.
	Sleepless bool
}

// Messages.
type (
	// group has requests that change tickets.
	group struct {
		requests []Timed
		replies  chan []Outcome
	}
	// flush follows the groups that were in the mailbox when the first of them was read.
	flush struct{}
	// task is other work on the region's state, whose outcome is sent to done.
	task struct {
		run  func(*state) error
		done chan error
	}
	// placed brings a match's connection.
	placed struct {
		match      string
		connection json.RawMessage
	}
)

type region struct {
	*Config
	key    store.Key
	shared *shared
	fenced func()

	state  *state // nil until loaded
	groups []*group
	lost   error // set once it is stopping, or a newer owner has claimed it
}

// shared is what other goroutines may read without queueing behind the region.
type shared struct {
	due       atomic.Int64 // the next tick with anything to do
	estimates estimates
	stopped   chan struct{}
}

func (r *region) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *group:
		if r.groups = append(r.groups, m); len(r.groups) == 1 {
			ctx.Send(ctx.Self(), flush{})
		}
	case flush:
		r.flush(ctx)
	case *task:
		m.done <- r.attempt(ctx, m.run)
	case placed:
		// After a failure the match is placed again from the store.
		_ = r.attempt(ctx, func(s *state) error { return s.placed(m) })
	case *actor.Stopping:
		// Messages still come until the last child stops, and one that reloaded the region would spawn more.
		r.lost = call.ErrStopped
		r.unload(r.lost)
	case *actor.Stopped:
		close(r.shared.stopped)
	}
}

func (r *region) flush(ctx actor.Context) {
	groups := r.groups
	r.groups = nil
	requests := groups[0].requests
	for _, g := range groups[1:] {
		requests = append(requests, g.requests...)
	}
	replies := make([]Outcome, len(requests))
	if err := r.attempt(ctx, func(s *state) error { return s.serve(requests, replies) }); err != nil {
		for i := range replies {
			replies[i] = Outcome{Err: err}
		}
	}
	for _, g := range groups {
		g.replies <- replies[:len(g.requests)]
		replies = replies[len(g.requests):]
	}
}

// attempt runs work on a state that is loaded under the present rules, and drops the state if it fails.
func (r *region) attempt(ctx actor.Context, work func(*state) error) (err error) {
	if r.lost != nil {
		return r.lost
	}
	panicked := r.Guard.Run("region", func() {
		if r.state != nil && r.state.outdated() {
			r.unload(errors.New("the queue's rules changed"))
		}
		if r.state == nil {
			r.state = newState(ctx, r.Config, r.key, r.shared)
			err = r.state.load()
		}
		if err == nil {
			err = work(r.state)
		}
		if err == nil {
			r.state.publish()
		}
	})
	if err = errors.Join(panicked, err); err == nil {
		return nil
	}
	r.Guard.Log.Warn("region will reload from the store", "region", r.key.String(), "cause", err)
	r.unload(err)
	if _, fenced := errors.AsType[*store.FencedError](err); fenced {
		r.lost = err
		r.shared.due.Store(search.Never)
		r.fenced()
	}
	return err
}

func (r *region) unload(cause error) {
	if r.state != nil {
		r.state.close(cause)
		r.state = nil
	}
	r.shared.due.Store(0)
}
