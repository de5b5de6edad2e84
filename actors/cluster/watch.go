package cluster

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	// A poll waits this long for a change, and then a moment for more.
	pollFor, gatherFor = 500 * time.Millisecond, 10 * time.Millisecond
	// abandonAfter is when the owner ends a watch that nobody polls.
	abandonAfter = 30 * time.Second
)

var errWatchEnded = domain.ErrUnavailable.Errorf(
	"the watch ended because its region moved, or it went unread; start a new one")

// Watch opens a watch at the region's owner, and polls it. So the reader sets the pace, as on one node.
func (n *node) Watch(ctx context.Context, key store.Key, near domain.WaitQuery) (call.Watch, error) {
	if _, err := n.Call(ctx, key, &call.Wake{}); err != nil {
		return nil, err
	}
	w := &remoteWatch{node: n, key: key, id: rand.Uint64()}
	w.life, w.end = context.WithCancelCause(context.Background())
	w.step(ctx, watchStep{Open: true, Near: near})
	if w.err != nil {
		return nil, w.err
	}
	return w, nil
}

// A remoteWatch is the reader's end. A step is never repeated, since a lost answer may have held changes.
type remoteWatch struct {
	node *node
	key  store.Key
	id   uint64
	life context.Context
	end  context.CancelCauseFunc

	polling chan struct{} // closed when the poll under way has set the fields below
	unread  []domain.NeighbourhoodChange
	err     error
}

func (w *remoteWatch) step(ctx context.Context, step watchStep) {
	step.ID = w.id
	a, err := w.node.ask(ctx, question{Key: w.key, Watch: &step})
	w.unread = a.Changes
	if err != nil {
		w.unread = nil
		w.err = errWatchEnded
	} else if a.Err != nil {
		w.err = a.Err
	}
}

// Next leaves a poll running when its caller gives up, so that the next call misses nothing.
func (w *remoteWatch) Next(ctx context.Context) (change domain.NeighbourhoodChange, err error) {
	for w.life.Err() == nil {
		if w.polling == nil {
			if len(w.unread) > 0 {
				change, w.unread = w.unread[0], w.unread[1:]
				return change, nil
			} else if w.err != nil {
				return change, w.err
			}
			polling := make(chan struct{})
			w.polling = polling
			go func() {
				defer close(polling)
				w.step(context.Background(), watchStep{})
			}()
		}
		select {
		case <-w.polling:
			w.polling = nil
		case <-w.life.Done():
		case <-ctx.Done():
			return change, ctx.Err()
		}
	}
	return change, context.Cause(w.life)
}

func (w *remoteWatch) End(cause error) {
	w.end(cause)
	// If this is lost, the owner abandons the watch.
	go func() {
		_, _ = w.node.ask(context.Background(), question{Key: w.key, Watch: &watchStep{ID: w.id, End: true}})
	}()
}

// watches is the owner's end of those on one region.
type watches struct {
	byID sync.Map // of *heldWatch
}

type heldWatch struct {
	call.Watch
	abandon *time.Timer
}

func (ws *watches) step(ctx context.Context, host call.Host, key store.Key, step *watchStep) answer {
	if step.Open {
		w, err := host.Watch(ctx, key, step.Near)
		if err != nil {
			return answer{Err: call.Refusal(err)}
		}
		ws.byID.Store(step.ID, &heldWatch{w, time.AfterFunc(abandonAfter, func() { ws.end(step.ID, errWatchEnded) })})
		return answer{}
	} else if step.End {
		ws.end(step.ID, io.EOF)
		return answer{}
	}
	held, known := ws.byID.Load(step.ID)
	if !known {
		return answer{Err: call.Refusal(errWatchEnded)}
	}
	return held.(*heldWatch).poll(ctx)
}

func (w *heldWatch) poll(ctx context.Context) (a answer) {
	w.abandon.Reset(abandonAfter)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	deadline := time.AfterFunc(pollFor, cancel)
	defer deadline.Stop()
	for ctx.Err() == nil {
		change, err := w.Next(ctx)
		if err != nil {
			if !errors.Is(err, ctx.Err()) {
				a.Err = call.Refusal(err)
			}
			break
		}
		a.Changes = append(a.Changes, change)
		if len(a.Changes) == 1 {
			deadline.Reset(gatherFor)
		}
	}
	return a
}

func (ws *watches) end(id uint64, cause error) {
	if held, known := ws.byID.LoadAndDelete(id); known {
		held.(*heldWatch).abandon.Stop()
		held.(*heldWatch).End(cause)
	}
}

func (ws *watches) endAll() {
	for id := range ws.byID.Range {
		ws.end(id.(uint64), errWatchEnded)
	}
}
