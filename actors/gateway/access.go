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
	anyone
)

// A caller is who made a request. The zero value sees no secret.
type caller struct {
	// full is set for the API key, and for everyone in a service without one.
	full bool
	// player is set if the caller has only their token.
	player string
	// audience says what any other caller sees.
	audience view.Audience
}

func (g *Gateway) authorise(r *http.Request, who access) (caller, error) {
	scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if secret = strings.TrimSpace(secret); !strings.EqualFold(scheme, "Bearer") {
		secret = ""
	}
	keyless := g.options.APIKey == ""
	switch {
	case who == anyone || who == keyOnly && keyless || !keyless && sameSecret(secret, g.options.APIKey):
		return caller{full: true}, nil
	case g.options.ReadKey != "" && sameSecret(secret, g.options.ReadKey):
		if r.Method != http.MethodGet && r.Method != http.MethodHead {
			return caller{}, errForbidden.Errorf("this key only reads")
		}
		return caller{audience: view.ReadKey}, nil
	case who == keyOnly:
		return caller{}, errUnauthorized.Errorf("send the API key as Authorization: Bearer KEY")
	case secret == "":
		secret = r.URL.Query().Get("token") // a browser's EventSource cannot set a header
	}
	if secret != "" {
		t, err := g.engine.Ticket(r.Context(), r.PathValue("id"))
		if err != nil && !errors.Is(err, domain.ErrNotFound) {
			return caller{}, err
		}
		for player, token := range g.engine.Tokens(t) {
			if sameSecret(secret, token) {
				return caller{player: player}, nil
			}
		}
	}
	if keyless { // where a right token still gets what it would in production
		return caller{full: true}, nil
	}
	return caller{}, errUnauthorized.Errorf("send the API key, or a token of this ticket, as Authorization: Bearer SECRET")
}

func isOn(t *domain.Ticket, player string) bool {
	return slices.ContainsFunc(t.Players, func(p domain.Player) bool { return p.ID == player })
}

// tell returns an error as the caller may see it. A failure's cause can name hosts, users and paths.
func (c caller) tell(err error) error {
	if err != nil && !c.full && call.Refusal(err).Code == domain.ErrUnavailable {
		return domain.ErrUnavailable.Errorf("the service cannot answer now; try again")
	}
	return err
}

// sameSecret compares digests, so that its time tells nothing, not even a length.
func sameSecret(a, b string) bool {
	x, y := sha256.Sum256([]byte(a)), sha256.Sum256([]byte(b))
	return subtle.ConstantTimeCompare(x[:], y[:]) == 1
}
