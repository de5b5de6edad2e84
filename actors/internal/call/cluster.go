package call

import (
	"context"
	"log/slog"

	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Member is the [Site] of an engine that has joined a cluster.
type Member interface {
	Site
	// Ready returns an error while the node is out of its cluster.
	Ready() error
	// Owns reports whether a key is placed on this node, as far as it knows.
	Owns(store.Key) bool
	// Leave hands this node's keys to the others.
	Leave()
}

// A Host is the [Site] of one process, which runs whatever it is called for until that is released.
type Host interface {
	Site
	Release(store.Key)
}

// A Node is what an engine brings to a cluster.
type Node struct {
	Host  Host
	Store store.Store
	Rules func() domain.Rules
	Meter *meter.Meter
	Log   *slog.Logger
}

// A Cluster lets users pass a way to join one around, without any of this becoming public.
type Cluster struct {
	address string
	join    func(context.Context, Node) (Member, error)
}

// NewCluster returns a handle for the node at an address.
func NewCluster(address string, join func(context.Context, Node) (Member, error)) *Cluster {
	return &Cluster{address, join}
}

// Address is the name of the node, or empty without a cluster.
func Address(c *Cluster) string {
	if c == nil {
		return ""
	}
	return c.address
}

// Join returns once the node is a member. The context bounds only the joining.
func Join(ctx context.Context, c *Cluster, node Node) (Member, error) { return c.join(ctx, node) }
