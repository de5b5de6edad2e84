package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// receive returns the URL of a webhook.
func receive(t *testing.T, serve func(w http.ResponseWriter, r *http.Request, body []byte)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, err := io.ReadAll(r.Body); err == nil {
			serve(w, r, body)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestTheEventsWebhookGetsWhatTheStreamShows(t *testing.T) {
	received := make(chan json.RawMessage, 100)
	address := receive(t, func(w http.ResponseWriter, r *http.Request, body []byte) {
		if err := must(webhooks.NewWebhook(webhookSecret)).Verify(body, r.Header); err != nil {
			t.Errorf("%s: %v", body, err)
		}
		for _, e := range parse[struct{ Events []json.RawMessage }](body).Events {
			received <- e
		}
		w.WriteHeader(http.StatusNoContent)
	})
	s := start(t, func(o *setup) {
		o.engine.Receiver = must(EventsWebhook(address, webhookSecret))
		o.engine.Placer = func(context.Context, domain.Placement) (domain.Server, error) {
			return domain.Server{Connection: []byte(`"<host>"`), Players: map[string]json.RawMessage{"pa": []byte(`"hush"`)}}, nil
		}
	})
	s.create(inQueues("both", `"queues":["pairs","duel"]`))
	s.call("DELETE /v1/tickets/both", "").want(200)
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	s.call("POST /v1/matches/"+match+"/result", `{"winner":0}`).want(200)
	stream := s.stream("/v1/events?after=0")
	for b := (block{}); b.name != "match.finished"; {
		b = stream.next()
		if pushed := <-received; string(pushed) != string(b.data) {
			t.Errorf("the webhook got\n%s\nand the stream\n%s", pushed, b.data)
		}
	}
}

func TestTheEventsWebhooksAnswerSaysWhatToDoNext(t *testing.T) {
	for status, want := range map[int]string{200: "taken", 204: "taken", 413: "smaller", 307: "1m0s", 410: "1m0s", 503: "1m0s"} {
		address := receive(t, func(w http.ResponseWriter, _ *http.Request, _ []byte) {
			w.Header().Set("Retry-After", "60")
			w.WriteHeader(status)
			_, _ = io.WriteString(w, strings.Repeat("x", 2*maxBulkBytes))
		})
		err := must(EventsWebhook(address, webhookSecret)).Deliver(t.Context(), "e", []byte("{}"))
		got := "taken"
		if advice, ok := errors.AsType[*domain.PlacementError](err); ok {
			got = advice.RetryAfter.Round(time.Second).String()
		} else if errors.Is(err, domain.ErrTooLarge) {
			got = "smaller"
		} else if err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%d: got %s, want %s", status, got, want)
		}
	}
}

func TestAReceiverIsKnownByItsHostAndPath(t *testing.T) {
	name := func(address string) string { return must(EventsWebhook(address, webhookSecret)).Name }
	first := name("http://backend.example/hush")
	if name("https://user:password@Backend.example/hush?key=2") != first || strings.Contains(first, "hush") {
		t.Errorf("got %q", first)
	}
	if name("http://backend.example/other") == first || name("http://other.example/hush") == first {
		t.Error("two receivers have one name")
	}
}
