// Package rater is the rating actor: the only writer of ratings, and the owner
// of matches once they are ready. It takes one request at a time, and marks a
// match finished in the transaction that moves its ratings, so each result
// counts once. It holds no state but its epoch.
package rater

import (
	"context"
	"errors"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Config is what the actor works with.
type Config struct {
	Store store.Store
	Guard *guard.Guard
	Node  string
	Now   func() time.Time
	Rules func() domain.Rules
	// Fenced is called when another node has become the rating actor.
	Fenced func()
}

// Start spawns the actor.
func Start(root *actor.RootContext, name string, config Config) *call.Mailbox {
	return call.Spawn(root, name+"/rating", &rater{Config: config})
}

// A message is one that the rating actor serves, with a batch that has its fence.
type message interface {
	serve(context.Context, *rater, *store.Batch) (call.Reply, error)
}

type rater struct {
	Config
	fence  *store.Fence
	fenced error
}

func (r *rater) Receive(ctx actor.Context) {
	if l, ok := ctx.Message().(*call.Letter); ok && !call.Drop(l) {
		l.Answer(r.attempt(l.Message))
	}
}

func (r *rater) attempt(m call.Message) (reply call.Reply, err error) {
	if r.fenced != nil {
		return nil, r.fenced
	}
	if panicked := r.Guard.Run("rating", func() { reply, err = r.serve(m) }); panicked != nil {
		err = panicked
	}
	if _, fenced := errors.AsType[*store.FencedError](err); fenced {
		r.fenced = err
		r.Fenced()
	} else if _, refused := errors.AsType[*domain.Error](err); err != nil && !refused {
		r.fence = nil // a new epoch keeps a write of unknown fate from landing later
	}
	return reply, err
}

func (r *rater) serve(m call.Message) (call.Reply, error) {
	ctx, cancel := store.Deadline()
	defer cancel()
	if r.fence == nil {
		fence, err := r.Store.Claim(ctx, store.RatingActor, r.Node)
		if err != nil {
			return nil, err
		}
		r.fence = &fence
	}
	if m, ok := m.(message); ok {
		return m.serve(ctx, r, &store.Batch{At: r.Now(), Fences: []store.Fence{*r.fence}})
	}
	return call.Done{}, nil // a call.Wake
}
