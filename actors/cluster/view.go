package cluster

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	protocluster "github.com/asynkron/protoactor-go/cluster"
	"github.com/muster/muster/actors/internal/store"
)

// kind is that of every grain. With identity, it must stay the same for releases to share a cluster.
const kind = "owner"

// identity is a hash, since the library's own spreads similar names badly.
func identity(key store.Key) string {
	sum := sha256.Sum256([]byte(key.Queue + "\x00" + key.Region))
	return fmt.Sprintf("%x", sum[:16])
}

// A view is one topology, and the grains that were found under it.
type view struct {
	members   protocluster.Members
	placement *protocluster.Rendezvous
	outdated  chan struct{} // closed by the next view

	mu      sync.Mutex
	lookups map[store.Key]*lookup
}

// A lookup is shared by the requests for one key. Its pid is nil if it failed.
type lookup struct {
	done chan struct{}
	pid  *actor.PID
	used time.Time // last; it needs the view's lock
}

// stale reports whether the grain may be about to stop for want of questions.
func (l *lookup) stale() bool { return time.Since(l.used) > idleFor/2 }

func newView(members protocluster.Members) *view {
	v := &view{
		members:   members,
		placement: protocluster.NewRendezvous(),
		outdated:  make(chan struct{}),
		lookups:   map[store.Key]*lookup{},
	}
	v.placement.UpdateMembers(members)
	return v
}

// owner is the address of the node where the library places a key.
func (v *view) owner(key store.Key) string {
	return v.placement.GetByClusterIdentity(protocluster.NewClusterIdentity(identity(key), kind))
}

// addresses has a node once, even while etcd lists its last term too.
func (v *view) addresses() (addresses []string) {
	for _, m := range v.members {
		addresses = append(addresses, m.Address())
	}
	slices.Sort(addresses)
	return slices.Compact(addresses)
}

// find activates a key's grain in the background, since the library's lookup takes no deadline.
func (v *view) find(c *protocluster.Cluster, key store.Key) *lookup {
	v.mu.Lock()
	defer v.mu.Unlock()
	l := v.lookups[key]
	if l == nil || l.stale() {
		l = &lookup{done: make(chan struct{})}
		v.lookups[key] = l
		go func() {
			defer close(l.done)
			l.pid = c.Get(identity(key), kind)
		}()
	}
	l.used = time.Now()
	return l
}

// forgetStale keeps the lookups from growing with every key that was ever asked for.
func (v *view) forgetStale() {
	v.mu.Lock()
	defer v.mu.Unlock()
	maps.DeleteFunc(v.lookups, func(_ store.Key, l *lookup) bool { return l.stale() })
}

// forget makes the next request for a key look again.
func (v *view) forget(key store.Key, l *lookup) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.lookups[key] == l {
		delete(v.lookups, key)
	}
}
