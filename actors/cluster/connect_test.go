//go:build unix && !race

package cluster_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/servertest"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const oldSecret, newSecret = "whsec_dGhlIG9sZCBzZWNyZXQsIDI0IGJ5dGVz", "whsec_dGhlIG5ldyBzZWNyZXQsIDI0IGJ5dGVz"

// A studio is a backend behind a load balancer, with a webhook for events. It fails its test at any refusal or gap.
type studio struct {
	*fleet
	key, secret atomic.Value // those that it uses now

	balancer sync.RWMutex // held for reading by each request
	serving  []*node

	mu      sync.Mutex
	heard   int // the last event
	batches map[string]bool
}

func (s *studio) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // its sender has gone
	}
	if err := must(webhooks.NewWebhook(s.secret.Load().(string))).Verify(body, r.Header); err != nil {
		s.Errorf("a batch of events: %v", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	id := r.Header.Get("Webhook-Id")
	if s.batches[id] {
		return
	}
	s.batches[id] = true
	var batch struct{ Events []struct{ ID int } }
	must(0, json.Unmarshal(body, &batch))
	for _, e := range batch.Events {
		if e.ID != s.heard+1 {
			s.Errorf("event %d follows %d", e.ID, s.heard)
		}
		s.heard = e.ID
	}
}

// call wants a request to succeed at its one try, on any node that is serving.
func (s *studio) call(secret, method, path, body string) (answer struct {
	Tokens map[string]string
	Next   string
}) {
	s.balancer.RLock()
	defer s.balancer.RUnlock()
	n := s.serving[rand.IntN(len(s.serving))]
	request := must(http.NewRequest(method, "http://"+n.api+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+secret)
	response, err := client.Do(request)
	if err != nil {
		s.Errorf("%s %s: %v", method, path, err)
		return answer
	}
	defer response.Body.Close()
	text := must(io.ReadAll(response.Body))
	if response.StatusCode/100 != 2 || json.Unmarshal(text, &answer) != nil {
		s.Errorf("%s %s: %s", method, path, text)
	}
	return answer
}

func (s *studio) queue(id, region string) (token string) {
	return s.call(s.key.Load().(string), "POST", "/v1/tickets", ticket(id, id, region)).Tokens[id]
}

func (s *studio) balance(nodes []*node) {
	s.balancer.Lock()
	defer s.balancer.Unlock()
	s.serving = nodes
}

// roll restarts one node at a time with some variables changed.
func (s *studio) roll(env ...string) {
	for _, n := range s.nodes {
		s.balance(s.others(n))
		n.Stop(syscall.SIGTERM)
		n.env = append(n.env, env...)
		n.start()
		servertest.Await(s, "the node is ready", n.ready)
		s.balance(s.nodes)
	}
}

func (s *studio) awaitEveryEvent() {
	latest := s.call(s.key.Load().(string), "GET", "/v1/events/page", "").Next
	var want int
	must(fmt.Sscan(latest, &want))
	servertest.Await(s, "the webhook has event "+latest, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return s.heard >= want
	})
}

func newStudio(t *testing.T, key string) *studio {
	s := &studio{fleet: newFleet(t), batches: map[string]bool{}}
	s.key.Store(key)
	s.secret.Store(oldSecret)
	webhook := httptest.NewServer(s)
	t.Cleanup(webhook.Close)
	for range 3 {
		n := s.add("MUSTER_API_KEY="+key, "MUSTER_EVENTS_URL="+webhook.URL, "MUSTER_EVENTS_SECRET="+oldSecret)
		servertest.Await(t, "the node is ready", n.ready)
	}
	s.balance(s.nodes)
	return s
}

func TestKeysChangeUnderLoadWithNoRequestRefused(t *testing.T) {
	slow(t)
	t.Parallel()
	s := newStudio(t, "old")
	early := s.queue("early", "ALONE")
	var over atomic.Bool
	var clients sync.WaitGroup
	defer clients.Wait()
	defer over.Store(true)
	for c := range 4 {
		clients.Go(func() {
			for i := 0; !over.Load() && !t.Failed(); i++ {
				id := fmt.Sprint("t", c, "-", i)
				s.call(s.queue(id, fmt.Sprint("R", i%regions)), "GET", "/v1/tickets/"+id, "")
				time.Sleep(4 * requestEvery)
			}
		})
	}

	s.roll("MUSTER_API_KEY=new", "MUSTER_PREVIOUS_API_KEY=old",
		"MUSTER_EVENTS_SECRET="+newSecret, "MUSTER_PREVIOUS_EVENTS_SECRET="+oldSecret)
	s.key.Store("new")
	s.secret.Store(newSecret)
	s.roll("MUSTER_PREVIOUS_API_KEY=", "MUSTER_PREVIOUS_EVENTS_SECRET=")
	s.call(early, "DELETE", "/v1/tickets/early", "")
	s.awaitEveryEvent()
}

func TestAnotherNodeSendsTheEventsOnceTheSenderIsKilled(t *testing.T) {
	slow(t)
	t.Parallel()
	s := newStudio(t, "")
	for i := range 20 {
		s.queue(fmt.Sprint("before", i), "EU")
	}
	senders := slices.DeleteFunc(slices.Clone(s.nodes), func(n *node) bool { return n.metric("muster_events_sender") == 0 })
	if len(senders) != 1 {
		t.Fatalf("%d nodes send", len(senders))
	}
	s.remove(senders[0])
	s.balance(s.nodes)
	for i := range 20 {
		s.nodes[0].insist("POST", "/v1/tickets", ticket(fmt.Sprint("after", i), fmt.Sprint("after", i), "EU"), nil)
	}
	s.awaitEveryEvent()
}
