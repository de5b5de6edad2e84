package actors

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"

	"github.com/muster/muster/domain"
)

// Tokens are derived from the store's secret, and from no key. So they are the
// same on every node and after a restart, and a change of keys ends none.

// Tokens returns a secret for each of a ticket's players, by which a game client can prove who it is.
func (e *Engine) Tokens(t domain.Ticket) map[string]string {
	tokens := make(map[string]string, len(t.Players))
	first := cmp.Or(t.FirstTicketID, t.ID)
	for _, p := range t.Players {
		tokens[p.ID] = e.tokenOf(fmt.Sprintf("%s\x00%s\x00%d", first, p.ID, t.QueuedAt.UnixNano()))
	}
	return tokens
}

// ServerToken returns the secret by which a game server can prove that a match is its own.
func (e *Engine) ServerToken(m domain.Match) string {
	// It has no ticket's id in front, so it is no player's token. The time tells two matches of one id apart.
	return e.tokenOf(fmt.Sprintf("\x00%s\x00%d", m.ID, m.MatchedAt.UnixNano()))
}

func (e *Engine) tokenOf(subject string) string {
	mac := hmac.New(sha256.New, e.store.Secret())
	mac.Write([]byte(subject))
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:18])
}

// CheckToken returns the player whose token of a ticket this is, and that ticket as it is stored.
// It refuses any other token with [domain.ErrNotFound]. It costs one read, and no region's time.
func (e *Engine) CheckToken(ctx context.Context, ticket, token string) (player string, t domain.Ticket, err error) {
	defer e.settle(ctx, &err)
	stored, err := e.stored(ctx, ticket)
	if err != nil {
		return "", t, err
	}
	for player, theirs := range e.Tokens(stored.Ticket) {
		if hmac.Equal([]byte(token), []byte(theirs)) {
			return player, stored.Clone(), nil
		}
	}
	return "", t, errNoSuch("ticket", ticket)
}
