// Package gateway serves an engine over HTTP, and calls a studio's placement
// webhook. It holds no state: every route is a method of the engine.
package gateway

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/domain"
)

// How long a client may take.
const (
	headerTimeout   = 5 * time.Second
	readTimeout     = 10 * time.Second
	writeTimeout    = 30 * time.Second
	idleTimeout     = 2 * time.Minute
	shutdownTimeout = 10 * time.Second
)

// Options configure a gateway. The zero value serves loopback without a key.
type Options struct {
	// APIKey guards all data. Without one, only requests to a loopback address and host, and from no other origin are served.
	APIKey string
	// MaxStreams is the most event streams open at once. The default is 10,000.
	MaxStreams int
	// TLS, if set, makes [Gateway.Serve] speak HTTPS.
	TLS *tls.Config
	// Logger defaults to [slog.Default].
	Logger *slog.Logger
}

// A Gateway is the HTTP API of one engine.
type Gateway struct {
	engine  *actors.Engine
	options Options
	mux     *http.ServeMux
	spec    *huma.OpenAPI
	meter   *meter.Gateway

	streams   atomic.Int64
	heartbeat time.Duration
	// stallLimit is how long a stream's reader may leave a write blocked before it is dropped.
	stallLimit time.Duration
	// serving ends when a shutdown begins, and with it the streams.
	serving context.Context
	drain   context.CancelFunc
}

// New returns a handler for every route.
func New(engine *actors.Engine, options Options) *Gateway {
	options.MaxStreams, options.Logger = cmp.Or(options.MaxStreams, 10_000), cmp.Or(options.Logger, slog.Default())
	g := &Gateway{engine: engine, options: options, mux: http.NewServeMux(), spec: newSpec(), heartbeat: 10 * time.Second, stallLimit: 10 * time.Second}
	g.meter = meter.NewGateway(func() float64 { return float64(g.streams.Load()) })
	g.serving, g.drain = context.WithCancel(context.Background())
	g.ticketRoutes()
	g.matchRoutes()
	g.playerRoutes()
	g.queueRoutes()
	g.streamRoutes()
	g.probeRoutes()
	g.dashboardRoutes()
	g.serveSpec()
	g.mux.HandleFunc("/", g.noRoute)
	return g
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header()["X-Content-Type-Options"] = noSniff
	if err := g.checkOrigin(r); err != nil {
		g.refuse(w, err)
		return
	}
	g.mux.ServeHTTP(w, r)
}

// Listen opens an address for [Gateway.Serve]. Without an API key it refuses all but loopback.
func Listen(address string, options Options) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, domain.ErrInvalid.Errorf("%q is not an address such as 127.0.0.1:7455: %v", address, err)
	}
	if err := options.checkAddress(resolved); err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, err
	}
	return listener, nil
}

func (o Options) checkAddress(address net.Addr) error {
	if tcp, ok := address.(*net.TCPAddr); ok && o.APIKey == "" && !tcp.IP.IsLoopback() {
		return domain.ErrInvalid.Errorf("%v is open to other machines, which needs an API key; set MUSTER_API_KEY, or listen on 127.0.0.1", address)
	}
	return nil
}

// Serve answers requests until the context ends. Then it ends the streams, and
// gives the requests under way ten seconds. A gateway serves once.
func (g *Gateway) Serve(ctx context.Context, listener net.Listener) error {
	if err := g.options.checkAddress(listener.Addr()); err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler: g, TLSConfig: g.options.TLS, MaxHeaderBytes: domain.MaxRequestBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(g.options.Logger.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() {
		if g.options.TLS != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		return fmt.Errorf("serving: %w", err)
	case <-ctx.Done():
	}
	g.drain()
	grace, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	if server.Shutdown(grace) != nil {
		g.options.Logger.Warn("closing connections that outlasted the shutdown")
		return server.Close()
	}
	return nil
}
