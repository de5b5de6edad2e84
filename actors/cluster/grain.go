package cluster

import (
	"context"
	"fmt"
	"sync"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// A grain is the virtual actor of one key: a shell that has this node's host
// run the region or the rating actor for as long as the grain is placed here.
type grain struct {
	term    *term
	key     *store.Key // nil until it has served a question
	serving sync.WaitGroup
	watches watches
}

func (g *grain) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *wrapperspb.BytesValue:
		g.take(ctx, m)
	case *actor.Stopped:
		g.release()
	}
}

// take does not wait for the answer, since a region commits the requests that it has in one group.
func (g *grain) take(ctx actor.Context, envelope *wrapperspb.BytesValue) {
	root, sender := ctx.ActorSystem().Root, ctx.Sender()
	q, err := unseal[question](envelope)
	var m call.Message
	if err == nil && q.Watch == nil {
		m, err = call.Read(q.Message, q.Body)
	}
	respond := func(a answer) {
		a.Nonce = q.Nonce
		sealed, err := seal(a)
		if err != nil {
			sealed, _ = seal(answer{Nonce: q.Nonce, Err: call.Refusal(err)}) // only text
		}
		root.Send(sender, sealed)
	}
	switch {
	case sender == nil:
	case err != nil:
		respond(answer{Err: call.Refusal(fmt.Errorf("its owner runs a release that does not know this request: %w", err))})
	case !g.term.owns(q.Key):
		// The library activates a grain for anyone who asks, however old their view.
		respond(answer{Elsewhere: true})
		ctx.Poison(ctx.Self())
	default:
		g.adopt(q.Key)
		g.serving.Go(func() { respond(g.serve(q, m)) })
	}
}

func (g *grain) adopt(key store.Key) {
	if g.key == nil && key == store.RatingActor {
		g.term.meter.RatingsOwned.Inc()
	}
	g.key = &key
}

func (g *grain) serve(q question, m call.Message) (a answer) {
	ctx, cancel := context.WithTimeout(context.Background(), tryTimeout) // then the asker has gone, or asks again
	defer cancel()
	if q.Watch != nil {
		return g.watches.step(ctx, g.term.Host, q.Key, q.Watch)
	}
	reply, err := g.term.Host.Call(ctx, q.Key, m)
	if err == nil {
		a.Reply, err = encode(reply)
	}
	if err != nil {
		return answer{Err: call.Refusal(err)}
	}
	return a
}

// release waits for the requests under way, as one that came later would start the region again.
func (g *grain) release() {
	if g.key == nil {
		return
	} else if *g.key == store.RatingActor {
		g.term.meter.RatingsOwned.Dec()
	}
	g.term.draining.Go(func() {
		g.watches.endAll()
		g.serving.Wait()
		g.term.Host.Release(*g.key)
	})
}
