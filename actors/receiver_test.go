package actors_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A mailbag is a backend's receiver of events. These tests run on synctest's clock, which a sleep only advances.
type mailbag struct {
	mu sync.Mutex
	// refuse, if set, may turn a batch down.
	refuse func(body []byte) error
	tries  []string // the id of each
	taken  []string // the id and type of each event
}

func (in *mailbag) deliver(_ context.Context, id string, body []byte) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.tries = append(in.tries, id)
	if in.refuse != nil {
		if err := in.refuse(body); err != nil {
			return err
		}
	}
	var batch struct {
		Events []struct {
			ID   int
			Type string
		}
	}
	must(0, json.Unmarshal(body, &batch))
	for _, e := range batch.Events {
		in.taken = append(in.taken, fmt.Sprint(e.ID, " ", e.Type))
	}
	return nil
}

func (in *mailbag) answer(err error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.refuse = func([]byte) error { return err }
}

func (in *mailbag) read() (tries []string, taken string) {
	in.mu.Lock()
	defer in.mu.Unlock()
	return slices.Clone(in.tries), strings.Join(in.taken, ", ")
}

func (in *mailbag) want(t *testing.T, want string) {
	t.Helper()
	if _, taken := in.read(); taken != want {
		t.Errorf("the receiver took %q, want %q", taken, want)
	}
}

func (in *mailbag) options(types ...string) actors.Options {
	return actors.Options{
		Rules: rules("team_size: 1"), Logger: quiet, Store: store.Wrap(store.NewMemory(true)),
		Receiver: &actors.Receiver{Name: "backend", Types: types, Deliver: in.deliver},
	}
}

func runEngine(t *testing.T, o actors.Options) *actors.Engine {
	e := must(actors.Start(t.Context(), o))
	t.Cleanup(func() {
		_ = e.Close()
		time.Sleep(2 * time.Second) // for Proto.Actor's dead letters
	})
	return e
}

// comeAndGo makes two events, and lets a second pass.
func comeAndGo(t *testing.T, e *actors.Engine, id string) {
	_, _, err := e.CreateTicket(t.Context(), domain.TicketRequest{ID: id, Region: "eu", Players: []domain.Player{{ID: id}}})
	must(0, err)
	time.Sleep(500 * time.Millisecond)
	must(e.CancelTicket(t.Context(), id))
	time.Sleep(500 * time.Millisecond)
}

const fourEvents = "1 ticket.searching, 2 ticket.cancelled, 3 ticket.searching, 4 ticket.cancelled"

var errDown = errors.New("down")

func TestAReceiverThatIsDownForOverAnHourMissesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := new(mailbag)
		in.answer(errDown)
		e := runEngine(t, in.options())
		comeAndGo(t, e, "a")
		time.Sleep(65 * time.Minute)
		comeAndGo(t, e, "b")
		var metrics strings.Builder
		e.WriteMetrics(&metrics)
		status := e.EventDelivery()
		if !status.Failing || status.LagS != 3902 || !strings.Contains(metrics.String(), "muster_events_lag_seconds 390") {
			t.Errorf("got %+v and %s", status, &metrics)
		}
		if tries, _ := in.read(); len(slices.Compact(tries)) != 1 {
			t.Errorf("the tries had the ids %v", slices.Compact(tries))
		}

		in.answer(nil)
		time.Sleep(11 * time.Second)
		in.want(t, fourEvents)
		if status := e.EventDelivery(); *status != (domain.EventDelivery{}) {
			t.Errorf("once it has caught up: %+v", status)
		}
	})
}

func TestAReceiverIsToldOfTheEventsThatExpired(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := new(mailbag)
		in.answer(errDown)
		o := in.options("ticket.searching")
		o.KeepEvents = time.Minute
		e := runEngine(t, o)
		comeAndGo(t, e, "a")
		comeAndGo(t, e, "b")
		time.Sleep(2 * time.Minute)
		comeAndGo(t, e, "c")
		in.answer(nil)
		time.Sleep(11 * time.Second)
		in.want(t, "1 ticket.searching, 4 events.lost, 5 ticket.searching")
	})
}

func TestARestartRepeatsTheBatchThatMayHaveArrived(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := new(mailbag)
		in.answer(errDown)
		o := in.options()
		first := runEngine(t, o)
		comeAndGo(t, first, "a")
		comeAndGo(t, first, "b")
		must(0, first.Close())

		in.answer(nil)
		second := runEngine(t, o)
		time.Sleep(time.Second)
		must(0, second.Close())
		runEngine(t, o)
		time.Sleep(time.Second)
		in.want(t, fourEvents)
		if tries, _ := in.read(); len(slices.Compact(tries)) != 2 {
			t.Errorf("the tries had the ids %v", tries)
		}
	})
}

func TestANewReceiverStartsFromNow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := new(mailbag)
		o := in.options("match.*", "Ticket.Cancelled")
		without := o
		without.Receiver = nil
		first := runEngine(t, without)
		comeAndGo(t, first, "a")
		must(0, first.Close())
		comeAndGo(t, runEngine(t, o), "b")
		in.want(t, "4 ticket.cancelled")
	})
}

func TestAReceiverGetsThePauseAndTheSizeThatItAsksFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := new(mailbag)
		in.answer(&domain.PlacementError{Err: errDown, RetryAfter: time.Minute})
		e := runEngine(t, in.options())
		comeAndGo(t, e, "a")
		comeAndGo(t, e, "b")
		time.Sleep(57 * time.Second)
		if tries, _ := in.read(); len(tries) != 1 {
			t.Errorf("within the minute there were %d tries", len(tries))
		}
		in.mu.Lock()
		in.refuse = func(body []byte) error {
			if strings.Count(string(body), `"type"`) > 1 {
				return domain.ErrTooLarge
			}
			return nil
		}
		in.mu.Unlock()
		time.Sleep(2 * time.Second)
		in.want(t, fourEvents)
	})
}

func TestAnUnknownTypeOfEventIsRefused(t *testing.T) {
	_, err := actors.Start(t.Context(), new(mailbag).options("match.redy"))
	if !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), "match.ready") {
		t.Errorf("got %v", err)
	}
}
