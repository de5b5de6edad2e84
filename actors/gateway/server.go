package gateway

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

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

// Listen opens an address for [Gateway.Serve]. Without an API key it refuses all but loopback.
func Listen(address string, options Options) (net.Listener, error) {
	resolved, err := net.ResolveTCPAddr("tcp", address)
	if err != nil {
		return nil, domain.ErrInvalid.Errorf("%q is not an address such as 127.0.0.1:7455: %v", address, err)
	}
	if err := options.check(resolved); err != nil {
		return nil, err
	}
	listener, err := net.ListenTCP("tcp", resolved)
	if err != nil {
		return nil, err
	}
	return listener, nil
}

func (o Options) check(address net.Addr) error {
	if err := o.checkKeys(); err != nil {
		return err
	}
	if _, err := o.origins(); err != nil {
		return err
	}
	return o.checkAddress(address)
}

func (o Options) checkAddress(address net.Addr) error {
	if tcp, ok := address.(*net.TCPAddr); ok && o.APIKey == "" && !tcp.IP.IsLoopback() {
		return domain.ErrInvalid.Errorf("%v is open to other machines, which needs an API key; "+
			"set MUSTER_API_KEY, or listen on 127.0.0.1", address)
	}
	return nil
}

// Serve answers requests until the context ends. Then it ends the streams, and
// gives the requests under way ten seconds. A gateway serves once.
func (g *Gateway) Serve(ctx context.Context, listener net.Listener) error {
	if err := g.options.check(listener.Addr()); err != nil {
		return errors.Join(err, listener.Close())
	}
	server := &http.Server{
		Handler: g, TLSConfig: g.options.TLS, MaxHeaderBytes: domain.MaxRequestBytes,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(g.options.Logger.Handler(), slog.LevelWarn),
	}
	listener = g.limit(server, listener)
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
