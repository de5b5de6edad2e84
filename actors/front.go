package actors

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain"
)

const (
	// A subscriber gets at most window events that it is not known to have read.
	window = 1024
	// stallLimit is how long it may take over them.
	stallLimit = 30 * time.Second
	// maxUnanswered bounds the lines of all senders together.
	maxUnanswered = 16384
)

// front is the actor at [Engine.PID]. It hands each message to a goroutine, so
// that one sender's wait for the store holds up no other.
type front struct {
	engine *Engine
	// lines has the messages not yet answered, by sender. The first of each is under way.
	lines         map[string][]func()
	unanswered    int
	subscriptions map[string]context.CancelFunc
}

// answered tells the front that a sender's first message is done.
type answered struct{ sender string }

func newFront(e *Engine) *front {
	return &front{engine: e, lines: map[string][]func(){}, subscriptions: map[string]context.CancelFunc{}}
}

func (f *front) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case request:
		f.request(ctx, m)
	case Subscribe:
		f.subscribe(ctx, m)
	case *Subscribe:
		f.subscribe(ctx, *m)
	case Unsubscribe, *Unsubscribe:
		f.unsubscribe(ctx.Sender())
	case *actor.Terminated:
		f.unsubscribe(m.Who)
	case answered:
		f.unanswered--
		f.lines[m.sender] = f.lines[m.sender][1:]
		if len(f.lines[m.sender]) == 0 {
			delete(f.lines, m.sender)
		} else {
			f.begin(ctx, m.sender)
		}
	case *actor.Stopping:
		for _, line := range f.lines {
			for _, work := range line[1:] {
				work() // fails at once, since the engine's life is over
			}
		}
	case actor.SystemMessage, actor.AutoReceiveMessage:
	default:
		f.engine.options.Logger.Warn("the engine ignored a message that is not one of its own", "type", fmt.Sprintf("%T", m))
	}
}

func keyOf(pid *actor.PID) string { return pid.GetAddress() + "/" + pid.GetId() }

func (f *front) request(ctx actor.Context, m request) {
	e := f.engine
	to := ctx.Sender()
	if err := f.full(); err != nil {
		if to != nil {
			ctx.Send(to, m.refuse(err))
		}
		return
	}
	f.enqueue(ctx, func() {
		reply := m.answer(e.life, e)
		if to != nil {
			e.system.Root.Send(to, reply)
		}
	})
}

func (f *front) full() error {
	if f.unanswered < maxUnanswered {
		return nil
	}
	f.engine.meter.Refused(domain.ErrOverloaded)
	return domain.ErrOverloaded.Errorf("the limit of %d unanswered messages is reached", maxUnanswered)
}

func (f *front) enqueue(ctx actor.Context, work func()) {
	f.unanswered++
	sender := keyOf(ctx.Sender())
	f.lines[sender] = append(f.lines[sender], work)
	if len(f.lines[sender]) == 1 {
		f.begin(ctx, sender)
	}
}

func (f *front) begin(ctx actor.Context, sender string) {
	work := f.lines[sender][0]
	self := ctx.Self()
	f.engine.workers.Go(func() {
		work()
		if f.engine.life.Err() == nil {
			f.engine.system.Root.Send(self, answered{sender})
		}
	})
}

func (f *front) unsubscribe(pid *actor.PID) {
	if cancel := f.subscriptions[keyOf(pid)]; cancel != nil {
		cancel()
		delete(f.subscriptions, keyOf(pid))
	}
}

// subscribe waits in the sender's line, so that it sees the events of their later messages.
func (f *front) subscribe(ctx actor.Context, m Subscribe) {
	e := f.engine
	to := ctx.Sender()
	if to == nil {
		e.options.Logger.Warn("the engine ignored a Subscribe with no sender; send it with Request")
		return
	}
	f.unsubscribe(to)
	if err := f.full(); err != nil {
		ctx.Send(to, SubscriptionEnded{Err: err})
		return
	}
	life, cancel := context.WithCancel(context.Background())
	f.subscriptions[keyOf(to)] = cancel
	ctx.Watch(to)
	f.enqueue(ctx, func() {
		events, cursor, err := m.open(life, e)
		e.workers.Go(func() {
			if err == nil {
				cursor, err = e.forward(life, to, events, cursor, m.MatchesOnly && m.Ticket == "")
			}
			if watch, ok := events.(*TicketWatch); ok && watch != nil {
				watch.Close()
			}
			if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
				err = nil
			}
			e.system.Root.Send(to, SubscriptionEnded{cursor, err})
		})
	})
}

// A stream is a [Subscription] or a [TicketWatch].
type stream interface {
	Next(context.Context) (domain.Event, error)
}

func (m Subscribe) open(ctx context.Context, e *Engine) (events stream, cursor uint64, err error) {
	if m.Ticket != "" {
		events, err = e.expectTicket(ctx, m.Ticket)
		return events, 0, err
	}
	if m.After != nil {
		cursor = *m.After
	} else {
		_, cursor, err = e.Cursors(ctx)
		if err != nil {
			return nil, cursor, err
		}
	}
	events, err = e.Subscribe(ctx, cursor)
	return events, cursor, err
}

// forward sends events to an actor. A mailbox has no bound, so after each
// window of them it waits until the actor has got that far.
func (e *Engine) forward(
	ctx context.Context, to *actor.PID, events stream, cursor uint64, matchesOnly bool,
) (_ uint64, err error) {
	for sent := 0; err == nil; {
		var event domain.Event
		event, err = events.Next(ctx)
		if err != nil {
			break
		}
		cursor = event.Cursor
		if event.Match != nil || !matchesOnly {
			e.system.Root.Send(to, event)
			sent++
			if sent%window == 0 {
				err = e.awaitReader(ctx, to)
			}
		}
	}
	return cursor, err
}

// awaitReader sends a Touch, which Proto.Actor answers when the actor's mailbox reaches it.
func (e *Engine) awaitReader(ctx context.Context, reader *actor.PID) error {
	touched := make(chan struct{}, 1)
	listener := e.system.Root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
		if _, ok := ctx.Message().(*actor.Touched); ok {
			touched <- struct{}{}
		}
	}))
	defer e.system.Root.Stop(listener)
	e.system.Root.RequestWithCustomSender(reader, &actor.Touch{}, listener)
	select {
	case <-touched:
	case <-e.life.Done(): // the next read says so
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(stallLimit):
		return domain.ErrFellBehind.Errorf("%d events lay unread for %v", window, stallLimit)
	}
	return nil
}
