package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/muster/muster/actors/internal/view"
	"github.com/muster/muster/domain"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// WebhookPlacer POSTs each match to a URL, signed as Standard Webhooks
// describes, and expects a 2xx with {"connection": …}. The secret is base64,
// usually after "whsec_".
func WebhookPlacer(address, secret string) (Placer, error) {
	if schemeOf(address) == "" {
		return nil, domain.ErrInvalid.Errorf("the placement webhook must be an http:// or https:// URL")
	}
	signer, err := webhooks.NewWebhook(secret)
	if err != nil {
		return nil, domain.ErrInvalid.Errorf("the placement webhook needs a secret in base64; make one with: echo whsec_$(openssl rand -base64 32)")
	}
	return webhook{address, signer, newPlacementClient(nil)}.place, nil
}

// Webhook is [WebhookPlacer] as a Place, which knows nothing of joiners or of players' own connections.
func Webhook(address, secret string) (func(context.Context, domain.Match) (json.RawMessage, error), error) {
	place, err := WebhookPlacer(address, secret)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, m domain.Match) (json.RawMessage, error) {
		server, err := place(ctx, domain.Placement{ID: m.ID, Match: m})
		return server.Connection, err
	}, nil
}

type webhook struct {
	address string
	signer  *webhooks.Webhook
	client  *http.Client
}

// A roster is what a placer sends.
type roster struct {
	domain.Match
	Joining []string `json:"joining,omitempty"`
}

func rosterOf(p domain.Placement) roster { return roster{view.Webhook.Match(p.Match), p.Joining} }

// place never quotes an answer, since a server's error page may repeat the secret in its URL.
func (w webhook) place(ctx context.Context, p domain.Placement) (server domain.Server, err error) {
	request, err := w.sign(ctx, p)
	if err != nil {
		return server, err
	}
	answer, err := exchange(w.client, request)
	switch {
	case err != nil:
		return server, err
	case !answer.succeeded():
		failure := answer.failure("the webhook answered %d", answer.status)
		failure.Final = answer.status == http.StatusGone
		return server, failure
	}
	server, ok := readServer(answer.body)
	if !ok {
		const wanted = `{"connection": …}, which is not null, and optionally "players": {ID: …}`
		return server, answer.failure("the webhook answered %d, but not with %s", answer.status, wanted)
	}
	return server, nil
}

func readServer(body []byte) (server domain.Server, ok bool) {
	var answer struct {
		Connection *json.RawMessage // nil for null too
		Players    map[string]json.RawMessage
	}
	err := json.Unmarshal(bytes.TrimPrefix(body, []byte("\ufeff")), &answer)
	if err != nil || answer.Connection == nil || !utf8.Valid(body) {
		return server, false
	}
	return domain.Server{Connection: *answer.Connection, Players: answer.Players}, true
}

func (w webhook) sign(ctx context.Context, p domain.Placement) (*http.Request, error) {
	body, err := json.Marshal(rosterOf(p))
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := w.signer.Sign(p.ID, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set(webhooks.HeaderWebhookID, p.ID)
	request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(webhooks.HeaderWebhookSignature, signature)
	return request, nil
}
