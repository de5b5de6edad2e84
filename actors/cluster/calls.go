package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

const (
	// callTimeout is long enough for a dead owner's lease to run out, and the next to load.
	callTimeout = 8 * time.Second
	// tryTimeout is when a message is taken for lost.
	tryTimeout = 2 * time.Second
	// Statistics and estimates are not worth waiting out a failure for.
	inspectTimeout  = 2 * time.Second
	estimateTimeout = 500 * time.Millisecond

	firstBackoff, lastBackoff = 10 * time.Millisecond, 250 * time.Millisecond
)

var (
	errUndelivered = errors.New("no node has taken it on")
	errSilent      = errors.New("its owner did not answer")
)

// Call repeats a request until an owner answers it, or its time is up.
func (n *node) Call(ctx context.Context, key store.Key, req call.Request) call.Reply {
	ctx, cancel := context.WithTimeout(ctx, timeoutOf(req))
	defer cancel()
	if err := n.enrol(ctx, key); err != nil {
		return call.Fail(err)
	}
	doubtful := false // an earlier try may yet take effect
	for backoff := firstBackoff; ; backoff = min(2*backoff, lastBackoff) {
		a, err := n.ask(ctx, question{Key: key, Request: req})
		switch refusal := a.Reply.Err; {
		case err != nil:
		case refusal == nil:
			return a.Reply
		case refusal.Code == domain.ErrUnavailable:
			err = refusal
		case doubtful && (refusal.Code == domain.ErrOverloaded || req.Create != nil && refusal.Code != domain.ErrTicketConflict):
			return call.Reply{Err: domain.ErrUnavailable.Errorf("one try went unanswered, and the next was refused: %v", refusal)}
		default:
			return a.Reply
		}
		doubtful = doubtful || !errors.Is(err, errUndelivered) && !errors.Is(err, errOutside)
		if pause(ctx, backoff); ctx.Err() != nil {
			return call.Reply{Err: domain.ErrUnavailable.Errorf("%s is unreachable: %v", key, err)}
		}
		n.meter.Retries.Inc()
	}
}

func timeoutOf(req call.Request) time.Duration {
	switch {
	case req.Estimate != nil:
		return estimateTimeout
	case req.Inspect != nil:
		return inspectTimeout
	}
	return callTimeout
}

// ask sends a question once.
func (n *node) ask(ctx context.Context, q question) (answer, error) {
	t := n.term.Load()
	if t == nil || !t.standing() {
		return answer{}, errOutside
	}
	v := t.view.Load()
	ctx, cancel := context.WithTimeout(ctx, tryTimeout)
	defer cancel()
	l := v.find(t.cluster, q.Key)
	select {
	case <-l.done:
	case <-v.outdated:
		return answer{}, errUndelivered
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			v.forget(q.Key, l)
		}
		return answer{}, errUndelivered
	}
	a, err := t.send(ctx, v, l.pid, q)
	if err != nil {
		v.forget(q.Key, l)
	}
	return a, err
}

// send waits for a grain's answer, but not once its key is placed elsewhere.
func (t *term) send(ctx context.Context, v *view, pid *actor.PID, q question) (answer, error) {
	if pid == nil {
		return answer{}, errUndelivered
	}
	q.Nonce = rand.Uint64()
	sealed, err := seal(q)
	if err != nil {
		return answer{}, err
	}
	var a answer
	done := make(chan error, 1)
	future := t.cluster.ActorSystem.Root.RequestFuture(pid, sealed, tryTimeout)
	go func() { done <- open(future, q.Nonce, &a) }()
	for v.owner(q.Key) == pid.Address {
		select {
		case err := <-done:
			return a, err
		case <-ctx.Done():
			return answer{}, errSilent
		case <-v.outdated:
			v = t.view.Load()
		}
	}
	return answer{}, errSilent
}

func open(future *actor.Future, nonce uint64, a *answer) error {
	result, err := future.Result()
	envelope, answered := result.(*wrapperspb.BytesValue)
	if errors.Is(err, actor.ErrDeadLetter) {
		return fmt.Errorf("%w, or its owner has stopped", errSilent)
	} else if !answered {
		return errSilent
	}
	switch *a, err = unseal[answer](envelope); {
	case err == nil && a.Nonce != nonce:
		return errSilent
	case a.Elsewhere:
		return errUndelivered
	}
	return err
}

// enrol holds a queue's limit on regions across the nodes. Regions that the rules list always have room.
func (n *node) enrol(ctx context.Context, key store.Key) error {
	if _, known := n.enrolled.Load(key); known || key == (store.Key{}) {
		return nil
	}
	limit := math.MaxInt32
	if _, q, err := n.Rules().Queue(key.Queue); err == nil && len(q.Regions) == 0 {
		limit = domain.MaxRegions
	}
	if listed, err := n.shared.Enrol(ctx, key, limit); err != nil {
		return err
	} else if !listed {
		return domain.ErrInvalid.Errorf("%q would be one more than the limit of %d regions a queue", key.Region, limit).In("region")
	}
	n.enrolled.Store(key, true)
	return nil
}

func (n *node) Keys(ctx context.Context) ([]store.Key, error) { return n.shared.Enrolled(ctx) }
