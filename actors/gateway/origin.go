package gateway

import (
	"net"
	"net/http"
	"net/url"
	"strings"
)

// checkOrigin keeps a web page from using a keyless service through its
// visitor's browser, whether by a request to it or by a name that resolves to it.
func (g *Gateway) checkOrigin(r *http.Request, invited bool) error {
	if g.options.APIKey != "" {
		return nil
	}
	if local, ok := r.Context().Value(http.LocalAddrContextKey).(net.Addr); ok && g.options.checkAddress(local) != nil {
		return errForbidden.Errorf("without an API key only connections to a loopback address are served") // a client can send any Host
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	if !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
		return errForbidden.Errorf("without an API key the Host must be localhost or a loopback address")
	}
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	_, originHost, _ := strings.Cut(origin, "://")
	followsLink := r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	if !invited && (origin != "" && originHost != r.Host || (site == "cross-site" || site == "same-site") && !followsLink) {
		return errForbidden.Errorf("without an API key, pages of other origins are refused")
	}
	return nil
}
