//go:build unix && !race

package main

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/muster/muster/domain"
)

// A wire is the network between a page and its service.
type wire struct {
	url string
	// down fails every request. lose fails each change, after the service has made it.
	down, lose atomic.Bool
	// held keeps the page's questions waiting while it is locked.
	held sync.RWMutex
}

func (s *server) wire() *wire {
	target, err := url.Parse(s.url)
	s.check(err)
	w, proxy := new(wire), httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(s.Output(), "", 0)
	front := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/" && !strings.Contains(r.URL.Path, ".") {
			w.held.RLock()
			defer w.held.RUnlock()
		}
		switch {
		case w.lose.Load() && r.Method != http.MethodGet:
			proxy.ServeHTTP(httptest.NewRecorder(), r)
			fallthrough
		case w.down.Load():
			answer.WriteHeader(http.StatusBadGateway)
		default:
			proxy.ServeHTTP(answer, r)
		}
	}))
	s.Cleanup(front.Close)
	w.url = front.URL
	return w
}

func (b *tab) unlock(key string) {
	b.t.Helper()
	b.sees("#status", "Signed out")
	b.until(fmt.Sprintf(`(form => form?.checkVisibility() && (form.key.value = %q, form.requestSubmit(), true))(document.querySelector('#unlock'))`, key))
	b.sees("#status", "Live")
}

// middleOf scrolls an element into view, and returns a script for whatever is later at that spot of the screen.
func (b *tab) middleOf(selector string) string {
	b.t.Helper()
	return b.until(fmt.Sprintf(`(e => {
		if (!e?.checkVisibility()) return;
		e.scrollIntoView({block: 'nearest'});
		const box = e.getBoundingClientRect();
		return 'document.elementFromPoint(' + [box.x + box.width / 2, box.y + box.height / 2] + ')';
	})(document.querySelector(%q))`, selector))
}

func (b *tab) click(element string) {
	b.t.Helper()
	b.until(element + `.click() || true`)
}

func TestTheDashboardsActionsAreSafe(t *testing.T) {
	t.Parallel()
	s := newServer(t, "queues: {duel: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, ready_check: 10m, regions: [eu], mmr_window: 50}}").start()
	page, network := openTab(t), s.wire()
	wantTickets := func(n int) []domain.Ticket {
		t.Helper()
		tickets := ask[struct{ Tickets []domain.Ticket }](s, 200, "GET /v1/tickets", "").Tickets
		if len(tickets) != n {
			t.Fatalf("there are %d tickets, want %d", len(tickets), n)
		}
		return tickets
	}
	network.held.Lock()
	page.do(chromedp.Navigate(network.url))
	page.sees("#loading", "Loading")
	page.until(`!document.querySelector('main').checkVisibility()`)
	network.held.Unlock()
	page.unlock(serverKey)

	page.enter("#enqueue [name=latency]", "1001"+kb.Enter)
	page.sees("#enqueue .error", "Ping: 1001")
	network.lose.Store(true)
	page.enter("#enqueue [name=latency]", "30"+kb.Enter)
	page.sees("#enqueue .error", "safe to try again")
	network.lose.Store(false)
	page.until(`(button => (button.click(), button.click(), true))(document.querySelector('#enqueue button'))`)
	page.sees("#lookup .ticket", "Outlook")
	mine := wantTickets(1)[0].ID
	page.until(`!/Windows|Shut out|Main flaw|\btick\b/.test(document.querySelector('#lookup').innerText) && !document.querySelector('#enqueue .error').innerText`)

	network.down.Store(true)
	page.sees("#status", "Disconnected")
	page.enter("#lookup [data-action=cancel]", kb.Enter)
	page.sees("#lookup .error", "does not answer")
	network.down.Store(false)
	page.until(`document.body.dataset.state === 'live' && !document.querySelector('#lookup .error').innerText`)

	cancel := page.middleOf("#lookup [data-action=cancel]")
	s.create("duel", "rival", 1500)
	page.sees("#lookup .state", "Ready check")
	page.until(cancel + ` === document.activeElement`) // it has kept its place and the focus
	page.click(cancel)
	page.sees("#lookup .warning", "cooldown")

	accept := page.middleOf("#lookup [data-action=accept]")
	network.held.Lock()
	page.click(accept)
	page.until(accept + `.textContent === 'Accepted'`)
	network.held.Unlock()
	page.sees("#lookup .facts", "1 other player (1 of 2 accepted)")
	page.until(accept + `.textContent === 'Accepted'`)
	page.click(accept)
	if got := s.ticket(mine); got.State != domain.TicketAccepting || len(got.Accepted) != 1 {
		t.Errorf("got %+v", got)
	}

	page.enter("#search input", "prival"+kb.Enter)
	page.sees("#lookup .player", "prival")
	page.enter("#lookup [data-action=cancel]", kb.Enter)
	page.enter("#lookup [data-action=decline]", kb.Enter)
	page.sees("#lookup .player", "for declining a match")
	page.sees("#lookup .ticket", "A player declined the match") // their panel keeps the ticket that has ended
	page.sees("#lookup .history", "Called off")
	page.until(`document.querySelector('#lookup').contains(document.activeElement)`)
	page.press("#lookup .history a")
	page.sees("#lookup .facts div", "Declinedprival")
	wantTickets(2)
}

func TestTheDashboardShowsAPlacementOutageAndOutlastsARestart(t *testing.T) {
	t.Parallel()
	var status atomic.Int32
	webhook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if status.Load() == http.StatusServiceUnavailable {
			w.Header().Set("Retry-After", "1")
		}
		w.WriteHeader(int(status.Load()))
		_, _ = io.WriteString(w, `{"connection":{"host":"game"}}`)
	}))
	defer webhook.Close()
	s := newServer(t, duelRules).start("--placement-url", webhook.URL, "--placement-timeout", "10m")
	s.awaitLog("MUSTER_PLACEMENT_SECRET is short")
	cell := func(title string) string { return fmt.Sprintf(`#regions .current [data-title=%q]`, title) }

	status.Store(http.StatusServiceUnavailable)
	s.create("duel", "a", 1500)
	s.create("duel", "b", 1500)
	page := openTab(t)
	page.do(chromedp.Navigate(s.url))
	page.unlock(serverKey)
	page.sees("#trouble", "no game server in duel · EU. 2 players are waiting for one")
	page.sees(cell("Waiting for a server"), "2")
	page.sees("#matches .match", "Waiting for a server")
	s.awaitLog(`"level":"ERROR"[^\n]*placement`)

	status.Store(http.StatusGone)
	page.sees("#matches [data-state=aborted]", "No game server could be had")
	page.sees("#regions .current", "called off")
	page.sees(cell("Half waited under"), "–")

	status.Store(http.StatusOK)
	page.sees("#matches .match", "Playing")
	page.until(`!document.querySelector('#trouble').checkVisibility()`)
	page.sees(cell("Half waited under"), "\u00a0")
	wait := fmt.Sprintf(`document.querySelector(%q).innerText`, cell("Half waited under"))
	before := page.until(wait)

	s.check(s.process.Process.Signal(os.Interrupt))
	s.check(s.process.Wait())
	page.sees("#status", "Disconnected")
	s.start("--listen", strings.TrimPrefix(s.url, "http://"))
	page.sees("#status", "Live")
	page.sees(cell("Half waited under"), before)
	page.sees("#matches [data-state=aborted]", "pa")
}
