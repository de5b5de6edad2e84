package remote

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

// A Recording says what to record.
type Recording struct {
	// After is the cursor of the event to start after. Empty starts now.
	After string
	// Anonymise replaces ids with ones that hold within this trace alone, and leaves out names, data and avoid lists.
	Anonymise bool
	// Tell hears when the service is reached and when it is lost.
	Tell func(news string)
}

// Record writes a line of a trace for each ticket until the context ends, and returns how many. It only
// reads. Once it has reached the service it rides out faults and restarts, and misses nothing.
func (s Service) Record(ctx context.Context, o Recording, w io.Writer) (tickets int, err error) {
	r := recorder{Recording: o, service: s, trace: newTrace(w, o.Anonymise)}
	err = r.follow(ctx)
	err = cmp.Or(err, r.trace.close())
	return r.trace.written, err
}

type recorder struct {
	Recording
	service       Service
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
	stream, err := r.service.open(ctx, http.MethodGet, "/v1/events?"+query.Encode(), nil, "text/event-stream")
	if _, answered := errors.AsType[*domain.Error](err); err != nil && !answered {
		err = domain.ErrUnavailable.Errorf("%v", err)
	}
	return stream, err
}

func (r *recorder) hear(data string) error {
	var event struct {
		Type        string
		Data        json.RawMessage
		OtherQueues []domain.TicketRequest `json:"other_queues"`
	}
	var t domain.Ticket
	if err := json.Unmarshal([]byte(data), &event); err != nil || !strings.HasPrefix(event.Type, "ticket.") {
		return err
	} else if err := json.Unmarshal(event.Data, &t); err != nil {
		return err
	}
	return r.trace.note(t, event.OtherQueues...)
}
