package region

import (
	"context"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/band"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A Region is a handle on the actor. It is safe for concurrent use.
type Region struct {
	Key    store.Key
	config *Config
	root   *actor.RootContext
	pid    *actor.PID
	shared *shared
}

// Start spawns the actor, which loads from the store on its first message.
// Fenced is called if another owner claims the region.
func Start(root *actor.RootContext, name string, config *Config, key store.Key, fenced func()) *Region {
	s := &shared{stopped: make(chan struct{})}
	props := actor.PropsFromProducer(func() actor.Actor { return &region{Config: config, key: key, shared: s, fenced: fenced} })
	return &Region{key, config, root, root.SpawnPrefix(props, name+"/region"), s}
}

// Stop stops the actor and its children, and waits for that. Requests that it had not begun fail.
func (r *Region) Stop() {
	r.root.Stop(r.pid)
	<-r.shared.stopped
}

// Stopped is closed once the actor has stopped.
func (r *Region) Stopped() <-chan struct{} { return r.shared.stopped }

// Call serves one message.
func (r *Region) Call(ctx context.Context, m call.Message) (call.Reply, error) {
	switch m := m.(type) {
	case *call.Wake:
		return ask(ctx, r, func(*state) (call.Done, error) { return call.Done{}, nil })
	case *Estimate:
		return r.shared.estimates.byRole(m), nil
	case *Explain:
		why, err := r.explain(ctx, m.Ticket)
		if why == nil && err == nil {
			err = errMissed
		}
		return why, err
	case *Inspect:
		return ask(ctx, r, func(s *state) (*domain.RegionView, error) { return s.inspect(m.Closely) })
	}
	o := r.Submit([]Timed{{Message: m}})(ctx)[0]
	return o.Reply, o.Err
}

// Submit sends creates, cancels and answers to be stored together, and returns a wait for their replies.
func (r *Region) Submit(requests []Timed) func(context.Context) []Outcome {
	g := &group{requests, make(chan []Outcome, 1)}
	r.root.Send(r.pid, g)
	return func(ctx context.Context) []Outcome {
		replies, err := await(ctx, g.replies, r.shared.stopped)
		for err != nil && len(replies) < len(requests) {
			replies = append(replies, Outcome{Err: err})
		}
		return replies
	}
}

func await[T any](ctx context.Context, answer <-chan T, stopped <-chan struct{}) (none T, err error) {
	select {
	case a := <-answer:
		return a, nil
	case <-ctx.Done():
		return none, ctx.Err()
	case <-stopped:
		return none, call.ErrStopped
	}
}

// begin sends the actor some work, and returns a wait for its value.
func begin[T any](r *Region, work func(*state) (T, error)) func(context.Context) (T, error) {
	var value T
	t := &task{done: make(chan error, 1), run: func(s *state) (err error) {
		value, err = work(s)
		return err
	}}
	r.root.Send(r.pid, t)
	return func(ctx context.Context) (none T, err error) {
		failure, err := await(ctx, t.done, r.shared.stopped)
		if err != nil {
			return none, err
		} else if failure != nil {
			return none, failure
		}
		return value, nil
	}
}

func ask[T any](ctx context.Context, r *Region, work func(*state) (T, error)) (T, error) {
	return begin(r, work)(ctx)
}

// Tick starts a tick, and returns a wait for what it did.
func (r *Region) Tick(at time.Time) func(context.Context) (Ticked, error) {
	return begin(r, func(s *state) (Ticked, error) { return s.tick(at) })
}

// NextTick is the first whole multiple of the queue's tick after a time.
func (r *Region) NextTick(after time.Time) time.Time {
	tick := time.Second
	if _, q, err := r.config.Rules().Queue(r.Key.Queue); err == nil {
		tick = q.Tick
	}
	return time.Unix(0, tickAfter(after.UnixNano(), tick)).UTC()
}

// Due is the next tick with anything to do, if there is one. After a failure it is in the past.
func (r *Region) Due() (time.Time, bool) {
	due := r.shared.due.Load()
	return time.Unix(0, due).UTC(), due != search.Never
}

// Watch starts a watch on the neighbourhood of a point.
func (r *Region) Watch(ctx context.Context, at shards.Point) (*band.Watcher, error) {
	wait := begin(r, func(s *state) (*band.Watcher, error) { return s.watch(at) })
	// The wait is short, and giving it up would leave a watcher that nobody ends.
	return wait(context.WithoutCancel(ctx))
}

// explain takes a snapshot from the actor, and does the work outside it.
func (r *Region) explain(ctx context.Context, id string) (*domain.Explanation, error) {
	work, err := ask(ctx, r, func(s *state) (func() *domain.Explanation, error) { return s.explainer(id), nil })
	if err != nil {
		return nil, err
	}
	return work(), nil
}
