package call

import (
	"context"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain"
)

// maxLetters bounds a mailbox, which Proto.Actor's own bounded ones would do by spinning.
const maxLetters = 8192

// A Mailbox is a handle on an actor of this process that answers each [*Letter] once. It is safe for concurrent use.
type Mailbox struct {
	root    *actor.RootContext
	pid     *actor.PID
	stopped chan struct{}
	// letters counts those not yet answered, whether or not their callers still wait.
	letters atomic.Int64
}

// Spawn starts an actor.
func Spawn(root *actor.RootContext, prefix string, a actor.Actor) *Mailbox {
	b := &Mailbox{root: root, stopped: make(chan struct{})}
	b.pid = root.SpawnPrefix(actor.PropsFromFunc(func(ctx actor.Context) {
		a.Receive(ctx)
		if _, last := ctx.Message().(*actor.Stopped); last {
			close(b.stopped)
		}
	}, Resident(b.stopped)), prefix)
	return b
}

// Stop stops the actor and its children, and waits for that. The letters that it had not begun fail.
func (b *Mailbox) Stop() {
	b.root.Stop(b.pid)
	<-b.stopped
}

// Stopped is closed once the actor has stopped.
func (b *Mailbox) Stopped() <-chan struct{} { return b.stopped }

// Call posts a message and waits for its reply.
func (b *Mailbox) Call(ctx context.Context, m Message) (Reply, error) { return b.Post(ctx, m).Await() }

// Post sends a message, for a caller who waits for as long as the context lasts.
func (b *Mailbox) Post(caller context.Context, m Message) *Letter {
	l := &Letter{Message: m, box: b, caller: caller, answered: make(chan struct{})}
	if b.letters.Add(1) > maxLetters {
		l.Answer(nil, domain.ErrOverloaded.Errorf("the limit of %d requests waiting for one actor is reached", maxLetters))
	} else {
		b.root.Send(b.pid, l)
	}
	return l
}

// Tell sends a message that nobody waits for.
// It is never refused, so it is for an actor's own work, which it limits itself.
func (b *Mailbox) Tell(m Message) {
	b.letters.Add(1)
	b.root.Send(b.pid, &Letter{Message: m, box: b, caller: context.Background(), answered: make(chan struct{})})
}

// A Letter is a message on its way through a [Mailbox].
type Letter struct {
	Message Message

	box      *Mailbox
	caller   context.Context
	answered chan struct{}
	reply    Reply
	err      error
}

// Answer must be called once.
func (l *Letter) Answer(reply Reply, err error) {
	l.reply, l.err = reply, err
	l.box.letters.Add(-1)
	close(l.answered)
}

// Drop answers a letter whose caller has given up, and reports whether it did.
// An actor that served those would have its backlog grow on their repeats.
func Drop(l *Letter) bool {
	err := l.caller.Err()
	if err != nil {
		l.Answer(nil, err)
	}
	return err != nil
}

// Await waits for the answer, unless the actor stops or the caller gives up.
func (l *Letter) Await() (Reply, error) {
	select {
	case <-l.answered:
	case <-l.box.stopped:
	case <-l.caller.Done():
		return nil, l.caller.Err()
	}
	select {
	case <-l.answered:
		return l.reply, l.err
	default:
		return nil, ErrStopped
	}
}
