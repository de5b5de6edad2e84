package cluster

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

const (
	// callTimeout is long enough for a dead owner's lease to run out, and the next to load.
	callTimeout = 8 * time.Second
	// enrolledFor is how long a region is taken to keep its name. An idle one gives it up.
	enrolledFor = 10 * time.Second
	// tryTimeout is when a message is taken for lost.
	tryTimeout = 2 * time.Second
)

var retries = backoff.Backoff{First: 10 * time.Millisecond, Last: 250 * time.Millisecond}

var (
	errUndelivered = errors.New("no node has taken it on")
	errSilent      = errors.New("its owner did not answer")
)

// Call repeats a message until an owner answers it, or its time is up.
func (n *node) Call(ctx context.Context, key store.Key, m call.Message) (call.Reply, error) {
	ctx, cancel := context.WithTimeout(ctx, timeoutOf(m))
	defer cancel()
	body, err := encode(m)
	if err == nil {
		err = n.enrol(ctx, key, call.IsResuming(m))
	}
	if err != nil {
		return nil, err
	}
	doubtful := false // an earlier try may yet take effect
	for try := 1; ; try++ {
		a, err := n.ask(ctx, question{Key: key, Message: call.NameOf(m), Body: body})
		switch {
		case err != nil:
		case a.Err == nil:
			return call.ReadReply(m, a.Reply)
		case a.Err.Code == domain.ErrUnavailable:
			err = a.Err
		case doubtful && doubts(m, a.Err.Code):
			return nil, domain.ErrUnavailable.Errorf("one try went unanswered, and the next was refused: %v", a.Err)
		default:
			return nil, a.Err
		}
		doubtful = doubtful || !errors.Is(err, errUndelivered) && !errors.Is(err, errOutside)
		if !backoff.Sleep(ctx, retries.After(try)) {
			return nil, domain.ErrUnavailable.Errorf("%s is unreachable: %v", key, err)
		}
		n.meter.Retries.Inc()
	}
}

func doubts(m call.Message, refusal domain.Code) bool {
	doubter, ok := m.(call.Doubter)
	return refusal == domain.ErrOverloaded || ok && doubter.Doubts(refusal)
}

func timeoutOf(m call.Message) time.Duration {
	if brief, ok := m.(call.Brief); ok {
		return brief.Timeout()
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
	*a, err = unseal[answer](envelope)
	switch {
	case err == nil && a.Nonce != nonce:
		return errSilent
	case a.Elsewhere:
		return errUndelivered
	}
	return err
}

// enrol holds a queue's limit on regions across the nodes. Regions that the rules list always have room.
func (n *node) enrol(ctx context.Context, key store.Key, pastLimit bool) error {
	at, known := n.enrolled.Load(key)
	enrolled := known && time.Since(at.(time.Time)) < enrolledFor
	if enrolled || key == store.RatingActor {
		return nil
	}
	limit := math.MaxInt32
	if _, q, err := n.Rules().Queue(key.Queue); err == nil && len(q.Regions) == 0 && !pastLimit {
		limit = domain.MaxRegions
	}
	if listed, err := n.shared.Enrol(ctx, key, limit); err != nil {
		return err
	} else if !listed {
		return domain.ErrInvalid.Errorf("%q would be one more than the limit of %d regions a queue",
			key.Region, limit).In("region")
	}
	n.enrolled.Store(key, time.Now())
	return nil
}

func (n *node) Keys(ctx context.Context) ([]store.Key, error) { return n.shared.Enrolled(ctx) }
