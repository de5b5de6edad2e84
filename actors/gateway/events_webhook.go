package gateway

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// EventsWebhook POSTs batches of events to a URL, signed as [WebhookPlacer] signs, and expects any 2xx.
// A receiver is known by its host and path, so its scheme, credentials and query may change and keep its cursor.
func EventsWebhook(address, secret string) (*actors.Receiver, error) {
	e, err := newEndpoint("events", address, secret)
	if err != nil {
		return nil, err
	}
	u, _ := url.Parse(address)                                        // the endpoint has done so
	digest := sha256.Sum256([]byte(strings.ToLower(u.Host) + u.Path)) // a path may be a secret
	return &actors.Receiver{Name: fmt.Sprintf("webhook %x", digest[:16]), Deliver: e.deliver}, nil
}

func (e endpoint) deliver(ctx context.Context, id string, body []byte) error {
	answer, err := e.post(ctx, id, body)
	switch {
	case answer.succeeded(): // whatever became of its body
		return nil
	case answer.status == http.StatusRequestEntityTooLarge:
		return domain.ErrTooLarge.Errorf("the webhook answered 413 to %d bytes", len(body))
	}
	return err
}
