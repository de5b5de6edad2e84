package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	protocluster "github.com/asynkron/protoactor-go/cluster"
	"github.com/asynkron/protoactor-go/cluster/identitylookup/disthash"
	"github.com/muster/muster/actors/internal/store"
)

const (
	// lease is how long etcd keeps a silent member. Proto.Actor fixes it.
	lease = 3 * time.Second
	// joinTimeout bounds one try at joining.
	joinTimeout = 10 * time.Second
	// handover is how long the end of a term waits for etcd and for requests under way.
	handover = time.Second
)

// A term is a node's time in the cluster under one identity. Proto.Actor never
// takes back a member that has left, so each term has an actor system of its own.
type term struct {
	*node
	cluster  *protocluster.Cluster
	registry *registry
	links    links

	view      atomic.Pointer[view]
	confirmed atomic.Pointer[time.Time] // when etcd last listed this member
	over      atomic.Bool
	draining  sync.WaitGroup // of grains

	differing []string  // nodes with other rules, as last reported
	agreed    time.Time // when there were last none
}

// begin joins the cluster as a new member.
func (n *node) begin(ctx context.Context) (*term, error) {
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	registry, err := openRegistry(ctx, n.config, n.prefix)
	if err != nil {
		return nil, err
	}
	t := &term{node: n, registry: registry, agreed: time.Now()}
	t.view.Store(newView(nil))
	t.confirmed.Store(new(time.Now()))
	t.configure()
	// The provider's calls have no deadline, and only closing its client ends them.
	defer context.AfterFunc(ctx, registry.close)()
	if err := t.start(); err != nil {
		registry.close()
		return nil, err
	} else if registry.refusal != nil {
		t.finish()
		return nil, fmt.Errorf("registering in etcd: %w", registry.refusal)
	}
	t.confirmed.Store(new(time.Now()))
	return t, nil
}

func (t *term) configure() {
	quiet := func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }
	system := actor.NewActorSystem(actor.WithLoggerFactory(quiet))
	grains := protocluster.NewKind(kind, actor.PropsFromProducer(func() actor.Actor { return &grain{term: t} }))
	config := protocluster.Configure(membersFolder, t.registry, disthash.New(), t.links.configure(t.node), protocluster.WithKinds(grains))
	// etcd alone says who is a member. Gossip would ban nodes that etcd still lists, and nothing else here uses it.
	config.GossipInterval = math.MaxInt64
	t.cluster = protocluster.New(system, config)
	system.EventStream.Subscribe(func(event any) {
		if topology, ok := event.(*protocluster.ClusterTopology); ok {
			t.see(topology.Members)
		}
	})
}

// start turns the library's panic at a port that is taken into an error.
func (t *term) start() (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("starting the node at %s: %v", t.config.Listen, cause)
		}
	}()
	t.cluster.StartMember()
	return nil
}

func (t *term) see(members protocluster.Members) {
	next := newView(members)
	close(t.view.Swap(next).outdated)
	if t.over.Load() {
		return
	}
	t.Log.Info("the cluster's members changed", "members", next.addresses())
	select {
	case t.moved <- struct{}{}:
	default:
	}
}

// id is the name that the provider gives this member.
func (t *term) id() string { return membersFolder + "@" + t.cluster.ActorSystem.ID }

// standing reports whether the others can still be counting on this node. After a pause it is false at once.
func (t *term) standing() bool { return !t.over.Load() && time.Since(*t.confirmed.Load()) < lease }

func (t *term) owns(key store.Key) bool {
	return t.standing() && t.view.Load().owner(key) == t.config.Address
}

// finish leaves etcd, which moves this node's keys, and stops its grains. It takes
// the library's steps one by one, since its Shutdown sleeps, and hangs without etcd.
func (t *term) finish() {
	t.over.Store(true)
	t.meter.Members.Set(0)
	done := make(chan struct{})
	go func() {
		defer close(done)
		var steps sync.WaitGroup
		steps.Go(func() { _ = t.registry.Shutdown(true) }) // failing that, the lease runs out
		t.cluster.IdentityLookup.Shutdown()
		t.draining.Wait()
		steps.Wait()
	}()
	select {
	case <-done:
	case <-time.After(handover):
	}
	t.registry.close()
	t.cluster.Gossip.Shutdown()
	t.cluster.Remote.Shutdown(false)
	t.links.close()
	t.cluster.ActorSystem.Shutdown()
}
