package gateway

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A silentStore leaves reads of tickets unanswered, as a database behind a cut cable does.
type silentStore struct {
	store.Store
	silent atomic.Bool
}

func (s *silentStore) Tickets(ctx context.Context, ids ...string) ([]*store.Ticket, error) {
	if s.silent.Load() {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return s.Store.Tickets(ctx, ids...)
}

func TestASilentStoreGets503ButLeavesAnEventSourceAlive(t *testing.T) {
	t.Parallel()
	kept := &silentStore{Store: store.NewMemory(true)}
	s := start(t, func(o *setup) { o.engine.Store, o.deadline = store.Wrap(kept), time.Second })
	token := s.create(solo("duel", "a", 1500)).Tokens["pa"]
	open := s.stream("/v1/tickets/a/events")
	open.want("ticket.searching")

	kept.silent.Store(true)
	if r := s.call("GET /v1/tickets/a/events", ""); r.refused(503, domain.ErrUnavailable).Status != 503 || r.header.Get("Retry-After") == "" {
		t.Errorf("got %v", r.header)
	}
	events := s.as("").stream("/v1/tickets/a/events?token="+token, "Accept", eventStream, "Last-Event-ID", "1")
	if opening := events.block(); opening.id != "1" {
		t.Errorf("the stream opens with %+v, so a browser could lose its place", opening)
	}
	if end := parse[streamEnd](events.want("stream.ended").data); end.Data.Code != domain.ErrUnavailable {
		t.Errorf("got %+v", end)
	}

	kept.silent.Store(false)
	s.call("DELETE /v1/tickets/a", "").want(200)
	open.want("ticket.cancelled") // it has outlived the deadline of its request
	s.as("wrong").call("GET /v1/tickets/a/events", "", "Accept", eventStream).refused(401, errUnauthorized)
}

func TestIdleConnectionsMakeWayAtTheLimit(t *testing.T) {
	s := start(t, func(o *setup) { o.gateway.MaxConnections = 3 })
	ask := func() *bufio.Reader {
		connection := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))
		t.Cleanup(func() { connection.Close() })
		must(0, connection.SetDeadline(time.Now().Add(patience)))
		must(io.WriteString(connection, "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"))
		return bufio.NewReader(connection)
	}
	for range 10 {
		response, err := http.ReadResponse(ask(), nil)
		must(0, err)
		if response.Body.Close(); response.StatusCode != http.StatusOK || s.gateway.connections.Load() > 4 { // one may be closed and not yet counted so
			t.Fatalf("got %d with %d connections open", response.StatusCode, s.gateway.connections.Load())
		}
	}
}

func TestAConnectionPastTheLimitWaits(t *testing.T) {
	s := start(t, func(o *setup) { o.gateway.MaxConnections = 2 })
	first, _ := s.stream("/v1/events"), s.stream("/v1/events")
	var freed atomic.Bool
	time.AfterFunc(100*time.Millisecond, func() {
		freed.Store(true)
		first.Close()
	})
	if s.call("GET /healthz", "").want(200); !freed.Load() || !strings.Contains(s.log.String(), "limit on connections") {
		t.Errorf("a third connection was served, or nothing was logged: %s", s.log)
	}
}
