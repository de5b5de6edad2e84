package gateway

import (
	"fmt"
	"io"
	"reflect"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

// waiting starts a request, and returns once the gateway holds it back. The function gives its answer.
func (s service) waiting(path string) func() reply {
	s.Helper()
	held, request, answer := s.gateway.streams.Load(), s.request("GET "+path, ""), make(chan reply, 1)
	go func() {
		response, err := client.Do(request)
		must(0, err)
		defer response.Body.Close()
		answer <- reply{s.TB, path, response.StatusCode, response.Header, must(io.ReadAll(response.Body))}
	}()
	s.eventually(path+" waits", func() bool { return s.gateway.streams.Load() > held })
	return func() reply {
		r := <-answer
		s.conform(request, r)
		return r
	}
}

func TestALongPollAnswersOnceItsTicketIsInAnotherState(t *testing.T) {
	s := start(t)
	player := s.as(s.create(solo("checked", "a", 1500)).Tokens["pa"])
	answer := player.waiting("/v1/tickets/a?wait=25s&while=searching")
	s.create(solo("checked", "b", 1500))
	asked := parse[ticketView](answer().want(200).body)
	if asked.State != domain.TicketAccepting || asked.Tokens != nil {
		t.Fatalf("got %+v", asked)
	}
	if late := get[ticketView](player, "/v1/tickets/a?wait=25&while=searching"); late.State != domain.TicketAccepting {
		t.Errorf("a poll that comes late gets %+v", late)
	}

	answer = player.waiting("/v1/tickets/a?wait=25s&while=accepting")
	s.call("POST /v1/tickets/a/accept", answerOf("pa", asked.MatchID)).want(200) // a change within the state
	s.call("POST /v1/tickets/b/accept", answerOf("pb", asked.MatchID)).want(200)
	if got := parse[ticketView](answer().want(200).body); got.State != domain.TicketMatched {
		t.Errorf("got %+v", got)
	}
}

func TestAWaitOutlastsTheDeadlineAndEndsWithThePresentState(t *testing.T) {
	s := start(t, func(o *setup) { o.deadline = time.Second })
	s.create(solo("duel", "a", 1500))
	s.create(solo("duel", "b", 3000))
	s.call("DELETE /v1/tickets/b", "").want(200)
	searching := s.waiting("/v1/tickets/a?wait=1200ms")
	ended := s.waiting("/v1/tickets/b?wait=1200ms&while=cancelled")
	page := s.waiting("/v1/events/page?wait=1200ms")
	got := fmt.Sprint(
		parse[ticketView](searching().want(200).body).State, " ", parse[ticketView](ended().want(200).body).State, " ",
		parse[eventPage](page().want(200).body))
	if got != "searching cancelled {[] 3}" {
		t.Errorf("got %s", got)
	}
}

func TestWaitsCountAsStreamsAndAShutdownAnswersThem(t *testing.T) {
	s := start(t, func(o *setup) { o.gateway.MaxStreams = 2 })
	s.create(solo("duel", "a", 1500))
	ticket, page := s.waiting("/v1/tickets/a?wait=25s"), s.waiting("/v1/events/page?wait=25s")
	for _, path := range []string{"/v1/tickets/a?wait=1s", "/v1/events/page?wait=1s", "/v1/events"} {
		s.call("GET "+path, "").refused(503, domain.ErrOverloaded)
	}
	s.call("GET /v1/events/page?wait=1s&after=0", "").want(200) // it need not wait
	s.shutDown()
	ticket().want(200)
	page().want(200)
}

func TestAPlayerWhoIsTakenOffATicketStopsWaiting(t *testing.T) {
	s := start(t)
	answer := s.as(s.create(duo("a")).Tokens["a2"]).waiting("/v1/tickets/a?wait=25s")
	s.call("PUT /v1/tickets/a/players", `{"players":[{"id":"a1","latency_ms":1}]}`).want(200)
	answer().refused(401, errUnauthorized)
}

func TestPagesOfEventsAreTheStream(t *testing.T) {
	s := start(t)
	answer := s.waiting("/v1/events/page?wait=25s")
	s.pair("duel", "a", "b", domain.TicketMatched)
	if first := parse[eventPage](answer().want(200).body); len(first.Events) == 0 || first.Events[0].ID != 1 {
		t.Errorf("the wait ended with %+v", first)
	}
	stream, after, pages := s.stream("/v1/events?after=0"), "0", 0
	for ; ; pages++ {
		page := get[eventPage](s, "/v1/events/page?limit=2&after="+after)
		if len(page.Events) == 0 {
			break
		}
		for _, paged := range page.Events {
			if streamed := parse[event](stream.next().data); !reflect.DeepEqual(paged, streamed) {
				t.Errorf("the page has %+v, and the stream %+v", paged, streamed)
			}
		}
		after = page.Next
	}
	if after != "5" || pages != 3 {
		t.Errorf("%d pages ended at %s", pages, after)
	}
	s.call("GET /v1/events/page?after=99", "").refused(410, domain.ErrCursorExpired)
}

func TestAWrongWaitIsRefusedByName(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "a", 1500))
	for path, field := range map[string]string{
		"tickets/a?wait=26s": "wait", "tickets/a?wait=-1s": "wait", "tickets/a?wait=1s&while=lost": "while",
		"events/page?wait=soon": "wait", "events/page?limit=1001": "limit", "events/page?after=x": "after",
	} {
		if p := s.call("GET /v1/"+path, "").refused(422, domain.ErrInvalid); p.Field != field {
			t.Errorf("%s: got %+v", path, p)
		}
	}
	s.call("GET /v1/tickets/nobody?wait=25s", "").refused(404, domain.ErrNotFound)
}
