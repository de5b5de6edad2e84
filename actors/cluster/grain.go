package cluster

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/store"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// idleFor is how long a grain goes without a question before it stops, if its region does not run.
// It is longer than [tryTimeout], so no question is still being served by then.
const idleFor = 6 * time.Second

// A grain is the virtual actor of one key: a shell that has this node's host
// run the region or the rating actor for as long as the grain is placed here.
type grain struct {
	term    *term
	key     *store.Key // nil until it has served a question
	serving sync.WaitGroup
	watches watches
	asked   time.Time // last
	checks  *time.Timer
}

// idleCheck has a grain see whether it is still needed.
type idleCheck struct{}

func (g *grain) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *actor.Started:
		g.start(ctx)
	case *wrapperspb.BytesValue:
		g.asked = time.Now()
		g.take(ctx, m)
	case idleCheck:
		g.stopIfIdle(ctx)
	case *actor.Stopped:
		g.checks.Stop()
		g.term.meter.Grains.Dec()
		g.release()
	}
}

func (g *grain) start(ctx actor.Context) {
	root, self := ctx.ActorSystem().Root, ctx.Self()
	g.checks = time.AfterFunc(idleFor, func() { root.Send(self, idleCheck{}) })
	g.term.meter.Grains.Inc()
}

// stopIfIdle frees the grain of a region that has retired. The next question for its key starts another.
func (g *grain) stopIfIdle(ctx actor.Context) {
	quiet := time.Since(g.asked)
	switch {
	case quiet < idleFor:
		g.checks.Reset(idleFor - quiet)
	case g.running():
		g.checks.Reset(idleFor)
	default:
		g.key = nil // so that no release stops a region which the next grain has started
		ctx.Stop(ctx.Self())
	}
}

func (g *grain) running() bool {
	if g.key == nil {
		return false
	}
	regions, err := g.term.Host.Keys(context.Background())
	return err != nil || *g.key == store.RatingActor || slices.Contains(regions, *g.key)
}

// take does not wait for the answer, since a region commits the requests that it has in one group.
func (g *grain) take(ctx actor.Context, envelope *wrapperspb.BytesValue) {
	root := ctx.ActorSystem().Root
	sender := ctx.Sender()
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
