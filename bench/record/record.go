// Package record follows a running service, and writes its tickets as a trace
// that a replay can read. It only reads, so the read key is enough.
package record

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

const (
	retryAfter = time.Second
	// silenceLimit is three of the service's heartbeats.
	silenceLimit = 30 * time.Second
)

// Options say what to record.
type Options struct {
	URL, APIKey string
	// After is the cursor of the event to start after. Empty starts now.
	After string
	// Anonymise replaces ids with ones that hold within this trace alone, and leaves out names, data and avoid lists.
	Anonymise bool
	// Tell, if set, hears when the service is reached and when it is lost.
	Tell func(news string)
}

// Run writes a line for each ticket until the context ends, and returns how many.
// Once it has reached the service it rides out faults and restarts, and misses nothing.
func Run(ctx context.Context, o Options, w io.Writer) (tickets int, err error) {
	if u, err := url.Parse(o.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return 0, domain.ErrInvalid.Errorf("the service's address must be a URL such as http://127.0.0.1:7455")
	}
	if o.Tell == nil {
		o.Tell = func(string) {}
	}
	r := recorder{Options: o, trace: newTrace(w, o.Anonymise)}
	err = r.follow(ctx)
	err = cmp.Or(err, r.trace.close())
	return r.trace.written, err
}

type recorder struct {
	Options
	trace         *trace
	reached, away bool
}

func (r *recorder) follow(ctx context.Context) error {
	for {
		err := r.read(ctx)
		if ctx.Err() != nil && r.reached {
			return nil
		} else if !r.reached || !errors.Is(err, domain.ErrUnavailable) {
			return err
		}
		if !r.away {
			r.away = true
			r.Tell(fmt.Sprintf("lost the service (%v); trying again", err))
		}
		select {
		case <-time.After(retryAfter):
		case <-ctx.Done():
			return nil
		}
	}
}

// read takes events until their stream ends. A fault that may pass is [domain.ErrUnavailable].
func (r *recorder) read(ctx context.Context) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	silence := time.AfterFunc(silenceLimit, hangUp)
	defer silence.Stop()
	stream, err := r.open(ctx)
	if err != nil {
		return err
	}
	defer stream.Close()
	if !r.reached || r.away {
		r.reached, r.away = true, false
		r.Tell("recording")
	}
	for lines, cursor := bufio.NewReader(stream), r.After; ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return domain.ErrUnavailable.Errorf("the stream ended: %v", err)
		}
		silence.Reset(silenceLimit)
		switch field, value, _ := strings.Cut(strings.TrimSpace(line), ": "); field {
		case "id":
			cursor = value
		case "data":
			if err := r.hear(value); err != nil {
				return err
			}
		case "":
			r.After = cursor
		}
	}
}

func (r *recorder) open(ctx context.Context) (io.ReadCloser, error) {
	query := url.Values{"after": {r.After}}
	if r.Anonymise {
		query.Set("secrets", "false")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(r.URL, "/")+"/v1/events?"+query.Encode(), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+r.APIKey)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, domain.ErrUnavailable.Errorf("%v", err)
	} else if response.StatusCode == http.StatusOK && response.Header.Get("Content-Type") == "text/event-stream" {
		return response.Body, nil
	}
	defer response.Body.Close()
	var problem struct {
		Code   domain.Code
		Detail string
	}
	switch err := json.NewDecoder(io.LimitReader(response.Body, domain.MaxRequestBytes)).Decode(&problem); {
	case response.StatusCode >= http.StatusInternalServerError:
		return nil, domain.ErrUnavailable.Errorf("the service answered %d", response.StatusCode)
	case response.StatusCode == http.StatusUnauthorized:
		return nil, domain.ErrInvalid.Errorf("the service wants a key; set MUSTER_READ_KEY or MUSTER_API_KEY to one of its own")
	case err != nil || problem.Code == "":
		return nil, domain.ErrInvalid.Errorf("the URL is not a Muster service's: it answered %d with no event stream", response.StatusCode)
	}
	return nil, problem.Code.Errorf("%s", problem.Detail)
}

func (r *recorder) hear(data string) error {
	var event struct {
		Type string
		Data json.RawMessage
	}
	var t domain.Ticket
	if err := json.Unmarshal([]byte(data), &event); err != nil || !strings.HasPrefix(event.Type, "ticket.") {
		return err
	} else if err := json.Unmarshal(event.Data, &t); err != nil {
		return err
	}
	return r.trace.note(t)
}
