package cluster

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/muster/muster/actors/internal/backoff"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	rejoinEvery = 500 * time.Millisecond
	reviveEvery = time.Second
)

var errOutside = errors.New("this node is out of its cluster, and is rejoining")

// A node is the [call.Member] of one engine. It outlives any one term.
type node struct {
	call.Node
	config Config
	bind   *net.TCPAddr
	shared store.Shared
	// prefix is where the cluster is in etcd. It comes from the store, so only the nodes of its copies share it.
	prefix string
	etcd   *etcd
	hangUp context.CancelFunc // on etcd
	meter  *meter.Cluster

	term     atomic.Pointer[term] // nil between terms
	moved    chan struct{}        // signals a new view
	enrolled sync.Map             // of store.Key

	end     context.CancelFunc
	workers sync.WaitGroup
}

func join(ctx context.Context, config Config, bind *net.TCPAddr, engine call.Node) (call.Member, error) {
	shared, ok := engine.Store.(store.Shared)
	if !ok {
		return nil, domain.ErrInvalid.Errorf("the nodes of a cluster need a PostgreSQL store to share")
	}
	name := sha256.Sum256(append([]byte("cluster\x00"), shared.Secret()...))
	n := &node{
		Node: engine, config: config, bind: bind, shared: shared, prefix: fmt.Sprintf("/muster/%x", name[:8]),
		meter: engine.Meter.Cluster(config.Address), moved: make(chan struct{}, 1),
	}
	connected, hangUp := context.WithCancel(context.Background())
	n.etcd, n.hangUp = newEtcd(connected, config), hangUp
	first, err := n.begin(ctx)
	if err != nil {
		hangUp()
		return nil, err
	}
	life, end := context.WithCancel(context.Background())
	n.end = end
	n.term.Store(first)
	n.workers.Go(func() { n.stay(life, first) })
	n.workers.Go(func() { n.revive(life) })
	return n, nil
}

// stay follows each term with another, until the node leaves.
func (n *node) stay(life context.Context, t *term) {
	for t != nil {
		n.Log.Info("joined the cluster", "node", n.config.Address, "members", t.view.Load().addresses())
		cause := t.attend(life)
		if life.Err() == nil {
			n.Log.Warn("out of the cluster; giving up this node's regions, and rejoining", "cause", cause)
		}
		n.term.Store(nil)
		t.finish()
		t = n.rejoin(life)
		if t != nil {
			n.meter.Rejoins.Inc()
			n.term.Store(t)
		}
	}
}

// rejoin returns nil if the node leaves first.
func (n *node) rejoin(life context.Context) *term {
	for life.Err() == nil {
		t, err := n.begin(life)
		if err == nil {
			return t
		} else if life.Err() == nil {
			n.Log.Warn("rejoining the cluster failed; trying again", "cause", err)
		}
		backoff.Sleep(life, rejoinEvery)
	}
	return nil
}

// revive starts the regions that are placed here and have live tickets, since a virtual actor starts only when called.
func (n *node) revive(life context.Context) {
	for life.Err() == nil {
		ctx, cancel := context.WithTimeout(life, callTimeout)
		// After a failure here, or of a call, the next round tries again.
		live, _ := n.shared.Regions(ctx)
		running, _ := n.Host.Keys(ctx)
		cancel()
		for _, key := range live {
			if !slices.Contains(running, key) && n.Owns(key) {
				n.workers.Go(func() { _, _ = n.Call(life, key, &call.Wake{}) })
			}
		}
		n.forgetUnused()
		select {
		case <-n.moved:
		case <-time.After(reviveEvery):
		case <-life.Done():
		}
	}
}

// forgetUnused drops what the node knows of keys that it has not called for a while.
func (n *node) forgetUnused() {
	if t := n.term.Load(); t != nil {
		t.view.Load().forgetStale()
	}
	for key, at := range n.enrolled.Range {
		if time.Since(at.(time.Time)) >= enrolledFor {
			n.enrolled.CompareAndDelete(key, at)
		}
	}
}

func (n *node) Ready() error {
	if t := n.term.Load(); t == nil || !t.standing() {
		return errOutside
	}
	return nil
}

func (n *node) Owns(key store.Key) bool {
	t := n.term.Load()
	return t != nil && t.owns(key)
}

func (n *node) Leave() {
	n.end()
	n.workers.Wait()
	n.hangUp()
}
