package gateway

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

const readKey = "key-that-only-reads"

// readAll returns what a caller gets from every route that reads. It walks the description, so that a new route is covered too.
func (s service) readAll(ids ...string) string {
	s.Helper()
	var all strings.Builder
	for path, item := range s.gateway.spec.Paths {
		for _, id := range ids {
			path := strings.NewReplacer("{id}", id, "{queue}", "duel", "{pool}", "duel", "{region}", "eu").Replace(path)
			if strings.HasSuffix(path, "/estimates") {
				path += "?mmr=1500&latency_ms=30"
			}
			if item.Get != nil && item.Get.Responses["200"].Content[eventStream] == nil {
				all.Write(s.call("GET "+path, "").body)
			}
			all.Write(s.call("GET /dashboard/find?id="+id, "").body)
		}
	}
	return all.String()
}

func TestTheReadKeyChangesNothingAndSeesNoSecret(t *testing.T) {
	s := start(t, func(o *setup) {
		o.gateway.ReadKey = readKey
		o.engine.Place = func(context.Context, domain.Match) (json.RawMessage, error) { return []byte(`"hush"`), nil }
	})
	reader := s.as(readKey)
	events := reader.stream("/v1/events")
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	seen := reader.readAll("a", "pa", match) + string(reader.stream("/v1/tickets/a/events").want("ticket.matched").data)
	for b := (block{}); b.name != "ticket.matched"; seen += string(b.data) {
		b = events.next()
	}
	for _, secret := range []string{"hush", get[ticketView](s, "/v1/tickets/a").Tokens["pa"]} {
		if strings.Contains(seen, secret) || !strings.Contains(s.readAll("a"), secret) {
			t.Errorf("%s is shown to the read key, or not to the API key", secret)
		}
	}
	if strings.Contains(seen, string(errUnauthorized)+`","`) || !strings.Contains(seen, match) {
		t.Errorf("the read key does not read: %s", seen)
	}
	for path := range s.gateway.spec.Paths {
		for _, method := range []string{"POST ", "PUT ", "DELETE "} {
			if line := method + strings.NewReplacer("{id}", "a", "{", "", "}", "").Replace(path); s.operation(s.request(line, "")) != nil {
				reader.call(line, "{}").refused(403, errForbidden)
			}
		}
	}
}

func TestOnlyTheAPIKeySeesWhoAvoidsWhom(t *testing.T) {
	s := start(t, func(o *setup) { o.gateway.ReadKey = readKey },
		withRules("queues: {duel: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, ready_check: 1h, avoid: {tag: Blocked}}}"))
	reader := s.as(readKey)
	streams := []stream{reader.stream("/v1/events"), s.stream("/v1/events?secrets=false")}
	client := s.as(s.create(`{"id":"a","region":"eu","avoid":["hush-1"],"tags":{"blocked":["hush-2"]},
		"players":[{"id":"pa","mmr":1500,"latency_ms":30,"avoid":["hush-3"],"tags":{"BLOCKED":["hush-4"],"hero":"h7"}}]}`).Tokens["pa"])
	streams = append(streams, client.stream("/v1/tickets/a/events"))
	seen := reader.readAll("a", "pa") + client.readAll("a")
	s.create(solo("duel", "b", 1500))
	match := s.await("a", domain.TicketAccepting).MatchID
	seen += string(client.call("POST /v1/tickets/a/accept", answerOf("pa", match)).want(200).body) + reader.readAll("a", "pa", match)
	seen += string(client.call("DELETE /v1/tickets/a", "").want(200).body)
	for _, events := range streams {
		for b := (block{}); b.name != "ticket.cancelled"; seen += string(b.data) {
			b = events.next()
		}
	}
	s.call("PUT /v1/rules", "queues: {other: {}}").want(200)
	if seen += client.readAll("a"); strings.Contains(seen, "hush") || !strings.Contains(seen, "h7") {
		t.Errorf("they see %s", seen)
	}
	if full := s.call("GET /v1/tickets/a", "").body; strings.Count(string(full), "hush") != 4 {
		t.Errorf("the API key sees %s", full)
	}
}
