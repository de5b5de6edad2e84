package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

const (
	testKey = "key-that-must-stay-secret"
	// patience bounds every wait, generously, so that a slow machine passes.
	patience = 45 * time.Second
)

// In each queue two players of one MMR match at the next tick, and others never.
const testRules = `queues:
  duel:    {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, rating: elo, placement_games: 0, mmr_window: {start: 50, per_second: 0, max: 50}}
  checked: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, ready_check: 1h}
  hasty:   {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, ready_check: 50ms}
  pairs:   {team_size: 2, max_party: 2, tick: 10ms, patience: 1ms, ready_check: 1h}
  brief:   {team_size: 1, max_party: 1, tick: 10ms, timeout: 20ms}
  ranked:  {tick: 10ms}
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A service is a gateway on a real engine and a real socket, and a client of it with one secret.
type service struct {
	testing.TB
	gateway     *Gateway
	url, secret string
	log         *logBuffer
	// shutDown returns once Serve has.
	shutDown func()
}

type setup struct {
	engine   actors.Options
	gateway  Options
	deadline time.Duration
}

func withRules(text string) func(*setup) {
	return func(o *setup) { o.engine.Rules = must(domain.ParseRules([]byte(text))) }
}

func start(t testing.TB, changes ...func(*setup)) service {
	log := new(logBuffer)
	logger := slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug}))
	o := setup{actors.Options{Rules: must(domain.ParseRules([]byte(testRules))), Logger: logger}, Options{APIKey: testKey, Logger: logger}, patience}
	for _, change := range changes {
		change(&o)
	}
	engine := must(actors.Start(t.Context(), o.engine))
	t.Cleanup(func() { _ = engine.Close() })
	g, listener := New(engine, o.gateway), must(Listen("127.0.0.1:0", o.gateway))
	g.heartbeat, g.stallLimit, g.deadline = 20*time.Millisecond, time.Second, o.deadline
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- g.Serve(ctx, listener) }()
	shutDown := sync.OnceFunc(func() {
		if cancel(); <-served != nil {
			t.Error("Serve did not end cleanly")
		}
	})
	t.Cleanup(shutDown)
	return service{t, g, "http://" + listener.Addr().String(), o.gateway.APIKey, log, shutDown}
}

func (s service) as(secret string) service {
	s.secret = secret
	return s
}

// client keeps no connection, since an unused one holds a shutdown up.
var client = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: patience}

// request takes a line such as "GET /healthz", and headers as names and values in turn.
func (s service) request(line, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	r := must(http.NewRequest(method, s.url+path, strings.NewReader(body)))
	if s.secret != "" {
		r.Header.Set("Authorization", "Bearer "+s.secret)
	}
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			r.Host = headers[i+1]
		}
	}
	return r
}

type reply struct {
	testing.TB
	request string
	status  int
	header  http.Header
	body    []byte
}

func (s service) call(line, body string, headers ...string) reply {
	s.Helper()
	return s.do(s.request(line, body, headers...))
}

// do also holds every answer to the OpenAPI description.
func (s service) do(request *http.Request) reply {
	s.Helper()
	response, err := client.Do(request)
	if err != nil {
		s.Fatal(err)
	}
	defer response.Body.Close()
	r := reply{s.TB, request.Method + " " + request.URL.Path, response.StatusCode, response.Header, must(io.ReadAll(response.Body))}
	s.conform(request, r)
	return r
}

func (r reply) want(status int) reply {
	r.Helper()
	if r.status != status {
		r.Fatalf("%s: got %d %s, want %d", r.request, r.status, r.body, status)
	}
	return r
}

func (r reply) refused(status int, code domain.Code) problem {
	r.Helper()
	p := parse[problem](r.want(status).body)
	if p.Code != code || p.Status != status || p.Detail == "" || r.header.Get("Content-Type") != "application/problem+json" {
		r.Fatalf("%s: got %s as %s, want the problem %s", r.request, r.body, r.header.Get("Content-Type"), code)
	}
	return p
}

func parse[T any](text []byte) (value T) {
	must(0, json.Unmarshal(text, &value))
	return value
}

func get[T any](s service, path string) T {
	s.Helper()
	return parse[T](s.call("GET "+path, "").want(http.StatusOK).body)
}

// solo is the body of a ticket whose player is "p" and the ticket's id.
func solo(queue, id string, mmr int) string {
	return fmt.Sprintf(`{"id":%q,"queue":%q,"region":"eu","players":[{"id":%q,"mmr":%d,"latency_ms":30}]}`, id, queue, "p"+id, mmr)
}

// duo is the body of a ticket whose players are its id and 1 or 2.
func duo(id string) string {
	return strings.ReplaceAll(`{"id":"?","queue":"pairs","region":"eu","players":[{"id":"?1","latency_ms":1},{"id":"?2","latency_ms":1}]}`, "?", id)
}

func (s service) create(body string) ticketView {
	s.Helper()
	return parse[ticketView](s.call("POST /v1/tickets", body).want(http.StatusCreated).body)
}

// pair queues tickets a and b, and returns their match's id once they are in a state.
func (s service) pair(queue, a, b string, state domain.TicketState) string {
	s.Helper()
	s.create(solo(queue, a, 1500))
	s.create(solo(queue, b, 1500))
	return s.await(a, state).MatchID
}

func (s service) await(id string, state domain.TicketState) (t ticketView) {
	s.Helper()
	s.eventually("ticket "+id+" is "+string(state), func() bool {
		t = get[ticketView](s, "/v1/tickets/"+id)
		return t.State == state
	})
	return t
}

func (s service) eventually(what string, holds func() bool) {
	s.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("it never came true that %s; the log has:\n%s", what, s.log)
		}
	}
}

type logBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (l *logBuffer) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logBuffer) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}
