package gateway

import (
	"context"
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

// A Placer finds a match its game server. It is for the engine's options.
type Placer = func(context.Context, domain.Placement) (domain.Server, error)

const (
	// placementTimeout bounds one try at placement.
	placementTimeout = 15 * time.Second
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

func newPlacementClient(config *tls.Config) *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxConnsPerHost = 1024
	transport.MaxIdleConnsPerHost = 256
	transport.MaxIdleConns = 256
	transport.TLSClientConfig = config
	transport.MaxResponseHeaderBytes = domain.MaxRequestBytes
	return &http.Client{
		Transport: transport, Timeout: placementTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// A placementAnswer is a response that has been read.
type placementAnswer struct {
	status     int
	retryAfter time.Duration
	body       []byte
}

func exchange(client *http.Client, request *http.Request) (placementAnswer, error) {
	request.Header.Set("Content-Type", "application/json")
	response, err := client.Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err // without the URL, which may hold a secret and would be logged
	}
	if err != nil {
		return placementAnswer{}, fmt.Errorf("%.*s", maxQuoted, err) // it may quote all that was sent
	}
	defer response.Body.Close()
	a := placementAnswer{status: response.StatusCode, retryAfter: parseRetryAfter(response.Header.Get("Retry-After"))}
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

func (a placementAnswer) succeeded() bool { return a.status/100 == 2 }

func (a placementAnswer) failure(format string, args ...any) *domain.PlacementError {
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
