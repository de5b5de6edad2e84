package cluster

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	clientv3 "go.etcd.io/etcd/client/v3"
	"go.uber.org/zap"
	"google.golang.org/grpc"
)

const (
	dialTimeout = 5 * time.Second
	// hedgeAfter is how long one of etcd's members has a request to itself.
	hedgeAfter = 300 * time.Millisecond
)

// An etcd has a client for each endpoint. One client for all would go on sending
// to a member that has fallen silent, for longer than any lease lasts.
type etcd struct {
	endpoints []func(context.Context) (*clientv3.Client, error)
	best      atomic.Int64 // the one that answered last
}

// newEtcd connects as it needs to, and disconnects when life ends.
func newEtcd(life context.Context, config Config) *etcd {
	e := new(etcd)
	for _, address := range config.Etcd {
		var mu sync.Mutex
		var client *clientv3.Client
		e.endpoints = append(e.endpoints, func(ctx context.Context) (*clientv3.Client, error) {
			mu.Lock()
			defer mu.Unlock()
			if client != nil || ctx.Err() != nil {
				return client, ctx.Err()
			}
			made, err := clientv3.New(clientv3.Config{
				Context:     life,
				Endpoints:   []string{address},
				TLS:         config.EtcdTLS,
				Username:    config.EtcdUser,
				Password:    config.EtcdPassword,
				DialTimeout: dialTimeout, DialKeepAliveTime: pingEvery, DialKeepAliveTimeout: patience, Logger: zap.NewNop(),
				DialOptions: []grpc.DialOption{quickReconnects},
			})
			if err == nil {
				client = made
				context.AfterFunc(life, func() { _ = made.Close() })
			}
			return made, err
		})
	}
	return e
}

// hedged makes a request that is safe to repeat of one endpoint after another, without giving the earlier
// tries up, until one succeeds. It goes round again, since a try can be lost with a leader.
func hedged[T any](
	ctx context.Context, e *etcd, request func(context.Context, *clientv3.Client) (T, error),
) (value T, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	answers := make(chan T, 1)
	var refusal atomic.Pointer[error]
	for next := e.best.Load(); ; next++ {
		go func(endpoint int64) {
			client, err := e.endpoints[endpoint](ctx)
			var value T
			if err == nil {
				value, err = request(ctx, client)
			}
			if err != nil && ctx.Err() == nil && !errors.Is(err, context.DeadlineExceeded) {
				refusal.Store(&err)
			} else if err == nil {
				select {
				case answers <- value:
					e.best.Store(endpoint)
				default:
				}
			}
		}(next % int64(len(e.endpoints)))
		select {
		case value = <-answers:
			return value, nil
		case <-time.After(hedgeAfter):
		case <-ctx.Done():
			return value, *cmp.Or(refusal.Load(), new(ctx.Err()))
		}
	}
}
