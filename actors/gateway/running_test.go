package gateway

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

// until reads events up to one of a name, and returns its ticket.
func (s stream) until(name string) ticketView {
	s.Helper()
	for {
		if b := s.next(); b.name == name {
			return parse[struct{ Data ticketView }](b.data).Data
		} else if b.name == "" {
			s.Fatalf("the stream ended before %s", name)
		}
	}
}

func TestATokenSeesOnlyItsOwnConnection(t *testing.T) {
	server := studio(t, func(w http.ResponseWriter, _ placementCall) {
		must(io.WriteString(w, `{"connection":"host","players":{"a1":"hush-1","a2":"hush-2","b1":"hush-3"}}`))
	})
	s := start(t, placeAt(server.URL), func(o *setup) { o.gateway.ReadKey = readKey })
	tokens := s.create(duo("a")).Tokens
	s.create(duo("b"))
	client := s.as(tokens["a1"])
	events := client.stream("/v1/tickets/a/events")
	match := client.await("a", domain.TicketAccepting).MatchID
	for i, player := range []string{"a1", "a2", "b1", "b2"} {
		if ready := get[ticketView](client, "/v1/tickets/a").Ready; ready == nil || *ready != (domain.ReadyCount{Accepted: i, Of: 4}) {
			t.Errorf("after %d answers it shows %+v", i, ready)
		}
		s.call("POST /v1/tickets/"+player[:1]+"/accept", answerOf(player, match)).want(200)
	}
	for _, seen := range []ticketView{events.until("ticket.matched"), get[ticketView](client, "/v1/tickets/a")} {
		if text := string(must(json.Marshal(seen))); string(seen.PlayerConnection) != `"hush-1"` || strings.Count(text, "hush") != 1 || len(seen.Seats) != 2 {
			t.Errorf("the token sees %s", text)
		}
	}
	if seen := s.as(readKey).readAll("a", "a1", match); strings.Contains(seen, "hush") || len(get[ticketView](s, "/v1/tickets/a").PlayerConnections) != 2 {
		t.Errorf("the read key sees a connection, or the API key does not: %s", seen)
	}
}

func TestJoinersArePlacedUnderANewIDUntilTheServerIsGone(t *testing.T) {
	calls := make(chan placementCall, 10)
	server := studio(t, func(w http.ResponseWriter, call placementCall) {
		if calls <- call; fmt.Sprint(call.Joining) == "[pd]" {
			w.WriteHeader(http.StatusGone)
		}
		must(io.WriteString(w, `{"connection":1}`))
	})
	s := start(t, placeAt(server.URL))
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	path, events := "/v1/matches/"+match, s.stream("/v1/events")
	s.call("PUT "+path+"/backfill", `{"left":["nobody"]}`).refused(422, domain.ErrInvalid)
	s.call("PUT "+path+"/backfill", `{"left":["pb"],"for":"1h"}`).want(200)
	events.until("match.updated")
	s.create(solo("duel", "c", 1500))
	if joined := s.await("c", domain.TicketMatched); joined.MatchID != match {
		t.Errorf("got %+v", joined)
	}
	if first, second := <-calls, <-calls; first.id != match || second.id == match || second.ID != match || fmt.Sprint(second.Joining) != "[pc]" {
		t.Errorf("the webhook got %+v and %+v", first, second)
	}

	s.call("PUT "+path+"/backfill", `{"left":["pc"],"for":"1h"}`).want(200)
	s.create(solo("duel", "d", 1500))
	s.eventually("the offer ends", func() bool { return get[domain.Match](s, path).Backfill == nil })
	s.await("d", domain.TicketSearching)
	s.call("DELETE "+path+"/backfill", "").want(200)
}

func TestAClientFollowsItsTicketThroughADodge(t *testing.T) {
	s := start(t)
	first := s.create(solo("duel", "a", 1500))
	client := s.as(first.Tokens["pa"])
	events := client.stream("/v1/tickets/a/events?follow=true")
	s.create(solo("duel", "b", 1500))
	match := events.until("ticket.matched").MatchID
	for range 2 {
		s.call("POST /v1/matches/"+match+"/abort", `{"at_fault":["pb"],"requeue":true}`).want(200)
	}
	next := events.until("ticket.searching")
	if next.ID == "a" || get[ticketView](client, "/v1/tickets/a").NextTicketID != next.ID || !next.QueuedAt.Equal(first.QueuedAt) || next.LastAbort == nil {
		t.Errorf("%+v was followed by %+v", first, next)
	}
	client.call("DELETE /v1/tickets/"+next.ID, "").want(200)
	events.want("ticket.cancelled", "")
	s.call("POST /v1/tickets", strings.Replace(solo("duel", "b", 1500), `"id":"b",`, "", 1)).refused(429, domain.ErrPenalised)
}

func TestAnAbortIsToldByAnEventOfItsOwnWithoutTheConnection(t *testing.T) {
	server := studio(t, func(w http.ResponseWriter, _ placementCall) {
		must(io.WriteString(w, `{"connection":"dead-host","players":{"pa":"dead-secret"}}`))
	})
	s := start(t, placeAt(server.URL))
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	client := s.as(get[ticketView](s, "/v1/tickets/a").Tokens["pa"])
	following, backend := client.stream("/v1/tickets/a/events?follow=true"), s.stream("/v1/events?secrets=true")
	following.want("ticket.matched")
	s.call("POST /v1/matches/"+match+"/abort", "").want(200)
	for _, told := range [][]byte{
		following.want("ticket.match_aborted").data,
		backend.want("match.aborted", "ticket.match_aborted").data,
		backend.want("ticket.match_aborted").data,
		client.stream("/v1/tickets/a/events").want("ticket.match_aborted").data,
		s.call("GET /v1/tickets/a", "").body,
	} {
		if strings.Contains(string(told), "dead-") || !strings.Contains(string(told), `"last_abort"`) {
			t.Errorf("got %s", told)
		}
	}
	following.want("")
}

func TestAPlayerWhoIsTakenOffLosesTheirToken(t *testing.T) {
	s := start(t)
	before := s.create(duo("a"))
	gone := s.as(before.Tokens["a2"])
	events := gone.stream("/v1/tickets/a/events")
	events.want("ticket.searching")
	const players = `{"players":[{"id":"a1","latency_ms":1},{"id":"new","latency_ms":1}]}`
	after := parse[ticketView](s.call("PUT /v1/tickets/a/players", players).want(200).body)
	if !after.QueuedAt.Equal(before.QueuedAt) || after.Tokens["a1"] != before.Tokens["a1"] || after.Tokens["new"] == "" {
		t.Errorf("%+v became %+v", before, after)
	}
	if end := parse[streamEnd](events.want("stream.ended").data); end.Data.Code != errUnauthorized {
		t.Errorf("got %+v", end)
	}
	gone.call("DELETE /v1/tickets/a", "").refused(401, errUnauthorized)
	s.call("DELETE /v1/tickets/a", "").want(200)
	s.call("PUT /v1/tickets/a/players", players).refused(409, domain.ErrWrongState)
}

func TestACooldownIsSetAndLifted(t *testing.T) {
	s := start(t)
	s.call("PUT /v1/players/pa/cooldown", `{}`).refused(422, domain.ErrInvalid)
	s.call("PUT /v1/players/pa/cooldown", fmt.Sprintf(`{"until":%q}`, time.Now().Add(time.Hour).Format(time.RFC3339))).want(200)
	s.call("POST /v1/tickets", solo("duel", "a", 1500)).refused(429, domain.ErrPenalised)
	for _, player := range []string{"pa", "pa", "stranger"} {
		s.call("DELETE /v1/players/"+player+"/cooldown", "").want(200)
	}
	s.create(solo("duel", "a", 1500))
}

func TestEstimatesAndWatchesTakePings(t *testing.T) {
	s := start(t, withRules("queues: {world: {team_size: 1, max_party: 1, sites: [iad, fra]}}"))
	s.create(`{"id":"a","players":[{"id":"p","mmr":1500,"pings":{"IAD":20,"fra":95}}]}`)
	const region = "/v1/queues/world/regions/global/"
	s.call("GET "+region+"estimates?mmr=1500&pings=iad:22,fra:95", "").want(200)
	if near := parse[domain.NeighbourhoodChange](s.stream(region + "watch?mmr=1500&pings=iad:22&pings=fra:95").want("snapshot").data); len(near.Tickets) != 1 {
		t.Errorf("got %+v", near)
	}
	for _, pings := range []string{"", "iad", "iad:x", "iad:-1", "iad:NaN", "syd:20", "iad:1,iad:2"} {
		for _, route := range []string{"estimates", "watch"} {
			if p := s.call("GET "+region+route+"?mmr=1500&pings="+pings, "").refused(422, domain.ErrInvalid); !strings.HasPrefix(p.Field, "pings") {
				t.Errorf("%s: got %+v", pings, p)
			}
		}
	}
}

func TestTheLargestMatchFitsEveryLimit(t *testing.T) {
	server := studio(t, func(w http.ResponseWriter, call placementCall) {
		secrets := map[string]string{}
		for _, seat := range call.Seats {
			secrets[seat.ID] = strings.Repeat("s", 4000)
		}
		must(fmt.Fprintf(w, `{"connection":1,"players":%s}`, must(json.Marshal(secrets))))
	})
	s := start(t, placeAt(server.URL), withRules("queues: {all: {teams: 200, team_size: 1, max_party: 1, tick: 50ms, patience: 1ms}}"))
	var ranks []int
	var players []string
	for i := range domain.MaxSeats {
		ranks, players = append(ranks, i+1), append(players, fmt.Sprintf("p%0127d", i))
		s.create(solo("all", players[i][1:], 1500))
	}
	last := s.await(players[199][1:], domain.TicketMatched)
	result := must(json.Marshal(domain.Result{Ranks: ranks, Leavers: players}))
	if rated := parse[ratingChanges](s.call("POST /v1/matches/"+last.MatchID+"/result", string(result)).want(200).body); len(rated.Changes) != 200 || len(last.PlayerConnections) != 1 {
		t.Errorf("got %d changes and %d connections", len(rated.Changes), len(last.PlayerConnections))
	}
}
