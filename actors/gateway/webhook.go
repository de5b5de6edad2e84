package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"unicode/utf8"

	"github.com/muster/muster/actors/internal/view"
	"github.com/muster/muster/domain"
)

// WebhookPlacer POSTs each match to a URL, signed as Standard Webhooks describes, and expects a 2xx with
// {"connection": …}. The secret is base64, usually after "whsec_".
// While it is being changed, follow it with a space and the previous one, and each call is signed with both.
func WebhookPlacer(address, secret string) (Placer, error) {
	e, err := newEndpoint("placement", address, secret)
	if err != nil {
		return nil, err
	}
	return e.place, nil
}

// A roster is what a placer sends.
type roster struct {
	matchView
	Joining []string `json:"joining,omitempty"`
}

func rosterOf(p domain.Placement) roster {
	return roster{matchView{view.Webhook.Match(p.Match), p.ServerToken}, p.Joining}
}

func (e endpoint) place(ctx context.Context, p domain.Placement) (server domain.Server, err error) {
	body, err := json.Marshal(rosterOf(p))
	if err != nil {
		return server, err
	}
	answer, err := e.post(ctx, p.ID, body)
	if err != nil {
		return server, err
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
