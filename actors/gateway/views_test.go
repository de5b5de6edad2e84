package gateway

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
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

// partyWithEverything has a word of its own in each part that a queue may show, and in its list to avoid.
const partyWithEverything = `{"id":"a","queue":"q","region":"eu","data":"ticket-data","tags":{"mode":"ticket-tag"},
	"requires":{"mode":["ticket-tag","ticket-wish"]},"players":[
	{"id":"a1","mmr":1234,"latency_ms":30,"primary_role":"x","avoid":["hush"]},
	{"id":"a2","role_mmr":{"x":1357},"latency_ms":30,"primary_role":"x","tags":{"hero":"mate-tag"},"data":"mate-data"}]}`

func TestATokenSeesOnlyThePartsThatItsQueueShows(t *testing.T) {
	parts := map[string][]string{
		"mmr":  {`"mmr":1234`, `"x":1357`},
		"tags": {"ticket-tag", "ticket-wish", "mate-tag"},
		"data": {"ticket-data", "mate-data"},
	}
	for _, show := range []string{"", "mmr", "TAGS", "data", "mmr, tags, data"} {
		s := start(t, withRules("queues: {q: {roles: [x, x], show: ["+show+"]}}"))
		client := s.as(s.create(partyWithEverything).Tokens["a1"])
		events := client.stream("/v1/tickets/a/events")
		for _, seen := range []string{
			string(events.want("ticket.searching").data),
			string(client.call("GET /v1/tickets/a", "").want(200).body),
			string(client.call("DELETE /v1/tickets/a", "").want(200).body),
			string(events.want("ticket.cancelled").data),
		} {
			for part, words := range parts {
				shown := strings.Contains(strings.ToLower(show), part)
				for _, word := range words {
					if strings.Contains(seen, word) != shown || strings.Contains(seen, "hush") {
						t.Fatalf("under show: [%s], and looking for %s, a token sees %s", show, word, seen)
					}
				}
			}
		}
	}
	start(t).call("PUT /v1/rules", "queues: {q: {show: [avoid]}}").refused(422, domain.ErrInvalid)
}

func TestATokenIsNotToldTheMMRThatNewRulesRefuse(t *testing.T) {
	s := start(t)
	client := s.as(s.create(solo("duel", "a", 4321)).Tokens["pa"])
	s.call("PUT /v1/rules", "queues: {duel: {team_size: 1, bands: {ranges: {eu: {max_mmr: 3000}}}}}").want(200)
	if told := s.await("a", domain.TicketCancelled).Detail; !strings.Contains(told, "4321") {
		t.Errorf("the API key is told %q", told)
	}
	if told := client.await("a", domain.TicketCancelled).Detail; told == "" || strings.Contains(told, "4321") {
		t.Errorf("the token is told %q", told)
	}
}

func TestAListThatWasPrivateStaysPrivateAndBinding(t *testing.T) {
	const rules = "queues: {duel: {team_size: 1, max_party: 1, tick: 10ms, patience: 1ms, show: [tags], %s}}"
	const blocker = `{"id":"a","region":"eu","players":[{"id":"pa","mmr":1500,"latency_ms":30,
		"tags":{"blocked":["pb","hush"],"hero":"h7"}}]}`
	for _, later := range []string{"avoid: {tag: blocks}", ""} {
		s := start(t, withRules(fmt.Sprintf(rules, "avoid: {tag: blocked}")),
			func(o *setup) { o.gateway.ReadKey = readKey })
		client, reader := s.as(s.create(blocker).Tokens["pa"]), s.as(readKey)
		s.create(solo("duel", "b", 1500))
		s.call("PUT /v1/rules", fmt.Sprintf(rules, later)).want(200)
		s.call("POST /v1/tickets", blocker).want(200)
		s.call("POST /v1/tickets", strings.Replace(blocker, "{", `{"avoid_tags":["hero"],`, 1)).want(422)

		s.create(strings.Replace(solo("duel", "c", 1500), `"region"`, `"avoid":["pb"],"region"`, 1))
		match := s.await("a", domain.TicketMatched).MatchID
		if s.await("c", domain.TicketMatched).MatchID != match {
			t.Errorf("under %q the blocker did not meet the only player whom they allow", later)
		}
		for _, seen := range []string{
			client.readAll("a"),
			reader.readAll("a", "pa", match),
			string(reader.stream("/v1/events?after=0").next().data),
		} {
			if strings.Contains(seen, "hush") || !strings.Contains(seen, "h7") {
				t.Errorf("under %q they see %s", later, seen)
			}
		}
		if full := s.await("a", domain.TicketMatched); len(full.Players[0].Tags["blocked"].Values) != 2 {
			t.Errorf("the API key sees %+v", full)
		}
	}
}

func TestEventsHaveJoinSecretsOnlyWhenAskedFor(t *testing.T) {
	server := studio(t, func(w http.ResponseWriter, _ placementCall) {
		must(io.WriteString(w, `{"connection":"host","players":{"pa":"hush","pb":"hush"}}`))
	})
	s := start(t, placeAt(server.URL), func(o *setup) { o.gateway.ReadKey = readKey })
	s.pair("duel", "a", "b", domain.TicketMatched)
	for _, c := range []struct {
		secret, query string
		connection    string
		joinSecrets   int
	}{
		{testKey, "", `"host"`, 0},
		{testKey, "&secrets=true", `"host"`, 1},
		{testKey, "&secrets=false", "", 0},
		{readKey, "&secrets=true", "", 0},
	} {
		seen := s.as(c.secret).stream("/v1/events?after=0" + c.query).until("ticket.matched")
		if string(seen.Connection) != c.connection || len(seen.PlayerConnections) != c.joinSecrets {
			t.Errorf("%+v: got %s and %s", c, seen.Connection, seen.PlayerConnections)
		}
	}
}
