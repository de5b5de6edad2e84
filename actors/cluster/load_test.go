//go:build unix && !race

package cluster_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/domain"
)

const (
	players, regions = 150, 12
	requestEvery     = 6 * time.Millisecond
)

// A load is clients that create, cancel and read tickets on any node, and a
// backend that follows the events backfills some matches and reports each result twice. It records all.
type load struct {
	*fleet
	stopClients func()
	resting     atomic.Bool // the clients send nothing while it is set

	mu       sync.Mutex
	tickets  int
	latest   map[string]string // each player's last ticket, stored or not
	requests []request
	events   []event
	results  map[string][]string // the answers, by match
}

// A request is one try, and its answer.
type request struct {
	method, player, ticket string
	sent, answered         time.Time
	status                 int
	answer                 struct{ State, Code, Ticket string }
}

type event struct {
	ID     int
	Type   string
	Data   json.RawMessage
	seen   time.Time
	ticket domain.Ticket
	match  domain.Match
}

func (f *fleet) startLoad() *load {
	l := &load{fleet: f, latest: map[string]string{}, results: map[string][]string{}}
	var clients, backend sync.WaitGroup
	ctx, stop := context.WithCancel(f.Context())
	l.stopClients = func() {
		stop()
		clients.Wait()
	}
	clients.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(requestEvery) {
			if !l.resting.Load() {
				clients.Go(l.play)
			}
		}
	})
	backend.Go(l.follow)
	f.Cleanup(backend.Wait)
	l.awaitMatches(time.Time{})
	return l
}

// play makes one request. Players are shared, so their requests race on different nodes and regions.
func (l *load) play() {
	r := request{method: []string{"POST", "POST", "POST", "DELETE", "GET"}[rand.IntN(5)], player: fmt.Sprint("p", rand.IntN(players))}
	l.mu.Lock()
	if r.ticket = l.latest[r.player]; r.method == "POST" || r.ticket == "" {
		l.tickets++
		r.method, r.ticket = "POST", fmt.Sprint("t", l.tickets)
		l.latest[r.player] = r.ticket
	}
	l.mu.Unlock()
	l.try(r)
}

func (l *load) try(r request) request {
	path, body := "/v1/tickets/"+r.ticket, ""
	if r.method == "POST" {
		path, body = "/v1/tickets", ticket(r.ticket, r.player, fmt.Sprint("R", rand.IntN(regions)))
	}
	return l.record(l.anyNode(), r, path, body)
}

// record sends a request, and keeps it with its answer for the audit.
func (l *load) record(via *node, r request, path, body string) request {
	var answer []byte
	r.sent = time.Now()
	r.status, answer = via.send(r.method, path, body)
	if r.answered = time.Now(); definite(r.status) {
		must(0, json.Unmarshal(answer, &r.answer))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.requests = append(l.requests, r); r.answer.Ticket != "" {
		l.latest[r.player] = r.answer.Ticket
	}
	return r
}

// follow resumes the event stream on another node every second.
func (l *load) follow() {
	for cursor := 0; l.Context().Err() == nil; time.Sleep(10 * time.Millisecond) {
		ctx, cancel := context.WithTimeout(l.Context(), time.Second)
		l.anyNode().stream(ctx, fmt.Sprint("/v1/events?after=", cursor), func(data []byte) {
			e := event{seen: time.Now()}
			switch must(0, json.Unmarshal(data, &e)); {
			case strings.HasPrefix(e.Type, "ticket."):
				must(0, json.Unmarshal(e.Data, &e.ticket))
			case strings.HasPrefix(e.Type, "match."):
				must(0, json.Unmarshal(e.Data, &e.match))
			default:
				return // why the stream ends
			}
			l.mu.Lock()
			defer l.mu.Unlock()
			if cursor, l.events = e.ID, append(l.events, e); e.Type == "match.ready" {
				go l.host(e.match, e.ID%3 == 0)
			}
		})
		cancel()
	}
}

// host is a match's game server. If a player leaves it offers the seat, and its result then races a renewal and the joiner.
func (l *load) host(m domain.Match, leaves bool) {
	if leaves {
		offer := func() {
			l.anyNode().send("PUT", "/v1/matches/"+m.ID+"/backfill", fmt.Sprintf(`{"left":[%q],"for":"10s"}`, m.Teams[0].Players[0].ID))
		}
		offer()
		time.Sleep(rand.N(2 * time.Second))
		go offer()
	}
	go l.report(m.ID)
	l.report(m.ID)
}

func (l *load) report(match string) {
	for ; l.Context().Err() == nil; time.Sleep(200 * time.Millisecond) {
		if status, answer := l.anyNode().send("POST", "/v1/matches/"+match+"/result", `{"winner":0}`); definite(status) {
			l.mu.Lock()
			defer l.mu.Unlock()
			l.results[match] = append(l.results[match], fmt.Sprint(status, " ", string(answer)))
			return
		}
	}
}

func (l *load) journal() []event {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.events)
}

// awaitMatches waits until every region has formed a match since a time, and returns when the last did.
func (l *load) awaitMatches(since time.Time) (last time.Time) {
	l.Helper()
	servertest.Await(l, "every region forms a match", func() bool {
		matched := map[string]bool{}
		for _, e := range l.journal() {
			if e.Type == "match.ready" && e.match.MatchedAt.After(since) && !matched[e.match.Region] {
				matched[e.match.Region], last = true, e.seen
			}
		}
		return len(matched) == regions
	})
	return last
}

// drain cancels what still waits, which only a region that holds it can do, and lets the backend catch up.
func (l *load) drain() {
	l.Helper()
	l.stopClients()
	refusals := map[string]int{}
	servertest.Await(l, "no ticket waits", func() (done bool) {
		var page struct{ Tickets []domain.Ticket }
		l.anyNode().insist("GET", "/v1/tickets?state=searching&limit=1000", "", &page)
		// A ticket that no region holds is left for the audit to find.
		waiting := slices.DeleteFunc(page.Tickets, func(t domain.Ticket) bool { return refusals[t.ID] == 10 })
		for _, t := range waiting {
			if r := l.try(request{method: "DELETE", player: t.Players[0].ID, ticket: t.ID}); !definite(r.status) {
				refusals[t.ID]++
			}
		}
		return len(waiting) == 0
	})
	// Once the backend has seen this ticket end, it has seen all before it.
	mark := func(id string) {
		l.anyNode().insist("POST", "/v1/tickets", ticket(id, id, "QUIET"), nil)
		if status := l.anyNode().insist("DELETE", "/v1/tickets/"+id, "", nil); status != http.StatusOK {
			l.Fatalf("cancelling %s: status %d", id, status)
		}
		servertest.Await(l, "the backend catches up", func() bool {
			return slices.ContainsFunc(l.journal(), func(e event) bool { return e.ticket.ID == id && e.ticket.State.Final() })
		})
	}
	mark("matches")
	servertest.Await(l, "every result is answered", func() bool {
		l.mu.Lock()
		defer l.mu.Unlock()
		return !slices.ContainsFunc(l.events, func(e event) bool { return e.Type == "match.ready" && len(l.results[e.match.ID]) < 2 })
	})
	mark("results")
}
