package gateway

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func answerOf(player, match string) string {
	return fmt.Sprintf(`{"player":%q,"match_id":%q}`, player, match)
}

func TestEveryoneAccepts(t *testing.T) {
	s := start(t)
	match := s.pair("checked", "a", "b", domain.TicketAccepting)
	s.call("POST /v1/matches/"+match+"/result", `{"winner":0}`).refused(409, domain.ErrWrongState)
	s.call("POST /v1/tickets/a/accept", answerOf("pa", "another")).refused(409, domain.ErrStaleMatch)
	for _, body := range []string{answerOf("pb", match), `{"player":"pa"}`, `{"player":1}`, `{"who":"pa"}`, `null`, ``} {
		s.call("POST /v1/tickets/a/accept", body).refused(422, domain.ErrInvalid)
	}
	for range 2 {
		got := parse[ticketView](s.call("POST /v1/tickets/a/accept", answerOf("pa", match)).want(200).body)
		if got.State != domain.TicketAccepting || len(got.Accepted) != 1 || got.AcceptBy.IsZero() {
			t.Errorf("got %+v", got)
		}
	}
	for range 2 {
		s.call("POST /v1/tickets/b/accept", answerOf("pb", match)).want(200)
	}
	if m := get[domain.Match](s, "/v1/matches/"+match); m.State != domain.MatchReady {
		t.Errorf("got %+v", m)
	}
	s.call("POST /v1/tickets/a/decline", answerOf("pa", match)).refused(409, domain.ErrStaleMatch)
}

func TestOnlyWhoDeclinesIsPenalised(t *testing.T) {
	s := start(t)
	match := s.pair("checked", "a", "b", domain.TicketAccepting)
	before := get[ticketView](s, "/v1/tickets/b")
	for range 2 {
		answer := s.call("POST /v1/tickets/a/decline", answerOf("pa", match)).want(200)
		if got := parse[ticketView](answer.body); got.Reason != domain.ReasonDeclined {
			t.Errorf("got %+v", got)
		}
	}
	if after := s.await("b", domain.TicketSearching); !after.QueuedAt.Equal(before.QueuedAt) || after.MatchID != "" {
		t.Errorf("%+v became %+v", before, after)
	}
	if m := get[domain.Match](s, "/v1/matches/"+match); m.State != domain.MatchAborted || m.Reason != domain.ReasonDeclined {
		t.Errorf("got %+v", m)
	}
	s.call("POST /v1/tickets/b/accept", answerOf("pb", match)).refused(409, domain.ErrStaleMatch)
	s.wantCooldown("pa")
	if until := get[domain.Profile](s, "/v1/players/pb").PenalisedUntil; !until.IsZero() {
		t.Errorf("the blameless player is penalised until %v", until)
	}
}

func (s service) wantCooldown(player string) {
	s.Helper()
	r := s.call("POST /v1/tickets", `{"queue":"duel","region":"eu","players":[{"id":"`+player+`","latency_ms":1}]}`)
	p := r.refused(429, domain.ErrPenalised)
	if wait, _ := strconv.Atoi(r.header.Get("Retry-After")); wait < 1 || p.Player != player || !p.Until.Equal(get[domain.Profile](s, "/v1/players/"+player).PenalisedUntil) {
		s.Errorf("got %v %+v", r.header, p)
	}
}

func TestSilenceIsPenalised(t *testing.T) {
	s := start(t)
	s.pair("hasty", "a", "b", domain.TicketCancelled)
	if got := get[ticketView](s, "/v1/tickets/b"); got.Reason != domain.ReasonNoAnswer {
		t.Errorf("got %+v", got)
	}
	s.wantCooldown("pb")
}

func TestAResultCountsOnce(t *testing.T) {
	s := start(t)
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	report, winner := "POST /v1/matches/"+match+"/result", get[domain.Match](s, "/v1/matches/"+match).Teams[0].Players[0].ID
	if p := get[domain.Profile](s, "/v1/players/pa"); p.MatchID != match || p.TicketID != "" {
		t.Errorf("got %+v", p)
	}
	for _, body := range []string{`{}`, `{"winner":2}`, `{"winner":0,"outcome":"void"}`, `{"outcome":"loss"}`, `{"winner":0,"leavers":["stranger"]}`} {
		s.call(report, body).refused(422, domain.ErrInvalid)
	}
	first, again := s.call(report, `{"winner":0}`).want(200), s.call(report, `{"winner":0}`).want(200)
	if string(first.body) != string(again.body) || len(parse[ratingChanges](first.body).Changes) != 2 {
		t.Errorf("%s, and then %s", first.body, again.body)
	}
	s.call(report, `{"winner":1}`).refused(409, domain.ErrResultConflict)
	if p := get[domain.Profile](s, "/v1/players/"+winner); p.Ratings["duel"] != (domain.Rating{MMR: 1516, Games: 1}) || p.MatchID != "" {
		t.Errorf("got %+v", p)
	}
}

func TestDrawsVoidsAndLeavers(t *testing.T) {
	for result, want := range map[string]domain.Rating{
		`{"winner":null}`: {MMR: 1500, Games: 1}, `{"outcome":"void"}`: {}, `{"winner":null,"leavers":["pa"]}`: {MMR: 1484, Games: 1},
	} {
		s := start(t)
		match := s.pair("duel", "a", "b", domain.TicketMatched)
		s.call("POST /v1/matches/"+match+"/result", result).want(200)
		if got := get[domain.Profile](s, "/v1/players/pa").Ratings["duel"]; got != want {
			t.Errorf("%s: got %+v, want %+v", result, got, want)
		}
		if shown := s.call("GET /v1/matches/"+match, "").body; !strings.Contains(string(shown), `"result":`+result) {
			t.Errorf("%s is not in %s", result, shown)
		}
	}
}

func TestASetRatingIsUsed(t *testing.T) {
	s := start(t)
	for body, field := range map[string]string{
		`{}`: "mmr", `{"mmr":null}`: "mmr", `{"mmr":5001}`: "mmr", `{"mmr":"1"}`: "mmr", `{"mmr":1,"games":-1}`: "games",
		`{"mmr":1,"rank":1}`: "rank", `{"MMR":1}`: "MMR", `{"mmr":1,"mmr":2}`: "mmr", `null`: "", `[]`: "", `{"mmr":1}{}`: "",
		`{"mmr":1,"deep":` + strings.Repeat("[", 400) + strings.Repeat("]", 400) + `}`: "deep",
	} {
		if p := s.call("PUT /v1/players/p/ratings/duel", body).refused(422, domain.ErrInvalid); p.Field != field {
			t.Errorf("%.40s: got %+v, want the field %q", body, p, field)
		}
	}
	s.call("PUT /v1/players/p/ratings/duel", `{"mmr":2000,"games":7}`).want(200)
	s.call("PUT /v1/players/p/ratings/duel", `{"mmr":2100,"games":0}`).want(200)
	queued := s.create(`{"queue":"duel","region":"eu","players":[{"id":"p","latency_ms":1}]}`)
	if p := get[domain.Profile](s, "/v1/players/p"); *queued.Players[0].MMR != 2100 || p.TicketID != queued.ID || p.Ratings["duel"].Games != 7 {
		t.Errorf("got %+v and %+v", queued, p)
	}
}

func TestPoolsIgnoreLetterCase(t *testing.T) {
	s := start(t)
	want := func(player, pool string, rating domain.Rating) {
		t.Helper()
		p := get[domain.Profile](s, "/v1/players/"+player)
		if len(p.Ratings) != 1 || p.Ratings[pool] != rating || slices.ContainsFunc(p.RecentChanges, func(c domain.RatingChange) bool { return c.Pool != pool }) {
			t.Errorf("got %+v, want %+v in %s", p, rating, pool)
		}
	}
	s.call("PUT /v1/players/pa/ratings/DUEL", `{"mmr":1500,"games":7}`).want(200)
	want("pa", "duel", domain.Rating{MMR: 1500, Games: 7})
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	respelled := strings.Replace(testRules, "duel:    {", "Duel: {elo: {k: 10}, ", 1)
	must(0, s.gateway.engine.SetRules(t.Context(), must(domain.ParseRules([]byte(respelled)))))
	s.create(strings.Replace(solo("duel", "b", 3000), `"b"`, `"b2"`, 1))
	s.call("POST /v1/matches/"+match+"/result", `{"winner":null,"leavers":["pa"]}`).want(200)
	want("pb", "Duel", domain.Rating{MMR: 1500, Games: 1})
	want("pa", "Duel", domain.Rating{MMR: 1495, Games: 8})
	if again := s.create(`{"queue":"duel","region":"eu","players":[{"id":"pa","latency_ms":1}]}`); *again.Players[0].MMR != 1495 {
		t.Errorf("got %+v", again)
	}
}

func TestAnErasedPlayerStaysErased(t *testing.T) {
	s := start(t)
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	s.create(strings.Replace(solo("duel", "a", 1500), `"a"`, `"a2"`, 1))
	for range 2 {
		s.call("DELETE /v1/players/pa", "").want(200)
	}
	if got := get[ticketView](s, "/v1/tickets/a2"); got.Reason != domain.ReasonPlayerErased {
		t.Errorf("got %+v", got)
	}
	late := parse[ratingChanges](s.call("POST /v1/matches/"+match+"/result", `{"winner":0}`).want(200).body)
	if len(late.Changes) != 1 || late.Changes[0].Player != "pb" {
		t.Errorf("got %+v", late)
	}
	s.call("GET /v1/players/pa", "").refused(404, domain.ErrNotFound)
}
