// Package rater is the rating actor: the only writer of ratings, and the one
// who finishes matches. It marks a match finished in the transaction that moves
// its ratings, so each result counts once. [Decide] is all of its judgement; the
// actor gathers messages into groups, and holds no state but its epoch.
package rater

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/group"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// maxConflicts is how often a group is tried against other writers of the same matches and players.
const maxConflicts = 20

// Config is what the actor works with.
type Config struct {
	// Life ends any call to the store.
	Life  context.Context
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

type rater struct {
	Config
	letters group.Gatherer[*call.Letter]
	left    []*call.Letter // of those that were gathered, not yet answered
	fence   *store.Fence
	fenced  error
}

func (r *rater) Receive(ctx actor.Context) {
	for r.left = r.letters.Gather(ctx); len(r.left) > 0; {
		if err := r.attempt(); err != nil {
			r.answer(0, slices.Repeat([]Answer{{Err: err}}, len(r.left)))
		}
	}
}

// answer does so for some letters in a row, which then leave.
func (r *rater) answer(from int, answers []Answer) {
	for i, a := range answers {
		r.left[from+i].Answer(a.Reply, a.Err)
	}
	r.left = slices.Delete(r.left, from, from+len(answers))
}

// attempt answers the first few letters. After an error the rest are to fail.
func (r *rater) attempt() (err error) {
	if r.fenced != nil {
		return r.fenced
	}
	for range maxConflicts {
		r.left = slices.DeleteFunc(r.left, call.Drop)
		if len(r.left) == 0 {
			return nil
		}
		err = r.guarded(r.serve)
		if !errors.Is(err, store.ErrConflict) {
			break
		}
	}
	if _, fenced := errors.AsType[*store.FencedError](err); fenced {
		r.fenced = err
		r.Fenced()
	} else if err != nil {
		r.fence = nil // a new epoch keeps a write of unknown fate from landing later
	}
	return err
}

func (r *rater) guarded(work func() error) (err error) {
	if panicked := r.Guard.Run("rating", func() { err = work() }); panicked != nil {
		return panicked
	}
	return err
}

// serve stores one group, and beside it the next if the first changes no pool and they share no match or player.
func (r *rater) serve() error {
	ctx, cancel := store.Within(r.Life)
	defer cancel()
	if r.fence == nil {
		fence, err := r.Store.Claim(ctx, store.RatingActor, r.Node)
		if err != nil {
			return err
		}
		r.fence = &fence
	}
	first, err := r.decide(ctx, 0)
	if err != nil {
		return err
	}
	n := len(first.answers)
	stored := make(chan error, 1)
	var beside error
	if n == len(r.left) || len(first.batch.Pools) > 0 {
		stored <- r.commit(ctx, first)
	} else {
		go func() { stored <- r.guarded(func() error { return r.commit(ctx, first) }) }()
		beside = r.guarded(func() error { return r.serveBeside(ctx, first) })
	}
	err = <-stored
	if err == nil {
		r.answer(0, first.answers)
	}
	switch { // a conflict is tried again, so it must not hide a failure
	case beside == nil || errors.Is(beside, store.ErrConflict):
		return err
	case errors.Is(err, store.ErrConflict):
		return beside
	}
	return errors.Join(err, beside)
}

func (r *rater) serveBeside(ctx context.Context, first *decision) error {
	next, err := r.decide(ctx, len(first.answers))
	if err != nil || next.restsOn(&first.batch) {
		return err
	}
	err = r.commit(ctx, next)
	if err == nil {
		r.answer(len(first.answers), next.answers)
	}
	return err
}

// decide takes a group from some letter on.
func (r *rater) decide(ctx context.Context, from int) (*decision, error) {
	messages := make([]call.Message, len(r.left)-from)
	for i, l := range r.left[from:] {
		messages[i] = l.Message
	}
	return decide(ctx, r.Store, r.Rules(), r.Now(), messages)
}

func (r *rater) commit(ctx context.Context, d *decision) error {
	if d.batch.Empty() {
		return nil
	}
	d.batch.Fences = []store.Fence{*r.fence}
	return r.Store.Commit(ctx, &d.batch)
}
