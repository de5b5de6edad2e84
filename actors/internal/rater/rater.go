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
	fence   *store.Fence
	fenced  error
	ahead   *decision // for the first of the letters that are left
}

func (r *rater) Receive(ctx actor.Context) {
	letters := r.letters.Gather(ctx)
	defer func() { r.ahead = nil }()
	for {
		if letters = slices.DeleteFunc(letters, call.Drop); len(letters) == 0 {
			return
		}
		answers, err := r.attempt(letters)
		if err != nil {
			answers = slices.Repeat([]Answer{{Err: err}}, len(letters))
		}
		for i, a := range answers {
			letters[i].Answer(a.Reply, a.Err)
		}
		letters = letters[len(answers):]
	}
}

// attempt answers the first few letters, or fails them all.
func (r *rater) attempt(letters []*call.Letter) (answers []Answer, err error) {
	if r.fenced != nil {
		return nil, r.fenced
	}
	messages := make([]call.Message, len(letters))
	for i, l := range letters {
		messages[i] = l.Message
	}
	for range maxConflicts {
		if panicked := r.Guard.Run("rating", func() { answers, err = r.commit(messages) }); panicked != nil {
			err = panicked
		}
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
	return answers, err
}

func (r *rater) commit(messages []call.Message) ([]Answer, error) {
	ctx, cancel := store.Within(r.Life)
	defer cancel()
	if r.fence == nil {
		fence, err := r.Store.Claim(ctx, store.RatingActor, r.Node)
		if err != nil {
			return nil, err
		}
		r.fence = &fence
	}
	d, err := r.ahead, error(nil)
	if r.ahead = nil; d == nil || !slices.Equal(d.served, messages[:min(len(messages), len(d.served))]) {
		d, err = decide(ctx, r.Store, r.Rules(), r.Now(), messages)
	}
	if err != nil {
		return nil, err
	} else if d.batch.Empty() {
		return d.answers, nil
	}
	d.batch.Fences = []store.Fence{*r.fence}
	next := r.lookAhead(ctx, messages[len(d.served):])
	err = r.Store.Commit(ctx, &d.batch)
	if ahead := <-next; err == nil && ahead != nil && !ahead.restsOn(&d.batch) {
		r.ahead = ahead
	}
	return d.answers, err
}

// lookAhead decides the next group while the last is being committed. It gives nil if
// anything goes wrong, which then happens again in that group's own turn.
func (r *rater) lookAhead(ctx context.Context, messages []call.Message) <-chan *decision {
	next := make(chan *decision, 1)
	if len(messages) == 0 {
		close(next)
		return next
	}
	go func() {
		defer close(next)
		defer func() { _ = recover() }()
		d, _ := decide(ctx, r.Store, r.Rules(), r.Now(), messages)
		next <- d
	}()
	return next
}
