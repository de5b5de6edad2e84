package gateway

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

const signingKey = "thirty-two bytes of signing key!"

var webhookSecret = "whsec_" + base64.StdEncoding.EncodeToString([]byte(signingKey))

// A placementCall is what a webhook is sent, and under which id.
type placementCall struct {
	roster
	id string
}

func placeAt(address string) func(*setup) {
	return func(o *setup) { o.engine.Placer = must(WebhookPlacer(address, webhookSecret)) }
}

// studio is a webhook that checks each signature by the specification's formula, and then lets answer reply.
func studio(t *testing.T, answer func(http.ResponseWriter, placementCall)) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the engine gave up
		}
		mac, m := hmac.New(sha256.New, []byte(signingKey)), placementCall{parse[roster](body), r.Header.Get("Webhook-Id")}
		must(fmt.Fprintf(mac, "%s.%s.%s", m.id, r.Header.Get("Webhook-Timestamp"), body))
		if m.Joining == nil && m.id != m.ID || r.Header.Get("Webhook-Signature") != "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
			t.Errorf("%s is not signed by %v", body, r.Header)
		}
		answer(w, m)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestPlacementIsRetriedUnderOneID(t *testing.T) {
	asked, release := make(chan string, 10), make(chan struct{})
	var tries atomic.Int32
	server := studio(t, func(w http.ResponseWriter, m placementCall) {
		if asked <- m.ID; tries.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		<-release
		must(io.WriteString(w, "{\"connection\": {\n\"port\": 7777}}"))
	})
	s := start(t, func(o *setup) { o.engine.Placer = must(WebhookPlacer(server.URL, webhookSecret)) })
	match := s.pair("duel", "a", "b", domain.TicketPlacing)
	if first, second := <-asked, <-asked; first != match || second != match {
		t.Errorf("asked for %s and %s, want %s", first, second, match)
	}
	s.call("DELETE /v1/tickets/a", "").refused(409, domain.ErrAlreadyMatched)
	events := s.stream("/v1/tickets/a/events")
	close(release)
	placed := parse[struct{ Data ticketView }](events.want("ticket.placing", "ticket.matched").data).Data
	if m := get[domain.Match](s, "/v1/matches/"+match); string(m.Connection) != `{"port":7777}` || string(placed.Connection) != string(m.Connection) {
		t.Errorf("the match has %s, and the ticket %s", m.Connection, placed.Connection)
	}
}

func TestANullConnectionFromAnyPlacerIsAFailedTry(t *testing.T) {
	var tries atomic.Int32
	s := start(t, func(o *setup) {
		o.engine.Place = func(context.Context, domain.Match) (json.RawMessage, error) {
			if tries.Add(1) == 1 {
				return []byte("null"), nil
			}
			return []byte(`"host"`), nil
		}
	})
	m := get[domain.Match](s, "/v1/matches/"+s.pair("duel", "a", "b", domain.TicketMatched))
	if string(m.Connection) != `"host"` {
		t.Errorf("the match is ready at %s", m.Connection)
	}
}

func TestFailedPlacementKeepsWaitsAndSecrets(t *testing.T) {
	server := studio(t, func(http.ResponseWriter, placementCall) { panic(http.ErrAbortHandler) })
	address := strings.Replace(server.URL, "://", "://studio:hush@", 1) + "/hush?key=hush"
	s := start(t, func(o *setup) {
		o.engine.Placer, o.engine.PlacementTimeout = must(WebhookPlacer(address, webhookSecret)), 200*time.Millisecond
	})
	queued := s.create(solo("duel", "a", 1500))
	events := s.stream("/v1/tickets/a/events")
	s.create(solo("duel", "b", 1500))
	match := parse[struct{ Data ticketView }](events.want("ticket.searching", "ticket.placing").data).Data.MatchID
	if back := parse[struct{ Data ticketView }](events.want("ticket.searching").data).Data; !back.QueuedAt.Equal(queued.QueuedAt) {
		t.Errorf("%+v came back as %+v", queued, back)
	}
	if m := get[domain.Match](s, "/v1/matches/"+match); m.State != domain.MatchAborted || m.Reason != domain.ReasonPlacementFailed {
		t.Errorf("got %+v", m)
	}
	s.eventually("the failure is logged", func() bool { return strings.Contains(s.log.String(), "placement failed") })
	if log := s.log.String(); strings.Contains(log, "hush") || strings.Contains(log, webhookSecret[6:]) {
		t.Errorf("a secret is in the log: %s", log)
	}
}

func TestAWebhooksAnswerIsReadAsStandardWebhooksHasIt(t *testing.T) {
	connection := func(bytes int) string { return `{"connection":"` + strings.Repeat("x", bytes-17) + `"}` }
	for _, c := range []struct {
		status           int
		body, retryAfter string
		want             string // placed, final, or the pause before the next try
	}{
		{200, connection(1 << 20), "", "placed"}, {201, `{"connection":1,"more":2}`, "", "placed"}, {202, `{"connection":1,"players":{"a":[]}}`, "", "placed"},
		{200, connection(1<<20) + " ", "", "0s"}, {307, `{"connection":1}`, "", "0s"}, {204, ``, "", "0s"}, {200, `<html>`, "", "0s"},
		{200, "{\"connection\":\"\xff\"}", "", "0s"}, {200, `{"connection":1,"players":[1]}`, "", "0s"},
		{200, `{"connection":null}`, "", "0s"}, {200, `{"connection": null, "players": {"a": 1}}`, "60", "1m0s"},
		{202, `{}`, "60", "1m0s"}, {429, strings.Repeat("x", 2<<20), "120", "2m0s"}, {503, ``, "-1", "0s"},
		{503, ``, time.Now().Add(time.Hour).UTC().Format(http.TimeFormat), "1h0m0s"}, {410, ``, "", "final"},
	} {
		server := studio(t, func(w http.ResponseWriter, _ placementCall) {
			w.Header().Set("Location", "/elsewhere")
			w.Header().Set("Retry-After", c.retryAfter)
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
		})
		_, err := must(WebhookPlacer(server.URL, webhookSecret))(t.Context(), domain.Placement{ID: "m", Match: domain.Match{ID: "m"}})
		got, failure := "placed", new(domain.PlacementError)
		if errors.As(err, &failure) && failure.Final {
			got = "final"
		} else if err != nil {
			got = failure.RetryAfter.Round(time.Minute).String()
		}
		if got != c.want {
			t.Errorf("%d %.40q: got %s (%v), want %s", c.status, c.body, got, err, c.want)
		}
	}
}

func TestAnErrorQuotesLittleOfAnAnswer(t *testing.T) {
	server := studio(t, func(w http.ResponseWriter, _ placementCall) {
		connection, _, err := http.NewResponseController(w).Hijack()
		defer must(connection, err).Close()
		_, _ = io.WriteString(connection, strings.Repeat("x", 50_000)+"\r\n\r\n")
	})
	if _, err := must(WebhookPlacer(server.URL, webhookSecret))(t.Context(), domain.Placement{ID: "m", Match: domain.Match{ID: "m"}}); err == nil || len(err.Error()) > 2*maxQuoted {
		t.Errorf("got %.500v", err)
	}
}

func TestAWebhookNeedsAURLAndASecret(t *testing.T) {
	const address = "http://127.0.0.1/hush"
	for _, c := range [][2]string{{"hush", webhookSecret}, {"ftp://127.0.0.1/hush", webhookSecret}, {address, ""}, {address, "whsec_"}, {address, "hush!"}} {
		if _, err := WebhookPlacer(c[0], c[1]); !errors.Is(err, domain.ErrInvalid) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%q: got %v", c, err)
		}
	}
}
