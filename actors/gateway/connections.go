package gateway

import (
	"net"
	"net/http"
	"sync"
	"time"

	"golang.org/x/net/netutil"
)

// limit leaves connections past the limit waiting to be accepted. While it is
// reached none is kept alive, so that idle clients cannot shut the others out.
func (g *Gateway) limit(server *http.Server, listener net.Listener) net.Listener {
	limit := int64(min(g.options.MaxConnections, spareFiles()))
	if limit < int64(g.options.MaxConnections) {
		g.options.Logger.Info("taking fewer connections, to stay within ulimit -n", "connections", limit)
	}
	var (
		mu     sync.Mutex
		full   bool
		warned time.Time
	)
	server.ConnState = func(_ net.Conn, state http.ConnState) {
		if state != http.StateNew && state != http.StateClosed {
			return
		}
		mu.Lock()
		defer mu.Unlock()
		if state == http.StateClosed {
			if g.connections.Add(-1) <= limit*9/10 && full {
				full = false
				server.SetKeepAlivesEnabled(true)
			}
		} else if g.connections.Add(1) >= limit && !full {
			full = true
			server.SetKeepAlivesEnabled(false)
			if time.Since(warned) > time.Minute {
				warned = time.Now()
				g.options.Logger.Warn("the limit on connections is reached; new ones wait", "connections", limit)
			}
		}
	}
	return netutil.LimitListener(listener, int(limit))
}
