package cluster

import (
	"context"
	"crypto/tls"
	"io"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/remote"
	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"
)

const (
	// maxBatchBytes bounds a whole batch of messages, which may hold the snapshots of several watches.
	maxBatchBytes = 256 << 20
	// pingEvery finds connections that died in silence. gRPC allows no less.
	pingEvery = 10 * time.Second
)

// quickReconnects replaces gRPC's pauses of up to two minutes.
var quickReconnects = grpc.WithConnectParams(grpc.ConnectParams{
	Backoff: backoff.Config{
		BaseDelay:  100 * time.Millisecond,
		Multiplier: 1.6,
		Jitter:     0.2,
		MaxDelay:   time.Second,
	},
	MinConnectTimeout: dialTimeout,
})

// links are a term's gRPC connections to other nodes.
type links struct {
	mu     sync.Mutex
	open   map[*grpc.ClientConn]bool
	closed bool
}

func (l *links) configure(n *node) *remote.Config {
	security := insecure.NewCredentials()
	if n.config.TLS != nil {
		mutual := n.config.TLS.Clone()
		mutual.ClientCAs, mutual.ClientAuth = mutual.RootCAs, tls.RequireAndVerifyClientCert
		security = credentials.NewTLS(mutual)
	}
	address := n.bind.String()
	config := remote.Configure(address[:strings.LastIndex(address, ":")], n.bind.Port,
		remote.WithAdvertisedHost(n.config.Address), remote.WithEndpointWriterQueueSize(1024),
		remote.WithServerOptions(
			grpc.Creds(security), grpc.MaxRecvMsgSize(maxBatchBytes), grpc.UnaryInterceptor(refuseUnary),
			grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pingEvery / 2})),
		remote.WithDialOptions(
			grpc.WithTransportCredentials(security),
			grpc.WithStreamInterceptor(l.intercept(n)),
			grpc.WithNoProxy(),
			quickReconnects,
			grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pingEvery, Timeout: patience})))
	config.MaxRetryCount = 1 // a request does its own retrying
	return config
}

// refuseUnary shields the library's diagnostic methods, which only panic.
func refuseUnary(context.Context, any, *grpc.UnaryServerInfo, grpc.UnaryHandler) (any, error) {
	return nil, status.Error(codes.Unimplemented, "this port is for Muster's nodes")
}

// intercept keeps track of connections, and logs why one could not be made.
func (l *links) intercept(n *node) grpc.StreamClientInterceptor {
	return func(
		ctx context.Context,
		desc *grpc.StreamDesc,
		conn *grpc.ClientConn,
		method string,
		next grpc.Streamer,
		options ...grpc.CallOption,
	) (grpc.ClientStream, error) {
		if !l.add(conn) {
			_ = conn.Close()
			return nil, net.ErrClosed
		}
		stream, err := next(ctx, desc, conn, method, options...)
		if err != nil {
			l.remove(conn)
			n.Log.Warn("another node is unreachable", "node", conn.Target(), "cause", err)
			return nil, err
		}
		return &link{ClientStream: stream, release: func() { l.remove(conn) }}, nil
	}
}

func (l *links) add(conn *grpc.ClientConn) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open = map[*grpc.ClientConn]bool{}
	}
	if !l.closed {
		l.open[conn] = true
	}
	return !l.closed
}

func (l *links) remove(conn *grpc.ClientConn) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.open, conn)
}

func (l *links) close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for conn := range l.open {
		_ = conn.Close() // fails only if it is closed
	}
	l.open = nil
	l.closed = true
}

// A link is a stream that ends quietly once this side has closed it. The library
// would take its own closing for a failure, and drop the link that replaced it.
type link struct {
	grpc.ClientStream
	release func()
	closed  atomic.Bool
}

func (s *link) CloseSend() error {
	s.closed.Store(true)
	s.release()
	return s.ClientStream.CloseSend()
}

func (s *link) RecvMsg(m any) error {
	err := s.ClientStream.RecvMsg(m)
	if err != nil && s.closed.Load() {
		return io.EOF
	}
	return err
}
