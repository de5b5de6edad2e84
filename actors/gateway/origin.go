package gateway

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// proxyHeaders has the names, or their beginnings, of those that proxies and tunnels add to what they pass on.
var proxyHeaders = []string{
	"forwarded", "via", "cdn-loop", "x-forwarded", "x-original-", "x-real-ip", "x-client-ip", "x-cluster-client-ip",
	"client-ip", "true-client-ip", "cf-connecting-ip", "fastly-client-ip", "fly-client-ip", "x-envoy-", "tailscale-",
}

// proxyHeader returns the name of a header that shows a proxy, if there is one.
func proxyHeader(header http.Header) string {
	var found []string
	for name := range header {
		lower := strings.ToLower(name)
		if slices.ContainsFunc(proxyHeaders, func(start string) bool { return strings.HasPrefix(lower, start) }) {
			found = append(found, name)
		}
	}
	if found == nil {
		return ""
	}
	return slices.Min(found)
}

// checkOrigin keeps a keyless service to its own machine. Others could reach it through a proxy there, and
// a web page through its visitor's browser, whether by a request to it or by a name that resolves to it.
func (g *Gateway) checkOrigin(r *http.Request, invited bool) error {
	if g.options.APIKey != "" {
		return nil
	}
	local, known := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if known && g.options.checkAddress(local) != nil { // a client can send any Host
		return errForbidden.Errorf("without an API key only connections to a loopback address are served")
	}
	if name := proxyHeader(r.Header); name != "" {
		return errForbidden.Errorf("the header %.40q shows a proxy, which needs an API key; set MUSTER_API_KEY", name)
	}
	host := (&url.URL{Host: r.Host}).Hostname()
	if !strings.EqualFold(host, "localhost") && !net.ParseIP(host).IsLoopback() {
		return errForbidden.Errorf("without an API key the Host must be localhost or a loopback address")
	}
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	_, originHost, _ := strings.Cut(origin, "://")
	followsLink := r.Method == http.MethodGet && r.URL.Path == "/" && r.Header.Get("Sec-Fetch-Dest") == "document"
	otherOrigin := origin != "" && originHost != r.Host
	otherSite := (site == "cross-site" || site == "same-site") && !followsLink
	if !invited && (otherOrigin || otherSite) {
		return errForbidden.Errorf("without an API key, pages of other origins are refused")
	}
	return nil
}
