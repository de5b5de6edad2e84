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

// A Rater is a handle on the actor.
type Rater struct {
	root    *actor.RootContext
	pid     *actor.PID
	stopped chan struct{}
}

type request struct {
	call.Request
	caller context.Context
	reply  chan call.Reply
}

// Start spawns the actor.
func Start(root *actor.RootContext, name string, config Config) *Rater {
	stopped := make(chan struct{})
	props := actor.PropsFromProducer(func() actor.Actor { return &rater{Config: config, stopped: stopped} })
	return &Rater{root, root.SpawnPrefix(props, name+"/rating"), stopped}
}

// Call makes a request and waits for its reply. One that has not begun when its context ends is dropped.
func (r *Rater) Call(ctx context.Context, req call.Request) call.Reply {
	m := &request{req, ctx, make(chan call.Reply, 1)}
	r.root.Send(r.pid, m)
	reply, err := call.Await(ctx, m.reply, r.stopped)
	if err != nil {
		return call.Fail(err)
	}
	return reply
}

// Stop lets the actor finish the requests that it has, and waits for it.
func (r *Rater) Stop() {
	r.root.Poison(r.pid)
	<-r.stopped
}

type rater struct {
	Config
	stopped chan struct{}
	fence   *store.Fence
	fenced  error
}

func (r *rater) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *request:
		if m.caller.Err() == nil { // or a backlog would grow on its own repeats
			m.reply <- r.attempt(m.Request)
		}
	case *actor.Stopped:
		close(r.stopped)
	}
}

func (r *rater) attempt(req call.Request) call.Reply {
	if r.fenced != nil {
		return call.Fail(r.fenced)
	}
	var changes []domain.RatingChange
	var err error
	if panicked := r.Guard.Run("rating", func() { changes, err = r.serve(req) }); panicked != nil {
		err = panicked
	}
	if _, fenced := errors.AsType[*store.FencedError](err); fenced {
		r.fenced = err
		r.Fenced()
	} else if _, refused := errors.AsType[*domain.Error](err); err != nil && !refused {
		r.fence = nil // a new epoch keeps a write of unknown fate from landing later
	}
	if err != nil {
		return call.Fail(err)
	}
	return call.Reply{Changes: changes}
}

func (r *rater) serve(req call.Request) ([]domain.RatingChange, error) {
	ctx, cancel := store.Deadline()
	defer cancel()
	if r.fence == nil {
		fence, err := r.Store.Claim(ctx, store.Key{}, r.Node)
		if err != nil {
			return nil, err
		}
		r.fence = &fence
	}
	batch := &store.Batch{At: r.Now(), Fences: []store.Fence{*r.fence}}
	switch {
	case req.Result != nil:
		return r.finish(ctx, batch, req.Result)
	case req.Set != nil:
		return nil, r.set(ctx, batch, req.Set)
	case req.Erase != "":
		return nil, r.erase(ctx, batch, req.Erase)
	}
	return nil, nil
}
