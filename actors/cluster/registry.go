package cluster

import (
	"context"
	"encoding/json"
	"errors"
	"path"
	"time"

	protocluster "github.com/asynkron/protoactor-go/cluster"
	"go.etcd.io/etcd/api/v3/v3rpc/rpctypes"
	clientv3 "go.etcd.io/etcd/client/v3"
)

// Under a cluster's prefix, each of these has keys that are members' ids.
const (
	membersFolder = "members"
	evictedFolder = "evicted"
)

const (
	// lease is how long etcd lists a silent member: the least that it allows by default.
	lease = 2 * time.Second
	// evictedFor outlasts the patience of a member that has yet to hear of its eviction.
	evictedFor = time.Minute
)

// A registry is one member's access to the list of them in etcd.
//
// Proto.Actor's provider for etcd is not used. It renews its lease through one of etcd's
// members alone, ends a membership with its lease, and cannot be made to close its client.
type registry struct {
	etcd   *etcd
	prefix string
	id     string

	lease  clientv3.LeaseID
	posted entry
}

// An entry is what a member says of itself.
type entry struct {
	Host  string `json:"host"`
	Port  int32  `json:"port"`
	Rules string `json:"rules"` // a digest
	// Process is its name in its store.
	Process string `json:"process"`
}

// A listing is what etcd has of the members, by their ids.
type listing struct {
	members map[string]entry
	evicted map[string]bool
}

func (r *registry) read(ctx context.Context) (listing, error) {
	found, err := hedged(ctx, r.etcd, func(ctx context.Context, c *clientv3.Client) (*clientv3.GetResponse, error) {
		return c.Get(ctx, r.prefix+"/", clientv3.WithPrefix())
	})
	if err != nil {
		return listing{}, err
	}
	l := listing{map[string]entry{}, map[string]bool{}}
	for _, kv := range found.Kvs {
		var e entry
		if folder, id := path.Split(string(kv.Key)); path.Base(folder) == evictedFolder {
			l.evicted[id] = true
		} else if path.Base(folder) == membersFolder && json.Unmarshal(kv.Value, &e) == nil {
			l.members[id] = e
		}
	}
	return l, nil
}

// renew keeps this member listed as it now is, under a new lease if the last one has gone.
func (r *registry) renew(ctx context.Context, as entry) error {
	var held bool
	var err error
	if id := r.lease; id != clientv3.NoLease {
		held, err = hedged(ctx, r.etcd, func(ctx context.Context, c *clientv3.Client) (bool, error) {
			_, err := c.KeepAliveOnce(ctx, id)
			return leased(err)
		})
	}
	if err == nil && !held {
		r.posted = entry{}
		r.lease, err = r.grant(ctx, lease)
	}
	if err != nil || r.posted == as {
		return err
	}
	text, _ := json.Marshal(as) // it has only strings and a number
	held, err = r.put(ctx, path.Join(membersFolder, r.id), string(text), r.lease)
	if held {
		r.posted = as
	}
	return err
}

// leased takes a lease that has gone for an answer, so that no other endpoint is asked.
func leased(err error) (bool, error) {
	if errors.Is(err, rpctypes.ErrLeaseNotFound) {
		return false, nil
	}
	return err == nil, err
}

func (r *registry) grant(ctx context.Context, lasting time.Duration) (clientv3.LeaseID, error) {
	request := func(ctx context.Context, c *clientv3.Client) (*clientv3.LeaseGrantResponse, error) {
		return c.Grant(ctx, int64(lasting.Seconds()))
	}
	granted, err := hedged(ctx, r.etcd, request)
	if err != nil {
		return clientv3.NoLease, err
	}
	return granted.ID, nil
}

func (r *registry) put(ctx context.Context, key, value string, under clientv3.LeaseID) (done bool, err error) {
	return hedged(ctx, r.etcd, func(ctx context.Context, c *clientv3.Client) (bool, error) {
		_, err := c.Put(ctx, path.Join(r.prefix, key), value, clientv3.WithLease(under))
		return leased(err)
	})
}

// evict ends a membership for good, and tells every node so.
func (r *registry) evict(ctx context.Context, id string) error {
	under, err := r.grant(ctx, evictedFor)
	if err == nil {
		_, err = r.put(ctx, path.Join(evictedFolder, id), "", under)
	}
	return err
}

// A provider is what Proto.Actor asks for. It has nothing to do, since a term gives the library its members.
type provider struct{}

func (provider) StartMember(*protocluster.Cluster) error { return nil }
func (provider) StartClient(*protocluster.Cluster) error { return nil }
func (provider) Shutdown(bool) error                     { return nil }
