// Package gateway serves an engine over HTTP, and calls a studio's webhooks and Agones.
// Every route is a method of the engine. It keeps nothing but what each token is using just now.
package gateway

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/rs/cors"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/meter"
)

// Options configure a gateway. The zero value serves loopback without a key.
type Options struct {
	// APIKey guards all data. Without one, a request must be to a loopback address and host,
	// and come from no other origin and through no proxy.
	APIKey string
	// ReadKey only reads, and sees no tokens, connections or avoid lists. It needs an APIKey that differs from it.
	ReadKey string
	// PreviousAPIKey and PreviousReadKey work beside those two, so that each can be changed with no outage.
	PreviousAPIKey, PreviousReadKey string
	// AllowOrigins lists, with commas between them, the origins whose pages may
	// use the routes that tokens use, such as https://play.example.com. A wildcard needs an APIKey.
	AllowOrigins string
	// MaxStreams is the most event streams and long polls open at once. The default is 10,000.
	MaxStreams int
	// MaxConnections is the most connections that [Gateway.Serve] keeps open. The default is 10,000 more than MaxStreams.
	MaxConnections int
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

	cors *cors.Cors // nil if no other origin is allowed
	// access has every route's, by its pattern.
	access     map[string]access
	allowances *allowances

	streams, connections atomic.Int64
	// deadline is how long the engine has for a request, or to open a stream.
	deadline  time.Duration
	heartbeat time.Duration
	// stallLimit is how long a stream's reader may leave a write blocked before it is dropped.
	stallLimit time.Duration
	// serving ends when a shutdown begins, and with it the streams.
	serving context.Context
	drain   context.CancelFunc
}

// New returns a handler for every route.
func New(engine *actors.Engine, options Options) *Gateway {
	options.MaxStreams = cmp.Or(options.MaxStreams, 10_000)
	options.Logger = cmp.Or(options.Logger, slog.Default())
	options.MaxConnections = cmp.Or(options.MaxConnections, options.MaxStreams+10_000)
	g := &Gateway{
		engine: engine, options: options, mux: http.NewServeMux(), spec: newSpec(), cors: options.cors(),
		access: map[string]access{}, allowances: newAllowances(),
		deadline: 9 * time.Second, heartbeat: 10 * time.Second, stallLimit: 10 * time.Second,
	}
	gauge := func(n *atomic.Int64) func() float64 { return func() float64 { return float64(n.Load()) } }
	g.meter = meter.NewGateway(gauge(&g.streams), gauge(&g.connections), slices.Collect(maps.Keys(statuses)))
	g.serving, g.drain = context.WithCancel(context.Background())
	g.ticketRoutes()
	g.matchRoutes()
	g.runningRoutes()
	g.lobbyRoutes()
	g.playerRoutes()
	g.poolRoutes()
	g.queueRoutes()
	g.rulesRoutes()
	g.versionRoutes()
	g.reportRoutes()
	g.eventRoutes()
	g.streamRoutes()
	g.probeRoutes()
	g.dashboardRoutes()
	g.serveSpec()
	g.mux.HandleFunc("/", g.noRoute)
	return g
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header()["X-Content-Type-Options"] = noSniff
	shared := g.shared(r)
	if err := g.checkOrigin(r, shared && g.cors.OriginAllowed(r)); err != nil {
		g.refuse(w, err)
	} else if shared {
		g.cors.ServeHTTP(w, r, g.mux.ServeHTTP)
	} else {
		g.mux.ServeHTTP(w, r)
	}
}
