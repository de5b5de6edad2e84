package actors

import (
	"cmp"
	"context"

	"github.com/muster/muster/actors/internal/courier"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/domain"
)

// A Receiver is sent the engine's events: in order, at least once, from a
// stored cursor, and by one node of a cluster at a time. One that is slow or
// down holds up nothing else. Package gateway makes one of a webhook.
type Receiver struct {
	// Name is what its cursor is stored under. A new name starts from now.
	Name string
	// Types lists the events that it wants, such as match.ready or ticket.*. None stand for all.
	Types []string
	// Deliver is given {"events":[…]}, as the backend's stream shows them. After an error it gets the same id and body
	// again, also across a restart. A [*domain.PlacementError] may ask for a pause, and [domain.ErrTooLarge]
	// for smaller batches. It must return soon after its context ends.
	Deliver func(ctx context.Context, id string, body []byte) error
}

// Check returns the error for which [Start] would refuse the receiver.
func (r *Receiver) Check() error {
	if r.Name == "" || r.Deliver == nil {
		return domain.ErrInvalid.Errorf("a receiver of events needs a Name and a Deliver")
	}
	_, err := courier.ParseTypes(r.Types)
	return err
}

// startCourier comes before anything that makes events, so that a new receiver misses none of this engine's.
func (e *Engine) startCourier(ctx context.Context) error {
	r := e.options.Receiver
	if r == nil {
		return nil
	}
	types, err := courier.ParseTypes(r.Types)
	if err != nil {
		return err
	}
	g := &guard.Guard{Log: e.options.Logger, Panicked: e.meter.Panicked}
	deliver := func(ctx context.Context, id string, body []byte) (err error) {
		panicked := g.Run("receiver", func() { err = r.Deliver(ctx, id, body) })
		return cmp.Or(panicked, err)
	}
	e.courier, err = courier.New(ctx, courier.Config{
		Receiver: r.Name, Types: types, Deliver: deliver, Events: e.awaitEvents,
		Store: e.store, Alone: e.options.Cluster == nil, Meter: e.meter.Delivery(), Log: e.options.Logger,
	})
	if err == nil {
		e.workers.Go(func() { e.courier.Run(e.life, e.lastLife) })
	}
	return err
}

// readAhead is about as many small events as fill a batch.
const readAhead = 2000

// awaitEvents reads on to a batch's worth, since one read of a database may have only a few commits.
func (e *Engine) awaitEvents(ctx context.Context, after uint64) ([]domain.Event, error) {
	stored, err := e.feed.After(ctx, after)
	if err != nil {
		return nil, err
	}
	var events []domain.Event
	for len(stored) > 0 {
		for _, event := range stored {
			events = append(events, asOfItsTime(event))
		}
		if len(events) >= readAhead {
			break
		}
		stored, _ = e.feed.Ready(ctx, events[len(events)-1].Cursor) // the next wait meets any failure again
	}
	return events, nil
}

// EventDelivery tells how the [Receiver] is keeping up, on any node. It is nil without one.
func (e *Engine) EventDelivery() *domain.EventDelivery {
	if e.courier == nil {
		return nil
	}
	return new(e.courier.Status())
}
