package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func TestATokenActsForItsPlayerAlone(t *testing.T) {
	s := start(t)
	tokens := s.create(duo("a")).Tokens
	s.create(duo("b"))
	first := s.as(tokens["a1"])
	match := s.await("a", domain.TicketAccepting).MatchID
	first.call("POST /v1/tickets/a/accept", answerOf("a2", match)).refused(403, errForbidden)
	first.call("POST /v1/tickets/a/decline", answerOf("a2", match)).refused(403, errForbidden)
	shown := [][]byte{
		first.call("GET /v1/tickets/a", "").want(200).body,
		first.call("POST /v1/tickets/a/accept", answerOf("a1", match)).want(200).body,
		s.as("").stream("/v1/tickets/a/events?token=" + tokens["a2"]).next().data,
		first.call("POST /v1/tickets/a/decline", answerOf("a1", match)).want(200).body,
		first.call("DELETE /v1/tickets/a", "").want(200).body,
		[]byte(s.log.String()),
	}
	for _, text := range shown {
		for _, secret := range []string{testKey, tokens["a1"], tokens["a2"]} {
			if strings.Contains(string(text), secret) {
				t.Errorf("a secret is in %s", text)
			}
		}
	}
	s.wantCooldown("a1")
	s.create(`{"queue":"duel","region":"eu","players":[{"id":"a2","latency_ms":1}]}`)
}

// A brokenStore fails as a database would, with an error that names its host.
type brokenStore struct {
	store.Store
	reads, writes atomic.Bool
}

var errBroken = errors.New("failed to connect to hush")

func (b *brokenStore) Tickets(ctx context.Context, ids ...string) ([]*store.Ticket, error) {
	if b.reads.Load() {
		return nil, errBroken
	}
	return b.Store.Tickets(ctx, ids...)
}

func (b *brokenStore) Events(ctx context.Context, after uint64) ([]store.Event, error) {
	if b.reads.Load() {
		return nil, errBroken
	}
	return b.Store.Events(ctx, after)
}

func (b *brokenStore) Commit(ctx context.Context, batch *store.Batch) error {
	if b.writes.Load() && len(batch.Changes) > 0 {
		return errBroken
	}
	return b.Store.Commit(ctx, batch)
}

func (*brokenStore) Probe(context.Context) error { return errBroken }

func TestOnlyTheKeySeesWhyTheStoreFails(t *testing.T) {
	kept := &brokenStore{Store: store.NewMemory(true)}
	s := start(t, func(o *setup) { o.engine.Store = store.Wrap(kept) })
	player := s.as(s.create(solo("duel", "a", 1500)).Tokens["pa"])
	events := player.stream("/v1/tickets/a/events")
	events.want("ticket.searching")
	kept.writes.Store(true)
	shown := []problem{
		player.call("DELETE /v1/tickets/a", "").refused(503, domain.ErrUnavailable),
		player.call("DELETE /v1/tickets/a", "").refused(503, domain.ErrOverloaded),
	}
	kept.reads.Store(true)
	shown = append(shown, s.as("wrong").call("GET /v1/tickets/a", "").refused(503, domain.ErrUnavailable))
	if p := s.call("GET /v1/tickets/a", "").refused(503, domain.ErrUnavailable); !strings.Contains(p.Detail, "hush") {
		t.Errorf("with the key, got %+v", p)
	}
	must(0, s.gateway.engine.Close())
	if end := parse[streamEnd](events.want("stream.ended").data); end.Data.Detail != shown[0].Detail {
		t.Errorf("got %+v, want %+v", end, shown[0])
	}
	if strings.Contains(fmt.Sprint(shown), "hush") {
		t.Errorf("without the key, got %+v", shown)
	}
}

func TestWithoutAKeyOtherOriginsAreRefused(t *testing.T) {
	s := start(t, func(o *setup) { o.gateway.APIKey = "" })
	for _, headers := range [][]string{
		{}, {"Host", "localhost:7455"}, {"Host", "[::1]:7455"}, {"Origin", s.url, "Sec-Fetch-Site", "same-origin"},
	} {
		s.call("GET /v1/queues", "", headers...).want(200)
	}
	for _, headers := range [][]string{
		{"Host", "pages.example"}, {"Host", "localhost.example"}, {"Host", "pages.example", "Origin", "http://pages.example"},
		{"Origin", "https://pages.example"}, {"Origin", "null"}, {"Origin", "http://127.0.0.1:1"},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "document"},
	} {
		s.call("POST /v1/tickets", solo("duel", "a", 1500), headers...).refused(403, errForbidden)
		s.call("GET /v1/queues", "", headers...).refused(403, errForbidden)
	}
	s.call("GET /v1/tickets/a", "").want(404)
	start(t).call("GET /v1/queues", "", "Host", "muster.example").want(200)
}

func TestWithoutAKeyOnlyLoopbackIsListenedOn(t *testing.T) {
	for _, ip := range []net.IP{nil, net.IPv4zero, net.IPv6zero, {192, 0, 2, 1}} {
		address := &net.TCPAddr{IP: ip}
		if err := (Options{}).checkAddress(address); !errors.Is(err, domain.ErrInvalid) || !strings.Contains(err.Error(), "MUSTER_API_KEY") {
			t.Errorf("%v without a key: %v", address, err)
		}
		if err := (Options{APIKey: testKey}).checkAddress(address); err != nil {
			t.Errorf("%v with a key: %v", address, err)
		}
	}
}

func TestWithoutAKeyAHandlerServesOnlyLoopback(t *testing.T) {
	s := start(t, func(o *setup) { o.gateway.APIKey = "" })
	for local, want := range map[net.Addr]int{
		&net.TCPAddr{IP: net.IP{192, 0, 2, 1}}: 403, &net.TCPAddr{IP: net.IPv6loopback}: 200, &net.UnixAddr{Name: "socket"}: 200,
	} {
		answer, ctx := httptest.NewRecorder(), context.WithValue(t.Context(), http.LocalAddrContextKey, local)
		if s.gateway.ServeHTTP(answer, s.request("GET /v1/queues", "").WithContext(ctx)); answer.Code != want {
			t.Errorf("at %v: got %d, want %d", local, answer.Code, want)
		}
	}
}

func TestAClientThatNeverFinishesItsHeadersIsDropped(t *testing.T) {
	t.Parallel()
	connection := must(net.Dial("tcp", strings.TrimPrefix(start(t).url, "http://")))
	defer connection.Close()
	must(0, connection.SetDeadline(time.Now().Add(patience)))
	must(io.WriteString(connection, "GET /healthz HTTP/1.1\r\nHost: local"))
	if _, err := io.ReadAll(connection); err != nil {
		t.Errorf("the connection was left open: %v", err)
	}
}

func TestWithoutAKeyATokenIsStillOnePlayers(t *testing.T) {
	s := start(t, func(o *setup) { o.gateway.APIKey = "" })
	token := s.create(duo("a")).Tokens["a1"]
	for secret, tokens := range map[string]int{token: 0, "": 2, "anything": 2} {
		if got := get[ticketView](s.as(secret), "/v1/tickets/a"); len(got.Tokens) != tokens {
			t.Errorf("%q sees %v", secret, got.Tokens)
		}
	}
}
