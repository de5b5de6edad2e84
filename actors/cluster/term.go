package cluster

import (
	"context"
	"fmt"
	"log/slog"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	protocluster "github.com/asynkron/protoactor-go/cluster"
	"github.com/asynkron/protoactor-go/cluster/identitylookup/disthash"
	"github.com/muster/muster/actors/internal/store"
)

const (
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
	confirmed atomic.Pointer[time.Time] // when etcd last showed it not to be evicted
	over      atomic.Bool
	draining  sync.WaitGroup // of grains

	roll roll
}

// begin joins the cluster as a new member.
func (n *node) begin(ctx context.Context) (*term, error) {
	t := &term{node: n, registry: &registry{etcd: n.etcd, prefix: n.prefix}}
	t.roll = roll{
		members: map[string]entry{},
		missing: map[string]time.Time{},
		gone:    map[string]bool{},
		agreed:  time.Now(),
	}
	reaching, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	if _, err := t.registry.read(reaching); err != nil {
		endpoints := strings.Join(n.config.Etcd, ", ")
		return nil, fmt.Errorf("reaching etcd at %s (check the address, TLS and credentials): %w", endpoints, err)
	}
	t.view.Store(newView(nil))
	t.confirmed.Store(new(time.Now()))
	t.configure()
	if err := t.start(); err != nil {
		return nil, err
	}
	joining, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	if err := t.check(joining); err != nil {
		t.finish()
		return nil, fmt.Errorf("registering in etcd: %w", err)
	}
	return t, nil
}

func (t *term) configure() {
	quiet := func(*actor.ActorSystem) *slog.Logger { return slog.New(slog.DiscardHandler) }
	system := actor.NewActorSystem(actor.WithLoggerFactory(quiet))
	grains := protocluster.NewKind(kind, actor.PropsFromProducer(func() actor.Actor { return &grain{term: t} }))
	remote := t.links.configure(t.node)
	config := protocluster.Configure(membersFolder, provider{}, disthash.New(), remote, protocluster.WithKinds(grains))
	// etcd alone says who is a member. Gossip would ban nodes that etcd still lists, and nothing else here uses it.
	config.GossipInterval = math.MaxInt64
	t.cluster = protocluster.New(system, config)
	t.registry.id = system.ID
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

// standing reports whether the others can still be counting on this node. After a pause it is false at once.
func (t *term) standing() bool { return !t.over.Load() && time.Since(*t.confirmed.Load()) < patience }

func (t *term) owns(key store.Key) bool {
	return t.standing() && t.view.Load().owner(key) == t.config.Address
}

// finish leaves etcd, which moves this node's keys, and stops its grains. It takes
// the library's steps one by one, since its Shutdown sleeps.
func (t *term) finish() {
	t.over.Store(true)
	t.meter.Members.Set(0)
	ctx, cancel := context.WithTimeout(context.Background(), handover)
	defer cancel()
	done := make(chan struct{})
	go func() {
		defer close(done)
		var steps sync.WaitGroup
		steps.Go(func() { _ = t.registry.evict(ctx, t.registry.id) }) // failing that, the lease runs out
		t.cluster.IdentityLookup.Shutdown()
		t.draining.Wait()
		steps.Wait()
	}()
	select {
	case <-done:
	case <-ctx.Done():
	}
	t.cluster.Gossip.Shutdown()
	t.cluster.Remote.Shutdown(false)
	t.links.close()
	t.cluster.ActorSystem.Shutdown()
}
