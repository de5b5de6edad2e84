package gateway

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/muster/muster/domain"
)

// Calls go out to a studio's webhooks, for placement and for events, and to its Agones allocator.

const (
	// callTimeout bounds one call.
	callTimeout = 15 * time.Second
	// maxQuoted is how much of another service's text an error carries into the log.
	maxQuoted = 200
)

// schemeOf is http or https for an address that can be called, and otherwise empty.
func schemeOf(address string) string {
	if u, err := url.Parse(address); err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		return u.Scheme
	}
	return ""
}

func newCallClient(config *tls.Config) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxConnsPerHost = 1024
	transport.MaxIdleConnsPerHost = 256
	transport.MaxIdleConns = 256
	transport.TLSClientConfig = config
	transport.MaxResponseHeaderBytes = domain.MaxRequestBytes
	return &http.Client{
		Transport: transport, Timeout: callTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// A callAnswer is the response to a call, read whole.
type callAnswer struct {
	status     int
	retryAfter time.Duration
	body       []byte
}

func exchange(client *http.Client, request *http.Request) (callAnswer, error) {
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the URL, which may hold a secret and would be logged
	}
	if err != nil {
		return callAnswer{}, fmt.Errorf("%.*s", maxQuoted, err) // it may quote all that was sent
	}
	defer response.Body.Close()
	a := callAnswer{status: response.StatusCode, retryAfter: parseRetryAfter(response.Header.Get("Retry-After"))}
	a.body, err = io.ReadAll(io.LimitReader(response.Body, maxBulkBytes+1))
	switch {
	case !a.succeeded(): // the status says enough
	case err != nil:
		return a, fmt.Errorf("reading the answer: %.*s", maxQuoted, err)
	case len(a.body) > maxBulkBytes:
		return a, errors.New("the answer is over the limit of 1 MiB")
	}
	return a, nil
}

func (a callAnswer) succeeded() bool { return a.status/100 == 2 }

func (a callAnswer) failure(format string, args ...any) *domain.PlacementError {
	return &domain.PlacementError{Err: fmt.Errorf(format, args...), RetryAfter: a.retryAfter}
}

// parseRetryAfter takes seconds or a date, and is 0 for anything else.
func parseRetryAfter(text string) time.Duration {
	if seconds, err := strconv.ParseUint(text, 10, 31); err == nil || errors.Is(err, strconv.ErrRange) {
		return time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(text); err == nil {
		return max(0, time.Until(at))
	}
	return 0
}
