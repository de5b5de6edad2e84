package courier

import (
	"context"
	"crypto/rand"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/store"
	"golang.org/x/sync/errgroup"
)

// A holder stops within renewEvery and saveTimeout of its last save, which is before anyone else starts.
const (
	renewEvery  = time.Second
	saveTimeout = 3 * time.Second
	staleAfter  = 5 * time.Second
	// lookEvery is how often the other processes read the lease.
	lookEvery = 500 * time.Millisecond
)

// A lease is the right to send to a receiver. Its holder saves a new revision of the delivery each second,
// and another process takes over once it has seen one revision for too long. So no two clocks are compared.
type lease struct {
	receiver, self string
	store          store.Store
	meter          *meter.Delivery
	log            *slog.Logger
	// seize is set until the first taking, for a process that need not wait for a holder.
	seize bool

	saving sync.Mutex // one save at a time, since each needs the revision of the last
	mu     sync.Mutex
	latest store.Delivery // as last read, or with the holder's own changes
}

func newLease(c Config) *lease {
	return &lease{receiver: c.Receiver, self: rand.Text(), store: c.Store, meter: c.Meter, log: c.Log, seize: c.Alone}
}

// enrol stores a delivery that starts from now, unless there is one.
func (l *lease) enrol(ctx context.Context) error {
	_, now, err := l.store.Cursors(ctx)
	if err != nil {
		return err
	}
	err = l.store.SaveDelivery(ctx, store.Delivery{Receiver: l.receiver, Revision: 1, Cursor: now, Through: now})
	if err == nil {
		l.log.Info("the receiver of events is new, and starts from now", "cursor", now)
	}
	if errors.Is(err, store.ErrConflict) {
		return nil
	}
	return err
}

func (l *lease) delivery() store.Delivery {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.latest
}

// note changes the delivery here. The next save stores that.
func (l *lease) note(change func(*store.Delivery)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	change(&l.latest)
}

// save fails if another process has taken over.
func (l *lease) save(ctx context.Context) error {
	l.saving.Lock()
	defer l.saving.Unlock()
	ctx, cancel := context.WithTimeout(store.Own(ctx), saveTimeout)
	defer cancel()
	next := l.delivery()
	next.Revision++
	if err := l.store.SaveDelivery(ctx, next); err != nil {
		return err
	}
	l.note(func(d *store.Delivery) { d.Revision = next.Revision })
	return nil
}

// await reports whether this process got the lease before the context ended. It rides out a failing store.
func (l *lease) await(ctx context.Context) bool {
	var seen int64
	var seenAt time.Time
	for {
		d, ok := l.read(ctx)
		if ok && d.Revision != seen {
			seen, seenAt = d.Revision, time.Now()
		}
		free := l.seize || d.Holder == "" || d.Holder == l.self || time.Since(seenAt) >= staleAfter
		if ok && free && l.take(ctx) {
			return true
		}
		l.report()
		if !backoff.Sleep(ctx, lookEvery) {
			return false
		}
	}
}

func (l *lease) read(ctx context.Context) (d store.Delivery, ok bool) {
	ctx, cancel := store.Within(ctx)
	defer cancel()
	stored, err := l.store.Delivery(ctx, l.receiver)
	if err != nil || stored == nil {
		return d, false
	}
	l.note(func(d *store.Delivery) { *d = *stored })
	return *stored, true
}

func (l *lease) take(ctx context.Context) bool {
	l.note(func(d *store.Delivery) { d.Holder = l.self })
	if l.save(ctx) != nil {
		return false
	}
	l.seize = false
	return true
}

// hold renews the lease while work runs, and ends the work's context if it cannot. It returns the first failure.
func (l *lease) hold(ctx context.Context, work func(context.Context) error) error {
	l.meter.Sender.Set(1)
	defer l.meter.Sender.Set(0)
	both, held := errgroup.WithContext(ctx)
	both.Go(func() error { return work(held) })
	both.Go(func() error {
		for backoff.Sleep(held, renewEvery) {
			if err := l.save(held); err != nil {
				return err
			}
			l.report()
		}
		return held.Err()
	})
	return both.Wait()
}

// release stores the cursor, and spares the next holder its wait. If it fails, that costs only a repeat and the wait.
func (l *lease) release(ctx context.Context) {
	own := l.delivery()
	stored, ok := l.read(ctx) // a save that the stop cut short may have landed
	if !ok || stored.Holder != l.self {
		return
	}
	own.Revision = stored.Revision
	own.Holder = ""
	l.note(func(d *store.Delivery) { *d = own })
	_ = l.save(ctx)
}

func (l *lease) report() {
	status := statusOf(l.delivery())
	l.meter.Lag.Set(status.LagS)
	if status.Failing {
		l.meter.Failing.Set(1)
	} else {
		l.meter.Failing.Set(0)
	}
}
