// Package courier pushes the journal's events to a receiver: in order, at least once, and from one process at a time.
//
// All that it must remember is one [store.Delivery]. The end of each batch is stored before the batch
// is sent, so whoever sends it again sends the same one. The package knows nothing of HTTP or of clusters.
package courier

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	// batchEvery is the least time between batches that are not full. Each costs the store a write.
	batchEvery = 25 * time.Millisecond
	// failingAfter is how many tries in a row must fail for the receiver to count as failing.
	failingAfter = 3
	// longestPause bounds what a receiver may ask for, so that one wrong answer cannot make events expire.
	longestPause = 5 * time.Minute
)

// Config is all that a courier touches.
type Config struct {
	// Receiver names the stored delivery. Types are as [ParseTypes] returns them.
	Receiver string
	Types    map[string]bool
	// Deliver makes one try. It returns [domain.ErrTooLarge] for a batch that must be smaller.
	Deliver func(ctx context.Context, id string, body []byte) error
	// Events waits for the events after a cursor, and returns some.
	Events func(ctx context.Context, after uint64) ([]domain.Event, error)

	Store store.Store
	// Alone is set if no other process should be using the store, so that a lease left behind is a dead one's.
	Alone bool
	Meter *meter.Delivery
	Log   *slog.Logger
}

// A Courier serves one receiver.
type Courier struct {
	config Config
	lease  *lease
	packer packer
}

// New returns a courier. If its receiver is new, that gets the events from now on.
func New(ctx context.Context, config Config) (*Courier, error) {
	c := &Courier{config: config, lease: newLease(config), packer: newPacker(config.Types, config.Store.Secret())}
	return c, c.lease.enrol(ctx)
}

// Status tells how the receiver is keeping up, whichever process sends to it.
func (c *Courier) Status() domain.EventDelivery { return statusOf(c.lease.delivery()) }

func statusOf(d store.Delivery) domain.EventDelivery {
	status := domain.EventDelivery{Failing: d.Failures >= failingAfter}
	if !d.WaitingSince.IsZero() {
		status.LagS = max(0, time.Since(d.WaitingSince).Round(time.Millisecond).Seconds())
	}
	return status
}

// Run sends whenever this process holds the lease, until life ends. It gives the lease up within lastLife.
func (c *Courier) Run(life, lastLife context.Context) {
	for c.lease.await(life) {
		err := c.lease.hold(life, c.send)
		if life.Err() != nil {
			c.lease.release(lastLife)
			return
		}
		c.config.Log.Warn("events wait until a node can store their cursor", "cause", err)
		backoff.Sleep(life, renewEvery)
	}
}

// send returns only when the context ends or the store fails.
func (c *Courier) send(ctx context.Context) error {
	for {
		began := time.Now()
		b, err := c.next(ctx)
		if err != nil {
			return err
		}
		if b.events > 0 {
			err = c.deliver(ctx, b)
		}
		if errors.Is(err, errSplit) {
			continue
		}
		if err != nil {
			return err
		}
		c.lease.note(b.settle)
		if !b.full && !backoff.Sleep(ctx, batchEvery-time.Since(began)) {
			return ctx.Err()
		}
	}
}

// next waits for a batch. That is the stored one, if it may have been sent and has not arrived.
func (c *Courier) next(ctx context.Context) (batch, error) {
	d := c.lease.delivery()
	events, err := c.config.Events(ctx, d.Cursor)
	for err == nil && events[len(events)-1].Cursor < d.Through {
		var more []domain.Event
		more, err = c.config.Events(ctx, events[len(events)-1].Cursor)
		events = append(events, more...)
	}
	switch {
	case errors.Is(err, domain.ErrCursorExpired):
		return c.lost(ctx, d)
	case err != nil:
		return batch{}, err
	case d.Through > d.Cursor:
		return c.packer.repack(events, d.Cursor, d.Through)
	}
	return c.packer.pack(events, d.Cursor)
}

// lost returns the batch that tells the receiver of the events which expired before it had them.
func (c *Courier) lost(ctx context.Context, d store.Delivery) (batch, error) {
	ctx, cancel := store.Within(ctx)
	defer cancel()
	oldest, _, err := c.config.Store.Cursors(ctx)
	if err != nil {
		return batch{}, err
	}
	if oldest <= d.Cursor {
		return batch{}, errors.New("the journal lacks the receiver's cursor, though that has not expired")
	}
	c.config.Meter.Gaps.Inc()
	c.config.Log.Error("events expired before their receiver had them", "after", d.Cursor, "through", oldest)
	return c.packer.packLoss(d.Cursor, oldest, time.Now().UTC())
}

// errSplit means that the receiver refused a batch for its size, and that the next is smaller.
var errSplit = errors.New("the batch was too large")

// deliver stores a batch's end, and then tries until the batch has arrived.
func (c *Courier) deliver(ctx context.Context, b batch) error {
	c.lease.note(func(d *store.Delivery) { d.Through, d.WaitingSince = b.through, b.oldest })
	if err := c.lease.save(ctx); err != nil {
		return err
	}
	for failures := 1; ; failures++ {
		err := c.config.Deliver(ctx, b.id, b.body)
		switch {
		case err == nil:
			c.arrived(b)
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, domain.ErrTooLarge) && b.events > 1:
			c.packer.mostBytes = len(b.body) / 2
			c.config.Log.Warn("the receiver of events wants smaller batches", "bytes", c.packer.mostBytes)
			c.lease.note(func(d *store.Delivery) { d.Through = d.Cursor })
			return errSplit
		}
		c.failed(err)
		if !backoff.Sleep(ctx, min(backoff.Webhook.Heeding(failures, err), longestPause)) {
			return ctx.Err()
		}
		c.config.Meter.Retries.Inc()
	}
}

func (c *Courier) arrived(b batch) {
	if c.Status().Failing {
		c.config.Log.Info("the receiver of events takes them again")
	}
	c.config.Meter.Delivered.Add(b.events)
	c.lease.note(func(d *store.Delivery) { d.Failures = 0 })
}

func (c *Courier) failed(cause error) {
	c.lease.note(func(d *store.Delivery) { d.Failures++ })
	if c.lease.delivery().Failures == failingAfter {
		c.config.Log.Error("the receiver of events is failing; they wait for it", "cause", cause)
	} else {
		c.config.Log.Warn("delivering events failed", "cause", cause)
	}
}
