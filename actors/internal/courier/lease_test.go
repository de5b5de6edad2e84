package courier

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A link is one node's way to the store. Once it is cut, saves hang.
type link struct {
	store.Store
	cut atomic.Bool
}

func (l *link) SaveDelivery(ctx context.Context, d store.Delivery) error {
	if l.cut.Load() {
		<-ctx.Done()
		return errors.New("silent")
	}
	return l.Store.SaveDelivery(ctx, d)
}

func TestOneNodeSendsAtATimeAndAnotherTakesOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		shared, began := store.NewMemory(true), time.Now()
		var sending atomic.Int32
		calls := make(chan string, 10)
		var running sync.WaitGroup
		defer running.Wait()
		node := func(name string) (*link, context.CancelFunc) {
			l := &link{Store: shared}
			c, err := New(t.Context(), Config{
				Receiver: "backend", Types: map[string]bool{"match.ready": true}, Store: l,
				Meter: meter.New(time.Now).Delivery(), Log: slog.New(slog.DiscardHandler),
				Events: func(context.Context, uint64) ([]domain.Event, error) {
					return []domain.Event{{Cursor: 1, Match: &domain.Match{State: domain.MatchReady}}}, nil
				},
				Deliver: func(ctx context.Context, _ string, _ []byte) error { // the receiver never answers
					calls <- fmt.Sprintf("%s at %v, as one of %d", name, time.Since(began), sending.Add(1))
					defer sending.Add(-1)
					<-ctx.Done()
					return ctx.Err()
				},
			})
			if err != nil {
				t.Fatal(err)
			}
			life, stop := context.WithCancel(t.Context())
			running.Go(func() { c.Run(life, t.Context()) })
			synctest.Wait()
			return l, stop
		}
		want := func(call string) {
			t.Helper()
			if got := <-calls; got != call {
				t.Errorf("got %q, want %q", got, call)
			}
		}

		first, stopFirst := node("first")
		defer stopFirst()
		want("first at 0s, as one of 1")
		time.Sleep(100 * time.Millisecond)
		_, stopSecond := node("second")
		time.Sleep(time.Minute)
		first.cut.Store(true)
		want("second at 1m5.1s, as one of 1")

		time.Sleep(100 * time.Millisecond)
		_, stopThird := node("third")
		defer stopThird()
		stopSecond() // it gives the lease up, so the next need not wait for that to go stale
		want("third at 1m5.7s, as one of 1")
	})
}
