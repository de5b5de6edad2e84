package gateway

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/view"
	"github.com/muster/muster/domain"
)

// access is who may use a route. The read key may use any that only reads.
type access int

const (
	keyOnly access = iota
	// keyOrToken also admits a player of the ticket in the path.
	keyOrToken
	// keyOrServer also admits the game server of the match in the path.
	keyOrServer
	anyone
)

// wanted is what a caller who is refused should have sent.
var wanted = map[access]string{
	keyOnly:     "the API key",
	keyOrToken:  "the API key, or a token of this ticket,",
	keyOrServer: "the API key, or this match's server_token,",
}

// A caller is who made a request. The zero value sees no secret.
type caller struct {
	// full is set for the API key, and for everyone in a service without one.
	full bool
	// player and token are set if the caller has only their token.
	player, token string
	// decision is set if that token accepts, declines or cancels.
	decision decision
	// excess is set if that decision is past the token's limit, and an earlier one like it was refused.
	excess bool
	// server is set for a match's own game server.
	server bool
	// audience says what any caller but the first two sees.
	audience view.Audience
}

func (g *Gateway) authorise(r *http.Request, rt *route) (caller, error) {
	o := &g.options
	secret := bearerOf(r)
	if rt.access == anyone || isOneOf(secret, o.APIKey, o.PreviousAPIKey) {
		return caller{full: true}, nil
	}
	if isOneOf(secret, o.ReadKey, o.PreviousReadKey) {
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			return caller{}, errForbidden.Errorf("this key only reads")
		}
		return caller{audience: view.ReadKey}, nil
	}
	holder, err := g.authoriseToken(r, rt, secret)
	switch {
	case !errors.Is(err, domain.ErrNotFound):
		return holder, err
	case o.APIKey == "": // only now, so that a right token gets what it would in production
		return caller{full: true}, nil
	}
	return caller{}, errUnauthorized.Errorf("send %s as Authorization: Bearer SECRET", wanted[rt.access])
}

// authoriseToken returns [domain.ErrNotFound] unless the request has a token that opens its route.
func (g *Gateway) authoriseToken(r *http.Request, rt *route, secret string) (caller, error) {
	if secret == "" && rt.access == keyOrToken {
		secret = r.URL.Query().Get("token") // a browser's EventSource cannot set a header
	}
	switch {
	case secret != "" && rt.access == keyOrToken:
		return g.authorisePlayer(r, rt, secret)
	case secret != "" && rt.access == keyOrServer:
		return g.authoriseServer(r, secret)
	}
	return caller{}, domain.ErrNotFound
}

// authorisePlayer also counts the request against its token.
func (g *Gateway) authorisePlayer(r *http.Request, rt *route, token string) (caller, error) {
	if !rt.decides && g.allowances.spent(token) {
		return caller{}, errTooFast // before it costs a read
	}
	player, ticket, err := g.engine.CheckToken(r.Context(), r.PathValue("id"), token)
	if err != nil {
		return caller{}, err
	}
	holder := caller{player: player, token: token}
	if !rt.decides {
		return holder, g.allowances.request(token)
	}
	holder.decision = decision{rt.id, ticket.ID, ticket.MatchID}
	holder.excess, err = g.allowances.decide(token, holder.decision)
	return holder, err
}

func (g *Gateway) authoriseServer(r *http.Request, token string) (caller, error) {
	m, err := g.engine.Match(r.Context(), r.PathValue("id"))
	if err != nil {
		return caller{}, err
	}
	if !isOneOf(token, g.engine.ServerToken(m)) {
		return caller{}, domain.ErrNotFound
	}
	return caller{server: true, audience: view.Webhook}, nil
}

func bearerOf(r *http.Request) string {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(secret)
}

// checkPresent refuses the token of a player who has been taken off their ticket since it was checked.
func (c caller) checkPresent(t *domain.Ticket) error {
	if c.player != "" && !t.HasPlayer(c.player) {
		return errUnauthorized.Errorf("%q is no longer on this ticket", c.player)
	}
	return nil
}

// tell returns an error as the caller may see it. A failure's cause can name hosts, users and paths.
func (c caller) tell(err error) error {
	if err != nil && !c.full && call.Refusal(err).Code == domain.ErrUnavailable {
		return domain.ErrUnavailable.Errorf("the service cannot answer now; try again")
	}
	return err
}

// isOneOf passes over the secrets that are not set. It compares digests, so that its time tells not even a length.
func isOneOf(given string, secrets ...string) bool {
	digest := sha256.Sum256([]byte(given))
	return slices.ContainsFunc(secrets, func(secret string) bool {
		if secret == "" {
			return false
		}
		theirs := sha256.Sum256([]byte(secret))
		return subtle.ConstantTimeCompare(digest[:], theirs[:]) == 1
	})
}

func (o Options) checkKeys() error {
	writes := func(key string) bool { return isOneOf(key, o.APIKey, o.PreviousAPIKey) }
	switch {
	case o.PreviousAPIKey != "" && o.APIKey == "":
		return domain.ErrInvalid.Errorf("MUSTER_PREVIOUS_API_KEY needs a MUSTER_API_KEY beside it")
	case o.PreviousReadKey != "" && o.ReadKey == "":
		return domain.ErrInvalid.Errorf("MUSTER_PREVIOUS_READ_KEY needs a MUSTER_READ_KEY beside it")
	case o.ReadKey != "" && (o.APIKey == "" || o.APIKey == o.ReadKey):
		const reason = "or its holders could write too"
		return domain.ErrInvalid.Errorf("MUSTER_READ_KEY needs a MUSTER_API_KEY that differs from it, %s", reason)
	case writes(o.ReadKey) || writes(o.PreviousReadKey):
		return domain.ErrInvalid.Errorf("a present or previous read key is an API key too, so its holders could write")
	}
	return nil
}
