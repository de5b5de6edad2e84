//go:build unix

package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

const crashRules = `queues:
  duel: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, ready_check: 1h, cooldown: {first: 0s}, rating: elo, placement_games: 0}
`

// TestNothingIsLostToKill9 runs a game's backend against a process that is killed again and again.
func TestNothingIsLostToKill9(t *testing.T) {
	t.Parallel()
	kills, events, random := 20, 1000, rand.New(rand.NewPCG(1, 9))
	if testing.Short() {
		kills, events = 3, 200
	}
	studio := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `{"connection":%q}`, r.Header.Get("Webhook-Id")) // fails if the caller was killed
	}))
	defer studio.Close()
	b := &backend{server: newServer(t, crashRules), acknowledged: map[string]domain.Ticket{}, results: map[string]bool{}}
	for round := range kills {
		b.start("--placement-url", studio.URL)
		stop, heard := b.play(4), b.heard()+1+random.IntN(events)
		b.eventually(fmt.Sprint("round ", round, " gets under way"), func() bool { return b.heard() >= heard })
		time.Sleep(time.Duration(random.Int64N(int64(20 * time.Millisecond)))) // to land anywhere in a commit
		b.kill()
		stop()
	}
	b.start("--placement-url", studio.URL)
	stop := b.play(0)
	b.eventually("every match has ended", b.drained)
	b.kill()
	stop()
	b.start()
	b.audit()
	t.Logf("%d kills, %d tickets, %d results, %d events", kills, len(b.acknowledged), len(b.results), len(b.events))
}

// A backend queues tickets, and answers each event as a game would. It repeats whatever got no answer.
type backend struct {
	*server
	mu           sync.Mutex
	made         int
	unanswered   []request
	acknowledged map[string]domain.Ticket
	results      map[string]bool // by path
	events       []heardEvent
}

type request struct{ line, body string }

type heardEvent struct {
	ID     int
	Type   string
	Data   json.RawMessage
	ticket domain.Ticket
	match  domain.Match
}

func (b *backend) heard() int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.events)
}

// play works until the server is killed, and returns a wait for that.
func (b *backend) play(creators int) (wait func()) {
	var work sync.WaitGroup
	repeats := b.unanswered
	b.unanswered = nil
	for _, r := range repeats {
		work.Go(func() { b.send(r) })
	}
	for range creators {
		work.Go(func() {
			for b.send(b.newTicket()) {
			}
		})
	}
	work.Go(func() { b.follow(func(r request) { work.Go(func() { b.send(r) }) }) })
	return work.Wait
}

func (b *backend) newTicket() request {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.made++
	return request{"POST /v1/tickets", strings.Replace(soloTicket("duel", fmt.Sprint(b.made), 1500), `"eu"`, fmt.Sprintf(`"r%d"`, b.made%3), 1)}
}

func (b *backend) send(r request) (answered bool) {
	status, answer := b.call(r.line, r.body)
	b.mu.Lock()
	defer b.mu.Unlock()
	var t domain.Ticket
	switch {
	case status == 0:
		b.unanswered = append(b.unanswered, r)
	case status == http.StatusConflict && strings.Contains(string(answer), "stale_match"): // the other player declined
	case status >= 300:
		b.Errorf("%v: got %d %s", r, status, answer)
	case strings.HasSuffix(r.line, "/result"):
		b.results[r.line] = true
	case r.line == "POST /v1/tickets" && json.Unmarshal(answer, &t) == nil:
		b.acknowledged[t.ID] = t
	}
	return status != 0
}

// follow resumes the event stream, and wants no gap in it.
func (b *backend) follow(send func(request)) {
	stream, err := b.open(fmt.Sprint("GET /v1/events?after=", b.heard()), "")
	if err != nil {
		return
	}
	defer stream.Body.Close()
	for lines := bufio.NewReader(stream.Body); ; {
		line, err := lines.ReadString('\n')
		if err != nil {
			return
		}
		if data, ok := strings.CutPrefix(line, "data: "); ok {
			for _, r := range b.hear(data).replies() {
				send(r)
			}
		}
	}
}

func (b *backend) hear(data string) (e heardEvent) {
	b.mu.Lock()
	defer b.mu.Unlock()
	err := json.Unmarshal([]byte(data), &e)
	if err == nil && strings.HasPrefix(e.Type, "match.") {
		err = json.Unmarshal(e.Data, &e.match)
	} else if err == nil {
		err = json.Unmarshal(e.Data, &e.ticket)
	}
	if b.events = append(b.events, e); err != nil || e.ID != len(b.events) {
		b.Errorf("event %d is %s: %v", len(b.events), data, err)
	}
	return e
}

// replies has one player in ten decline, and reports each result twice.
func (e heardEvent) replies() []request {
	switch t := e.ticket; {
	case t.State == domain.TicketAccepting && len(t.Accepted) == 0:
		verb := "/accept"
		if strings.HasSuffix(t.ID, "7") {
			verb = "/decline"
		}
		return []request{{"POST /v1/tickets/" + t.ID + verb, fmt.Sprintf(`{"player":%q,"match_id":%q}`, t.Players[0].ID, t.MatchID)}}
	case e.match.State == domain.MatchReady:
		result := request{"POST /v1/matches/" + e.match.ID + "/result", `{"winner":0}`}
		return []request{result, result}
	}
	return nil
}
