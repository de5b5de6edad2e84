package gateway

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestQueuesCountTicketsAndPlayers(t *testing.T) {
	s := start(t)
	s.call("GET /v1/queues/ranked/regions/eu", "").refused(404, domain.ErrNotFound)
	for _, route := range []string{"", "/estimates?mmr=1&latency_ms=1", "/watch?mmr=1&latency_ms=1"} {
		s.call("GET /v1/queues/rankd/regions/eu"+route, "").refused(404, domain.ErrNotFound)
		s.call("GET /v1/queues/ranked/regions/%00"+route, "").refused(404, domain.ErrNotFound)
	}
	player := func(id string) string { return `{"id":"` + id + `","latency_ms":30,"primary_role":"mid"}` }
	for _, players := range []string{player("a"), player("b") + "," + player("c")} {
		s.create(`{"queue":"ranked","region":"eu","players":[` + players + `]}`)
	}
	queues := get[queueList](s, "/v1/queues").Queues
	ranked := queues[slices.IndexFunc(queues, func(q domain.QueueStats) bool { return q.Name == "ranked" })]
	if view := get[domain.RegionView](s, "/v1/queues/Ranked/regions/eu"); ranked.Tickets != 2 || ranked.Players != 3 || ranked.Regions[0].Name != "EU" || view.Players != 3 {
		t.Errorf("got %+v and %+v", ranked, view)
	}
}

func TestExplainingAWait(t *testing.T) {
	s := start(t)
	s.create(solo("duel", "a", 1000))
	s.create(solo("duel", "b", 2000))
	if why := get[domain.Explanation](s, "/v1/tickets/a/explain"); why.ShutOutByMMR != 1 || why.MMRWindow != 50 || why.Summary == "" {
		t.Errorf("got %+v", why)
	}
	s.call("DELETE /v1/tickets/a", "").want(200)
	s.call("GET /v1/tickets/a/explain", "").refused(409, domain.ErrWrongState)
}

func TestEstimatesComeWithExperience(t *testing.T) {
	s := start(t)
	const query = "/regions/eu/estimates?mmr=1500&latency_ms=30"
	if none := get[estimateList](s, "/v1/queues/ranked"+query).Estimates; len(none) != 6 || none[0].Role != "top" || none[0].Estimate != nil {
		t.Errorf("got %+v", none)
	}
	for i := range 20 {
		s.pair("duel", fmt.Sprint("a", i), fmt.Sprint("b", i), domain.TicketMatched)
	}
	s.create(solo("duel", "last", 1500))
	for _, e := range []*domain.Estimate{get[estimateList](s, "/v1/queues/duel"+query).Estimates[0].Estimate, get[ticketView](s, "/v1/tickets/last").Estimate} {
		if e == nil || e.P50S > e.P90S {
			t.Errorf("got %+v", e)
		}
	}
	for query, field := range map[string]string{"latency_ms=1": "mmr", "mmr=NaN&latency_ms=1": "mmr", "mmr=1&latency_ms=Inf": "latency_ms", "mmr=1&latency_ms=1&party_size=2": "party_size"} {
		if p := s.call("GET /v1/queues/duel/regions/eu/estimates?"+query, "").refused(422, domain.ErrInvalid); p.Field != field {
			t.Errorf("%s: got %+v", query, p)
		}
	}
}

func TestMetricsSurviveAnyRegionName(t *testing.T) {
	s := start(t)
	regions := []string{`a\"b`, `a\\b`, `{x=\"y\"},`, `한국`, `50%d`, `a b`}
	for i, region := range regions {
		s.create(strings.Replace(solo("duel", fmt.Sprint(i), 1500), `"eu"`, `"`+region+`"`, 1))
	}
	s.pair("duel", "a", "b", domain.TicketMatched)
	s.call("GET /nowhere", "").want(404)
	text := string(s.call("GET /metrics", "").want(200).body)
	sample := regexp.MustCompile(`^(#.*|\w+(\{(\w+="[^"\\]*"(, ?)?)+\})? \S+)\n$`)
	for line := range strings.Lines(text) {
		if !sample.MatchString(line) {
			t.Errorf("Prometheus would refuse %q", line)
		}
	}
	if n := strings.Count(text, "\nmuster_waiting_tickets{"); n != len(regions)+1 {
		t.Errorf("%d regions have a gauge, want %d", n, len(regions)+1)
	}
	for _, want := range []string{`muster_tickets_created_total{queue="duel",region="%ED%95%9C%EA%B5%AD"} 1`, `muster_http_refusals_total{code="not_found"} 1`} {
		if !strings.Contains(text, want) {
			t.Errorf("%s is not in:\n%s", want, text)
		}
	}
}

func TestAStoppedEngineIsAliveButNotReady(t *testing.T) {
	s := start(t)
	s.as("").call("GET /readyz", "").want(200)
	must(0, s.gateway.engine.Close())
	s.as("").call("GET /healthz", "").want(200)
	s.as("").call("GET /readyz", "").refused(503, domain.ErrUnavailable)
	s.call("POST /v1/tickets", solo("duel", "a", 1500)).refused(503, domain.ErrUnavailable)
}
