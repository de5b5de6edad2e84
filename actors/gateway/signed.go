package gateway

import (
	"bytes"
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/domain"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// An endpoint is a studio's URL, whose calls are signed as Standard Webhooks describes.
type endpoint struct {
	address string
	// signers has one for each secret. A receiver that knows any of them is satisfied.
	signers []*webhooks.Webhook
	client  *http.Client
}

// newEndpoint takes what the webhook is for, to name it in an error.
func newEndpoint(purpose, address, secrets string) (endpoint, error) {
	if schemeOf(address) == "" {
		return endpoint{}, domain.ErrInvalid.Errorf("the %s webhook must be an http:// or https:// URL", purpose)
	}
	present, previous, _ := strings.Cut(secrets, " ")
	signer, err := webhooks.NewWebhook(present)
	if err != nil {
		const advice = "make one with: echo whsec_$(openssl rand -base64 32)"
		return endpoint{}, domain.ErrInvalid.Errorf("the %s webhook needs a secret in base64; %s", purpose, advice)
	}
	signers := []*webhooks.Webhook{signer}
	for secret := range strings.FieldsSeq(previous) {
		signer, err := webhooks.NewWebhook(secret)
		if err != nil {
			return endpoint{}, domain.ErrInvalid.Errorf("the %s webhook's previous secret is not in base64", purpose)
		}
		signers = append(signers, signer)
	}
	return endpoint{address, signers, newCallClient(nil)}, nil
}

// post makes one try. An answer other than 2xx is a [*domain.PlacementError], which
// never quotes it, since a server's error page may repeat the secret in its URL.
func (e endpoint) post(ctx context.Context, id string, body []byte) (callAnswer, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.address, bytes.NewReader(body))
	if err != nil {
		return callAnswer{}, err
	}
	if err := e.sign(request.Header, id, body); err != nil {
		return callAnswer{}, err
	}
	answer, err := exchange(e.client, request)
	if err != nil || answer.succeeded() {
		return answer, err
	}
	failure := answer.failure("the webhook answered %d", answer.status)
	failure.Final = answer.status == http.StatusGone
	return answer, failure
}

func (e endpoint) sign(header http.Header, id string, body []byte) error {
	now := time.Now()
	var signatures []string
	for _, signer := range e.signers {
		signature, err := signer.Sign(id, now, body)
		if err != nil {
			return err
		}
		signatures = append(signatures, signature)
	}
	header.Set(webhooks.HeaderWebhookID, id)
	header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	header.Set(webhooks.HeaderWebhookSignature, strings.Join(signatures, " "))
	return nil
}
