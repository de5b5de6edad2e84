//go:build unix && !race

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

func TestABatchOfEventsThatAKillCutShortComesAgainUnchanged(t *testing.T) {
	t.Parallel()
	type call struct{ id, body string }
	calls := make(chan call, 10)
	var answers atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		answering := answers.Load()
		body, _ := io.ReadAll(r.Body) // one that is cut short fails the comparison
		calls <- call{r.Header.Get("Webhook-Id"), string(body)}
		if !answering {
			<-r.Context().Done()
		}
	}))
	t.Cleanup(receiver.Close)
	s := newServer(t, duelRules)
	s.env = []string{eventsSecret, "MUSTER_EVENTS_URL=" + receiver.URL}
	s.start().create("duel", "a", 1000)
	unanswered := <-calls
	s.create("duel", "b", 2000)
	s.create("duel", "c", 3000)
	s.kill()

	answers.Store(true)
	s.start()
	if again := <-calls; again != unanswered {
		t.Errorf("%v came again as %v", unanswered, again)
	}
	var rest struct{ Events []struct{ ID int } }
	s.check(json.Unmarshal([]byte((<-calls).body), &rest))
	if got := fmt.Sprint(rest.Events); got != "[{2} {3}]" {
		t.Errorf("the next batch has %s", got)
	}
}

func TestTheDashboardSaysWhileEventsAreBehind(t *testing.T) {
	t.Parallel()
	var works atomic.Bool
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if !works.Load() {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(receiver.Close)
	page, s := openTab(t), newServer(t, duelRules)
	s.env = []string{eventsSecret}
	s.start("--events-url", receiver.URL+"/hush")
	page.do(chromedp.Navigate(s.url))
	page.enter("#unlock input", serverKey+kb.Enter)
	s.create("duel", "a", 1000)
	page.sees("#delivery", "It is not taking them")
	works.Store(true)
	s.awaitLog(`"ERROR","msg":"the receiver of events is failing[^}]+502`)
	page.until(`!document.querySelector('#delivery').checkVisibility()`)
	if strings.Contains(s.log(), "hush") {
		t.Errorf("the webhook's path is in the log: %s", s.log())
	}
}

func TestTheExampleGameIsPlayedToItsEnd(t *testing.T) {
	t.Parallel()
	source, err := os.ReadFile("../examplegame/main.go")
	if lines := bytes.Count(source, []byte("\n")); err != nil || lines >= 300 {
		t.Errorf("the example has %d lines: %v", lines, err)
	}
	rules, err := os.ReadFile("../examplegame/rules.yaml")
	s := newServer(t, string(rules))
	s.check(err)
	spare, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	backend := spare.Addr().String()
	s.env = []string{eventsSecret}
	s.start("--placement-url", "http://"+backend+"/place", "--events-url", "http://"+backend+"/events")
	s.check(exec.Command("go", "build", "-buildvcs=false", "-o", s.dir, "../examplegame").Run())

	game := exec.CommandContext(t.Context(), s.dir+"/examplegame", "-muster", s.url, "-listen", backend)
	game.Env = s.command().Env
	s.check(spare.Close())
	out, err := game.CombinedOutput()
	var counts []int
	for _, step := range []string{"queued", "accepts", "joins the game", "won", "went from 1500", "everyone has played"} {
		counts = append(counts, bytes.Count(out, []byte(step)))
	}
	if err != nil || !slices.Equal(counts, []int{4, 4, 4, 2, 4, 1}) {
		t.Errorf("%v:\n%s", err, out)
	}
}
