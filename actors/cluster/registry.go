package cluster

import (
	"context"
	"fmt"
	"path"
	"reflect"
	"strings"
	"sync"
	"time"

	protocluster "github.com/asynkron/protoactor-go/cluster"
	"github.com/asynkron/protoactor-go/cluster/clusterproviders/etcd"
	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
)

// Under a cluster's prefix, each of these has a key a member.
const (
	membersFolder = "members" // the provider's
	rulesFolder   = "rules"
)

const dialTimeout = 5 * time.Second

// A registry is Proto.Actor's etcd provider, and a way to read what it has written.
type registry struct {
	*etcd.Provider
	client  *clientv3.Client
	prefix  string
	refusal error // of StartMember
	close   func()
}

func openRegistry(ctx context.Context, config Config, prefix string) (*registry, error) {
	failed := func(err error) error {
		return fmt.Errorf("reaching etcd at %s (check the address, TLS and credentials): %w", strings.Join(config.Etcd, ", "), err)
	}
	provider, err := etcd.NewWithConfig(prefix, clientv3.Config{
		Endpoints: config.Etcd, TLS: config.EtcdTLS, Username: config.EtcdUser, Password: config.EtcdPassword,
		DialTimeout: dialTimeout, DialKeepAliveTime: pingEvery, DialKeepAliveTimeout: lease, Logger: zap.NewNop(),
		DialOptions: []grpc.DialOption{quickReconnects},
	})
	if err != nil {
		return nil, failed(err)
	}
	// The provider neither closes its client nor shows it, and each term would leak one.
	client := (*clientv3.Client)(reflect.ValueOf(provider).Elem().FieldByName("client").UnsafePointer())
	r := &registry{Provider: provider, client: client, prefix: prefix, close: sync.OnceFunc(func() { _ = client.Close() })}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	if _, err := r.read(ctx); err != nil {
		r.close()
		return nil, failed(err)
	}
	return r, nil
}

// StartMember keeps its error from the library, which would panic with everything else started.
func (r *registry) StartMember(c *protocluster.Cluster) error {
	r.refusal = r.Provider.StartMember(c)
	return nil
}

// A listing is what etcd has of the members, by their ids.
type listing struct {
	leases map[string]clientv3.LeaseID
	rules  map[string]string // digests
}

func (r *registry) read(ctx context.Context) (listing, error) {
	found, err := r.client.Get(ctx, r.prefix+"/", clientv3.WithPrefix())
	if err != nil {
		return listing{}, err
	}
	l := listing{map[string]clientv3.LeaseID{}, map[string]string{}}
	for _, kv := range found.Kvs {
		switch folder, id := path.Split(string(kv.Key)); path.Base(folder) {
		case membersFolder:
			l.leases[id] = clientv3.LeaseID(kv.Lease)
		case rulesFolder:
			l.rules[id] = string(kv.Value)
		}
	}
	return l, nil
}

// publish stores the digest of a member's rules, for as long as its lease.
func (r *registry) publish(ctx context.Context, id, digest string, lease clientv3.LeaseID) error {
	_, err := r.client.Put(ctx, path.Join(r.prefix, rulesFolder, id), digest, clientv3.WithLease(lease))
	return err
}
