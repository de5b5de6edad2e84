package crowd

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/muster/muster/domain"
)

const (
	connections = 16
	retryAfter  = time.Second
)

// A client calls the service as a game's backend would.
type client struct {
	address, apiKey string
	http            *http.Client
}

func newClient(address, apiKey string) *client {
	transport := &http.Transport{MaxConnsPerHost: connections, MaxIdleConnsPerHost: connections}
	return &client{address, apiKey, &http.Client{Transport: transport}}
}

// open returns the body of a successful answer. A refusal is an error with its [domain.Code].
func (c *client) open(ctx context.Context, method, path string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.address+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.apiKey)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	} else if response.StatusCode < http.StatusMultipleChoices {
		return response.Body, nil
	}
	defer response.Body.Close()
	var problem struct {
		Code   domain.Code
		Detail string
	}
	if err := json.NewDecoder(response.Body).Decode(&problem); err != nil {
		return nil, fmt.Errorf("%s %s: %s", method, path, response.Status)
	}
	return nil, problem.Code.Errorf("%s %s: %s", method, path, problem.Detail)
}

// post tries until the service has taken the body. A visitor may get in the
// way, by queueing as one of the crowd by ending a ready check, or by reporting a result first.
func post[T any](ctx context.Context, c *client, path string, body T) error {
	text, err := json.Marshal(body)
	if err != nil {
		return err
	}
	for {
		answer, err := c.open(ctx, http.MethodPost, path, text)
		switch {
		case err == nil:
			_, _ = io.Copy(io.Discard, answer) // so that the connection is used again
			return answer.Close()
		case overtaken(err):
			return nil
		case !passing(err) || !sleep(ctx, retryAfter):
			return err
		}
	}
}

// overtaken reports whether a request was refused because its ticket or match had moved on.
func overtaken(err error) bool {
	return errors.Is(err, domain.ErrResultConflict) || errors.Is(err, domain.ErrWrongState) ||
		errors.Is(err, domain.ErrStaleMatch)
}

// passing reports whether a later try may work.
func passing(err error) bool {
	return errors.Is(err, domain.ErrOverloaded) || errors.Is(err, domain.ErrUnavailable) ||
		errors.Is(err, domain.ErrPlayerBusy) || errors.Is(err, domain.ErrPenalised)
}

// An event has what the crowd needs of a ticket or a match.
type event struct {
	ID   uint64
	Type string
	Data struct {
		ID       string
		Players  []struct{ ID string }
		MatchID  string `json:"match_id"`
		Accepted []string
		Teams    []domain.Team
	}
}

// follow hears every event from the first, and resumes a stream that is cut off.
func (c *client) follow(ctx context.Context, hear func(event)) error {
	for cursor := uint64(0); ; {
		stream, err := c.open(ctx, http.MethodGet, "/v1/events?after="+strconv.FormatUint(cursor, 10), nil)
		if err == nil {
			err = readEvents(stream, func(e event) {
				cursor = max(cursor, e.ID)
				hear(e)
			})
		}
		if !passing(err) {
			return err
		} else if !sleep(ctx, retryAfter) {
			return ctx.Err()
		}
	}
}

// readEvents reads until the stream ends, which is a passing error.
func readEvents(stream io.ReadCloser, hear func(event)) error {
	defer stream.Close()
	for lines := bufio.NewReader(stream); ; {
		line, cut := lines.ReadBytes('\n')
		if cut != nil {
			return domain.ErrUnavailable.Errorf("the event stream ended: %v", cut)
		}
		if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
			var e event
			if err := json.Unmarshal(data, &e); err != nil {
				return fmt.Errorf("reading an event: %w", err)
			}
			hear(e)
		}
	}
}
