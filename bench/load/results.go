package load

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
)

// mostUnplayed is how many matches may wait for their results before the stream is left unread.
const mostUnplayed = 1 << 20

// A game is a ready match of this run's tickets.
type game struct {
	id      string
	tickets int
}

// A referee follows the event stream as a game's backend does, and reports each match as soon as it is ready.
type referee struct {
	service *client
	prefix  string
	games   chan game

	mu      sync.Mutex
	results tally
	rated   map[string]bool // the matches whose result was acknowledged
	tickets int             // of those
}

// newReferee has connections of its own, so that no result waits behind a create in the client.
func newReferee(o Options, prefix string) (*referee, error) {
	o.Connections++ // for the stream
	service, err := newClient(o)
	return &referee{service: service, prefix: prefix, games: make(chan game, mostUnplayed), rated: map[string]bool{}}, err
}

// during runs the load, and reports results for as long as it lasts.
func (r *referee) during(ctx context.Context, o Options, load func(context.Context) error) error {
	defer r.service.http.CloseIdleConnections()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	listening, stop := context.WithCancel(ctx)
	defer stop()
	stream, err := r.service.open(listening, http.MethodGet, "/v1/events", nil)
	if err != nil {
		return err
	}
	defer stream.Body.Close()
	if stream.StatusCode != http.StatusOK {
		return refusal(stream)
	}
	var tasks sync.WaitGroup
	tasks.Go(func() {
		err := r.follow(listening, stream.Body)
		if listening.Err() == nil {
			fail(fmt.Errorf("the event stream ended: %w", err))
		}
	})
	began := time.Now()
	for range o.Connections {
		tasks.Go(func() {
			if err := r.report(ctx, listening); err != nil {
				fail(err)
			}
		})
	}
	err = load(ctx)
	stop()
	tasks.Wait()
	r.results.elapsed = time.Since(began)
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// follow decodes only the events that it needs, since it shares the machine with the service.
func (r *referee) follow(ctx context.Context, stream io.Reader) error {
	lines := bufio.NewScanner(stream)
	kind := ""
	lines.Buffer(make([]byte, 64<<10), 64<<20)
	for lines.Scan() {
		if name, ok := bytes.CutPrefix(lines.Bytes(), []byte("event: ")); ok {
			kind = string(name)
		} else if data, ok := bytes.CutPrefix(lines.Bytes(), []byte("data: ")); ok && kind == "stream.ended" {
			return fmt.Errorf("%s", data)
		} else if ok && kind == "match.ready" {
			if err := r.hear(ctx, data); err != nil {
				return err
			}
		}
	}
	if lines.Err() == nil {
		return io.ErrUnexpectedEOF
	}
	return lines.Err()
}

func (r *referee) hear(ctx context.Context, data []byte) error {
	var e struct {
		Data struct {
			ID    string
			Teams []struct{ Players []struct{ Ticket string } }
		}
	}
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	ours := map[string]bool{}
	for _, team := range e.Data.Teams {
		for _, seat := range team.Players {
			if strings.HasPrefix(seat.Ticket, r.prefix) {
				ours[seat.Ticket] = true
			}
		}
	}
	if len(ours) > 0 {
		select {
		case r.games <- game{e.Data.ID, len(ours)}:
		case <-ctx.Done():
		}
	}
	return nil
}

// report posts results until the load is over. It repeats one that was shed.
func (r *referee) report(ctx, loading context.Context) error {
	for {
		select {
		case <-loading.Done():
			return nil
		case g := <-r.games:
			for done := false; !done && loading.Err() == nil; {
				sent := time.Now()
				path := "/v1/matches/" + url.PathEscape(g.id) + "/result"
				status, err := r.service.send(ctx, http.MethodPost, path, []byte(`{"winner":0}`), nil)
				if err != nil {
					return err
				}
				done = status != http.StatusServiceUnavailable
				if done {
					r.count(g, time.Since(sent))
				}
			}
		}
	}
}

func (r *referee) count(g game, took time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.results.taken = append(r.results.taken, took)
	if !r.rated[g.id] {
		r.rated[g.id] = true
		r.tickets += g.tickets
	}
}
