package gateway

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
)

// access is who may use a route.
type access int

const (
	keyOnly access = iota
	// keyOrToken also admits a player of the ticket in the path.
	keyOrToken
	anyone
)

// checkOrigin keeps a web page from using a keyless service through its
// visitor's browser, whether by a request to it or by a name that resolves to it.
func (g *Gateway) checkOrigin(r *http.Request) error {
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
	if origin != "" && originHost != r.Host || (site == "cross-site" || site == "same-site") && !followsLink {
		return errForbidden.Errorf("without an API key, pages of other origins are refused")
	}
	return nil
}

// authorise returns the player whose token the request has, or "" if it may do anything.
func (g *Gateway) authorise(r *http.Request, who access) (player string, err error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if secret = strings.TrimSpace(secret); !strings.EqualFold(scheme, "Bearer") {
		secret = ""
	}
	if who == anyone || g.options.APIKey == "" || sameSecret(secret, g.options.APIKey) {
		return "", nil
	}
	if who == keyOnly {
		return "", errUnauthorized.Errorf("send the API key as Authorization: Bearer KEY")
	}
	if secret == "" {
		secret = r.URL.Query().Get("token") // a browser's EventSource cannot set a header
	}
	if secret != "" {
		t, err := g.engine.Ticket(r.Context(), r.PathValue("id"))
		if err != nil && !errors.Is(err, domain.ErrNotFound) {
			return "", discreet(err)
		}
		for player, token := range g.engine.Tokens(t) {
			if sameSecret(secret, token) {
				return player, nil
			}
		}
	}
	return "", errUnauthorized.Errorf("send the API key, or a token of this ticket, as Authorization: Bearer SECRET")
}

// discreet is an error as callers without the API key see it. A failure's cause can name hosts, users and paths.
func discreet(err error) error {
	if call.Fail(err).Err.Code == domain.ErrUnavailable {
		return domain.ErrUnavailable.Errorf("the service cannot answer now; try again")
	}
	return err
}

// tell returns an error as this caller may see it.
func (r *request) tell(err error) error {
	if err != nil && r.player != "" {
		return discreet(err)
	}
	return err
}

// sameSecret compares digests, so that its time tells nothing, not even a length.
func sameSecret(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}
