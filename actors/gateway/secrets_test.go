package gateway

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

// Who may use a route besides the API key, which may use all. The tokens are those of the ticket or match in its path.
const (
	nobodyElse = ""
	readKeys   = "read"
	players    = "player"
	servers    = "server"
	everyone   = "read player server stranger"
)

// admitted has a row for every route.
var admitted = map[string]string{
	"POST /v1/tickets":              nobodyElse,
	"GET /v1/tickets":               readKeys,
	"GET /v1/tickets/{id}":          readKeys + players,
	"DELETE /v1/tickets/{id}":       players,
	"GET /v1/tickets/{id}/events":   readKeys + players,
	"GET /v1/tickets/{id}/explain":  readKeys + players,
	"POST /v1/tickets/{id}/accept":  players,
	"POST /v1/tickets/{id}/decline": players,
	"PUT /v1/tickets/{id}/players":  nobodyElse,

	"POST /v1/matches":                 nobodyElse,
	"GET /v1/matches":                  readKeys,
	"GET /v1/matches/{id}":             readKeys + servers,
	"PUT /v1/matches/{id}/backfill":    servers,
	"DELETE /v1/matches/{id}/backfill": servers,
	"POST /v1/matches/{id}/abort":      servers,
	"POST /v1/matches/{id}/result":     servers,
	"PUT /v1/matches/{id}/result":      nobodyElse,

	"GET /v1/players/{id}":                   readKeys,
	"DELETE /v1/players/{id}":                nobodyElse,
	"PUT /v1/players/{id}/ratings/{pool}":    nobodyElse,
	"DELETE /v1/players/{id}/ratings/{pool}": nobodyElse,
	"PUT /v1/players/{id}/cooldown":          nobodyElse,
	"DELETE /v1/players/{id}/cooldown":       nobodyElse,

	"GET /v1/pools":                 readKeys,
	"DELETE /v1/pools/{pool}":       nobodyElse,
	"GET /v1/pools/{pool}":          readKeys,
	"POST /v1/pools/{pool}/inherit": nobodyElse,
	"GET /v1/pools/{pool}/ratings":  readKeys,
	"POST /v1/pools/{pool}/ratings": nobodyElse,

	"GET /v1/rules":          readKeys,
	"PUT /v1/rules":          nobodyElse,
	"GET /v1/rules/versions": readKeys,
	"GET /v1/report":         readKeys,

	"GET /v1/queues":                                    readKeys,
	"POST /v1/queues/{queue}/balance":                   nobodyElse,
	"GET /v1/queues/{queue}/regions/{region}":           readKeys,
	"GET /v1/queues/{queue}/regions/{region}/estimates": readKeys,
	"GET /v1/queues/{queue}/regions/{region}/watch":     readKeys,

	"GET /v1/events":      readKeys,
	"GET /v1/events/page": readKeys,

	"GET /metrics":           readKeys,
	"GET /dashboard/find":    readKeys,
	"GET /dashboard/changes": readKeys,
	"GET /dashboard/ratings": readKeys,
	"GET /dashboard/game":    readKeys,
	"GET /{$}":               everyone,
	"GET /dashboard/{file}":  everyone,
	"GET /dashboard/access":  everyone,
	"GET /healthz":           everyone,
	"GET /readyz":            everyone,
	"GET /openapi.json":      everyone,
}

func withEveryKey(o *setup) {
	o.gateway.ReadKey, o.gateway.PreviousAPIKey, o.gateway.PreviousReadKey = readKey, "old key", "old read key"
}

func TestEveryRouteAdmitsJustItsSecrets(t *testing.T) {
	s := start(t, withEveryKey)
	own, other := s.pair("duel", "a", "b", domain.TicketMatched), s.pair("duel", "c", "d", domain.TicketMatched)
	secrets := []struct{ name, kind, secret string }{
		{"the API key", "key", testKey},
		{"the previous API key", "key", "old key"},
		{"the read key", readKeys, readKey},
		{"the previous read key", readKeys, "old read key"},
		{"its player's token", players, get[ticketView](s, "/v1/tickets/a").Tokens["pa"]},
		{"its server's token", servers, get[matchView](s, "/v1/matches/"+own).ServerToken},
		{"another ticket's token", "stranger", get[ticketView](s, "/v1/tickets/b").Tokens["pb"]},
		{"another match's token", "stranger", get[matchView](s, "/v1/matches/"+other).ServerToken},
		{"part of the key", "stranger", testKey[1:]},
		{"more than the key", "stranger", testKey + "x"},
		{"nothing", "stranger", ""},
	}
	for pattern := range admitted {
		if _, ok := s.gateway.access[pattern]; !ok {
			t.Errorf("the table has %s, which is no route", pattern)
		}
	}
	for pattern := range s.gateway.access {
		who, ok := admitted[pattern]
		if !ok {
			t.Errorf("add a row for %s to the table, to say who may use it", pattern)
			continue
		}
		line := strings.NewReplacer("matches/{id}", "matches/"+own, "{id}", "a", "{$}", "", "{", "", "}", "").Replace(pattern)
		for _, c := range secrets {
			want := "refused with 401"
			switch {
			case c.kind == "key" || strings.Contains(who, c.kind):
				want = "admitted"
			case c.kind == readKeys:
				want = "refused with 403"
			}
			if got := s.as(c.secret).knock(line); got != want {
				t.Errorf("%s with %s is %s, and should be %s", pattern, c.name, got, want)
			}
		}
		if who != everyone && s.as("").knock(line+"?token="+testKey) == "admitted" { // a URL ends up in logs
			t.Errorf("%s takes the key in its query", pattern)
		}
	}
	s.as(secrets[4].secret).call("GET /v1/tickets/nobody", "").refused(401, errUnauthorized)
	s.as(secrets[5].secret).call("GET /v1/matches/nothing", "").refused(401, errUnauthorized)
	s.as("").call("GET /v1/queues", "", "Authorization", "bearer "+testKey).want(200)
	s.as("").call("GET /v1/queues", "", "Authorization", "Basic "+testKey).want(401)
}

// knock sends a body that no route takes, and says whether the request got past the check of its secret.
func (s service) knock(line string) string {
	response, err := client.Do(s.request(line, "["))
	must(0, err)
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusUnauthorized && response.Header.Get("WWW-Authenticate") == "Bearer":
		return "refused with 401"
	case slices.Contains([]int{401, 403, 429}, response.StatusCode):
		return "refused with " + response.Status[:3]
	}
	return "admitted"
}

func TestAGameServerRunsItsMatchWithTheTokenThatItWasSent(t *testing.T) {
	sent := make(chan string, 2)
	hook := studio(t, func(w http.ResponseWriter, m placementCall) {
		sent <- m.ServerToken
		must(w.Write([]byte(`{"connection":"host"}`)))
	})
	s := start(t, withEveryKey, placeAt(hook.URL))
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	path, token := "/v1/matches/"+match, <-sent
	server := s.as(token)
	if m := get[matchView](server, path); string(m.Connection) != `"host"` || m.Teams[0].Players[0].MMR != 1500 {
		t.Errorf("the server reads %+v", m)
	}
	server.call("PUT "+path+"/backfill", `{"left":["pb"]}`).want(200)
	s.create(solo("duel", "c", 1500))
	s.await("c", domain.TicketMatched)
	if withJoiners := <-sent; withJoiners != token {
		t.Errorf("the match came with %q, and its joiners with %q", token, withJoiners)
	}
	server.call("POST "+path+"/result", `{"winner":0}`).want(200)
	server.call("POST "+path+"/result", `{"winner":0}`).want(200)
	server.call("POST "+path+"/result", `{"winner":1}`).refused(409, domain.ErrResultConflict)
	server.call("POST "+path+"/abort", "").refused(409, domain.ErrWrongState)

	if listed := get[matchPage](s, "/v1/matches").Matches[0]; listed.ServerToken != token {
		t.Errorf("the API key sees %q, and the server was sent %q", listed.ServerToken, token)
	}
	player := s.as(get[ticketView](s, "/v1/tickets/a").Tokens["pa"])
	events := s.call("GET /v1/events/page?after=0&secrets=true", "").want(200).body
	if seen := s.as(readKey).readAll(match, "a", "pa") + player.readAll("a") + string(events); strings.Contains(seen, token) {
		t.Errorf("the server's token is in %s", seen)
	}
}

func TestAgonesHandsTheServerItsTokenHoweverLargeTheRoster(t *testing.T) {
	for _, name := range []string{"ari", strings.Repeat("x", maxRosterBytes)} {
		m := domain.Match{Teams: []domain.Team{{Players: []domain.Seat{{Name: name}}}}}
		text := must(annotation(domain.Placement{Match: m, ServerToken: "token"}))
		if len(text) > maxRosterBytes || parse[roster]([]byte(text)).ServerToken != "token" {
			t.Errorf("got %.200s", text)
		}
	}
}

func TestKeysThatWouldGiveTooMuchAreRefused(t *testing.T) {
	for _, o := range []Options{
		{PreviousAPIKey: "old"},
		{APIKey: "a", PreviousReadKey: "old"},
		{APIKey: "a", ReadKey: "r", PreviousReadKey: "a"},
		{APIKey: "a", PreviousAPIKey: "r", ReadKey: "r"},
		{APIKey: "a", PreviousAPIKey: "old", ReadKey: "r", PreviousReadKey: "old"},
	} {
		if err := o.checkKeys(); !errors.Is(err, domain.ErrInvalid) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
}

func TestWhileASecretChangesEitherVerifiesACall(t *testing.T) {
	const previous = "whsec_b2xkIHNlY3JldA=="
	verified := make(chan bool, 3)
	address := receive(t, func(w http.ResponseWriter, r *http.Request, body []byte) {
		for _, secret := range []string{webhookSecret, previous, "whsec_YW5vdGhlcg=="} {
			verified <- must(webhooks.NewWebhook(secret)).Verify(body, r.Header) == nil
		}
		must(0, json.NewEncoder(w).Encode(map[string]int{"connection": 1}))
	})
	for name, call := range map[string]func(context.Context){
		"placement": func(ctx context.Context) {
			must(must(WebhookPlacer(address, webhookSecret+" "+previous))(ctx, domain.Placement{ID: "m"}))
		},
		"events": func(ctx context.Context) {
			must(0, must(EventsWebhook(address, webhookSecret+" "+previous)).Deliver(ctx, "e", []byte("{}")))
		},
	} {
		call(t.Context())
		if got := []bool{<-verified, <-verified, <-verified}; !slices.Equal(got, []bool{true, true, false}) {
			t.Errorf("%s: the present secret, the previous and another verify: %v", name, got)
		}
	}
}

func TestATokensExplanationTellsNothingOfOthers(t *testing.T) {
	s := start(t, withRules(`queues:
  duel: {team_size: 1, max_party: 1, tick: 10ms, constraints: [{same: suspect}]}
  open: {team_size: 1, max_party: 1, tick: 10ms, constraints: [{same: suspect}], show: [tags]}
  brief: {team_size: 1, max_party: 1, tick: 10ms, timeout: 1s, patience: 100ms}`))
	queue := func(queue, region, id, more string) service {
		body := `{"id":"?","queue":"` + queue + `","region":"` + region + `","players":[{"id":"?","latency_ms":30,` + more + `}]}`
		return s.as(s.create(strings.ReplaceAll(body, "?", id)).Tokens[id])
	}
	const clean, suspect = `"tags":{"suspect":"no"}`, `"tags":{"suspect":"yes"}`
	for _, c := range []struct {
		queue, id, other string
		reason           domain.Reason
		hidden           string
	}{
		{"duel", "far", clean + `,"mmr":4000`, domain.ReasonTooFewPlayers, ""},
		{"duel", "avoided", clean + `,"avoid":["avoided"]`, domain.ReasonTooFewPlayers, "avoid"},
		{"duel", "hidden", suspect, domain.ReasonTooFewPlayers, "suspect"},
		{"open", "shown", suspect, domain.ReasonBlockedByRule, ""},
	} {
		player, path := queue(c.queue, c.id, c.id, clean), "/v1/tickets/"+c.id+"/explain"
		queue(c.queue, c.id, "other-"+c.id, c.other)
		whole, seen := get[domain.Explanation](s, path), get[map[string]string](player, path)
		kept := seen["summary"] == whole.Summary
		leaked := c.hidden != "" && strings.Contains(seen["summary"], c.hidden)
		if len(seen) != 2 || seen["reason"] != string(c.reason) || leaked || kept != (c.hidden == "") {
			t.Errorf("%s: the key sees %+v, and the token %v", c.id, whole, seen)
		}
	}

	player := queue("brief", "eu", "first", `"mmr":1500`)
	queue("brief", "eu", "second", `"avoid":["first"]`)
	whole := s.await("first", domain.TicketTimedOut).Detail
	seen := get[ticketView](player, "/v1/tickets/first")
	leaked := strings.Contains(seen.Detail, "avoid") || seen.Reason != domain.ReasonTooFewPlayers
	if !strings.Contains(whole, "avoid") || leaked {
		t.Errorf("at its timeout the key sees %q, and the token %s: %q", whole, seen.Reason, seen.Detail)
	}
}

func TestATokenIsNotToldOfAnothersMMRRange(t *testing.T) {
	s := start(t)
	player := s.as(s.create(solo("duel", "a", 1500)).Tokens["pa"])
	s.create(strings.Replace(solo("duel", "b", 1520), `"region"`, `"mmr_range":{"min":1510},"region"`, 1))
	const path = "/v1/tickets/a/explain"
	whole, seen := get[domain.Explanation](s, path), get[playersExplanation](player, path)
	if whole.Rule != "mmr_range" || seen.Reason != domain.ReasonTooFewPlayers || seen.Summary == whole.Summary {
		t.Errorf("the key sees %+v, and the token %+v", whole, seen)
	}
}

func TestAConstraintStaysHiddenOnceTheRulesDropIt(t *testing.T) {
	const rules = "queues: {duel: {team_size: 1, max_party: 1, tick: 10ms, timeout: 1s, patience: 100ms, ?}}"
	s := start(t, withRules(strings.Replace(rules, "?", "constraints: [{same: suspect}]", 1)))
	tagged := func(id string) string {
		return strings.Replace(solo("duel", id, 1500), `"mmr"`, `"tags":{"suspect":"`+id+`"},"mmr"`, 1)
	}
	player := s.as(s.create(tagged("a")).Tokens["pa"])
	s.create(tagged("b"))
	whole := s.await("a", domain.TicketTimedOut).Detail
	s.call("PUT /v1/rules", strings.Replace(rules, ", ?", "", 1)).want(200)
	seen := get[ticketView](player, "/v1/tickets/a").Detail
	if !strings.Contains(whole, "suspect") || strings.Contains(seen, "suspect") {
		t.Errorf("the key sees %q, and the token %q", whole, seen)
	}
}
