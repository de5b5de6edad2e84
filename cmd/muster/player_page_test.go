//go:build unix && !race

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/muster/muster/domain"
)

// playerPage is a whole game client: it has a token, follows its ticket, and accepts.
const playerPage = `<!doctype html><title>Player</title><link rel="icon" href="data:,"><script>
const ticket = %q, token = %q, seen = [];
const events = new EventSource(ticket + '/events?token=' + token);
for (const type of ['stream.ended', 'ticket.searching', 'ticket.accepting', 'ticket.matched']) {
  events.addEventListener(type, () => seen.push(type));
}
events.addEventListener('ticket.accepting', e => fetch(ticket + '/accept', {
  method: 'POST',
  headers: {Authorization: 'Bearer ' + token, 'Content-Type': 'application/json'},
  body: JSON.stringify({player: 'pa', match_id: JSON.parse(e.data).data.match_id}),
}));
</script>`

func TestAPageOnAnotherOriginPlaysThroughFaults(t *testing.T) {
	t.Parallel()
	page := httptest.NewUnstartedServer(nil)
	origin := "http://" + page.Listener.Addr().String()
	s := newServer(t, "queues:\n  duel: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, ready_check: 10m}\n").start("--allow-origin", origin, "--max-streams", "1")
	token := ask[struct{ Tokens map[string]string }](s, 201, "POST /v1/tickets", soloTicket("duel", "a", 1500)).Tokens["pa"]
	text := fmt.Sprintf(playerPage, s.url+"/v1/tickets/a", token)
	page.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
	page.Start()
	defer page.Close()

	hog, err := s.open("GET /v1/events", "")
	s.check(err)
	defer hog.Body.Close()
	b := openTab(t)
	b.do(chromedp.Navigate(origin))
	b.until(`seen.includes('stream.ended')`) // where another client gets 503
	s.kill()
	s.start("--allow-origin", origin, "--listen", strings.TrimPrefix(s.url, "http://"))
	b.until(`seen.includes('ticket.searching')`)

	s.create("duel", "b", 1500)
	match := s.await("b", domain.TicketAccepting).MatchID
	ask[domain.Ticket](s, 200, "POST /v1/tickets/b/accept", fmt.Sprintf(`{"player":"pb","match_id":%q}`, match))
	if times := b.until(`events.readyState == EventSource.CLOSED && seen.filter(type => type == 'ticket.matched').length`); times != "1" {
		t.Errorf("the page heard of its match %s times", times)
	}
	ask[struct{}](s, 200, "POST /v1/matches/"+match+"/result", `{"winner":0}`)
}
