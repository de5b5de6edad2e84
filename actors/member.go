package actors

import (
	"context"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/host"
	"github.com/muster/muster/actors/internal/store"
)

// A Cluster makes an engine one node of many. Package cluster describes one.
type Cluster = call.Cluster

// poll is how often subscribers look for events that another process wrote.
func (o Options) poll() time.Duration {
	if o.Cluster != nil {
		return 50 * time.Millisecond
	}
	if _, shared := o.shared(); shared {
		return time.Second
	}
	return time.Minute
}

// join sends the engine's requests through its cluster from now on.
func (e *Engine) join(ctx context.Context) error {
	member, err := call.Join(ctx, e.options.Cluster, call.Node{
		Host:  owner{e.host, e},
		Store: store.Unwrap(e.options.Store),
		Rules: e.currentRules,
		Meter: e.meter,
		Log:   e.options.Logger,
	})
	if err == nil {
		e.site, e.member = member, member
	}
	return err
}

// owner is the host as a cluster calls it. The limit on requests is that of the node which serves them.
type owner struct {
	*host.Host
	engine *Engine
}

func (o owner) Call(ctx context.Context, key store.Key, m call.Message) (call.Reply, error) {
	e := o.engine
	defer e.serving.Add(-1)
	if e.serving.Add(1) > maxInFlight {
		return nil, errInFlight()
	}
	return o.Host.Call(ctx, key, m)
}

// sweeps reports whether this engine sweeps the store. In a cluster the rating actor's node does.
func (e *Engine) sweeps() bool { return e.member == nil || e.member.Owns(store.RatingActor) }
