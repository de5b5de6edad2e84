package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/muster/muster/domain"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// webhookTimeout bounds one try at placement.
const webhookTimeout = 15 * time.Second

// Webhook returns a Place for the engine's options. It POSTs the match to a
// URL, signed as Standard Webhooks describes with the match's id as the
// message's, and expects 200 with {"connection": …}. The secret is base64,
// usually after "whsec_".
func Webhook(address, secret string) (func(context.Context, domain.Match) (json.RawMessage, error), error) {
	if u, err := url.Parse(address); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, domain.ErrInvalid.Errorf("the placement webhook must be an http:// or https:// URL")
	}
	signer, err := webhooks.NewWebhook(secret)
	if err != nil {
		return nil, domain.ErrInvalid.Errorf("the placement webhook needs a secret in base64; make one with: echo whsec_$(openssl rand -base64 32)")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxConnsPerHost, transport.MaxIdleConnsPerHost, transport.MaxIdleConns = 1024, 256, 256
	client := &http.Client{
		Transport: transport, Timeout: webhookTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	return webhook{address, signer, client}.place, nil
}

type webhook struct {
	address string
	signer  *webhooks.Webhook
	client  *http.Client
}

func (w webhook) place(ctx context.Context, m domain.Match) (json.RawMessage, error) {
	request, err := w.sign(ctx, m)
	if err != nil {
		return nil, err
	}
	response, err := w.client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return nil, failure.Err // without the URL, which may hold a secret and would be logged
	} else if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(io.LimitReader(response.Body, domain.MaxRequestBytes))
	var body struct{ Connection json.RawMessage }
	switch {
	case response.StatusCode != http.StatusOK:
		return nil, fmt.Errorf("the webhook answered %d, not 200", response.StatusCode)
	case err != nil:
		return nil, err
	case json.Unmarshal(text, &body) != nil || body.Connection == nil || !utf8.Valid(text):
		return nil, errors.New(`the webhook's answer is not {"connection": …} in at most 64 KiB`)
	}
	return body.Connection, nil
}

func (w webhook) sign(ctx context.Context, m domain.Match) (*http.Request, error) {
	body, err := json.Marshal(m)
	if err != nil {
		return nil, err
	}
	now := time.Now()
	signature, err := w.signer.Sign(m.ID, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, w.address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set(webhooks.HeaderWebhookID, m.ID)
	request.Header.Set(webhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(webhooks.HeaderWebhookSignature, signature)
	return request, nil
}
