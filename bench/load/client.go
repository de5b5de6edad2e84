package load

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/muster/muster/domain"
)

type client struct {
	url, key string
	http     *http.Client
}

// newClient uses no proxy and follows no redirect, so that the load stays on loopback.
func newClient(o Options) (*client, error) {
	u, err := url.Parse(o.URL)
	if err != nil || !isLoopback(u) {
		return nil, domain.ErrInvalid.Errorf("%q is not a loopback URL such as http://127.0.0.1:7455", o.URL)
	}
	return &client{strings.TrimSuffix(o.URL, "/"), o.APIKey, &http.Client{
		Transport: &http.Transport{
			MaxConnsPerHost: o.Connections, MaxIdleConnsPerHost: o.Connections, ResponseHeaderTimeout: time.Minute,
		},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

func isLoopback(u *url.URL) bool {
	local := u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	return local && (u.Scheme == "http" || u.Scheme == "https")
}

func (c *client) open(ctx context.Context, method, path string, body []byte) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if c.key != "" {
		request.Header.Set("Authorization", "Bearer "+c.key)
	}
	return c.http.Do(request)
}

// send decodes the answer into a page, if it is given one. Without one, shed load is no error.
func (c *client) send(ctx context.Context, method, path string, body []byte, into *page) (status int, err error) {
	response, err := c.open(ctx, method, path, body)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	status = response.StatusCode
	switch {
	case status == http.StatusOK && into != nil:
		return status, json.NewDecoder(response.Body).Decode(into)
	case status < 300 || status == http.StatusServiceUnavailable && into == nil:
		_, err = io.Copy(io.Discard, response.Body)
		return status, err
	}
	return status, refusal(response)
}

func refusal(response *http.Response) error {
	text, _ := io.ReadAll(io.LimitReader(response.Body, 500)) // the status alone would do
	request := response.Request
	told := fmt.Sprintf("%s %s answered %d: %s",
		request.Method, request.URL.Path, response.StatusCode, bytes.TrimSpace(text))
	if bytes.Contains(text, []byte(`"`+domain.ErrPlayerBusy+`"`)) {
		return domain.ErrPlayerBusy.Errorf("%s", told)
	}
	return errors.New(told)
}

// A tally is the latencies of one kind of request.
type tally struct {
	taken, refused []time.Duration
	busy           int // tickets of a player who was still queued
	elapsed        time.Duration
}

// drive repeats a request on every connection until the time is up, or one fails.
func (t *tally) drive(
	ctx context.Context, connections int, duration time.Duration, request func() (status int, err error),
) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var senders sync.WaitGroup
	var mu sync.Mutex
	began := time.Now()
	for range connections {
		senders.Go(func() {
			for more := true; more; more = time.Since(began) < duration && ctx.Err() == nil {
				sent := time.Now()
				status, err := request()
				took := time.Since(sent)
				mu.Lock()
				switch {
				case err != nil:
					fail(err)
				case status == http.StatusServiceUnavailable:
					t.refused = append(t.refused, took)
				case status == http.StatusConflict:
					t.busy++
				default:
					t.taken = append(t.taken, took)
				}
				mu.Unlock()
			}
		})
	}
	senders.Wait()
	t.elapsed += time.Since(began)
	return context.Cause(ctx)
}
