package gateway

import (
	"sync/atomic"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

// stopClock has the tokens' allowances refill only when the function that it returns is called.
func (s service) stopClock() (pass func(time.Duration)) {
	var passed atomic.Int64
	began := time.Now()
	s.gateway.allowances.mu.Lock()
	defer s.gateway.allowances.mu.Unlock()
	s.gateway.allowances.now = func() time.Time { return began.Add(time.Duration(passed.Load())) }
	return func(d time.Duration) { passed.Add(int64(d)) }
}

// exhaust reads a ticket until that is refused, and returns how often it was not.
func (s service) exhaust(ticket string) int {
	s.Helper()
	for served := range 200 {
		r := s.call("GET /v1/tickets/"+ticket, "")
		if r.status == 200 {
			continue
		}
		r.refused(429, errRateLimited)
		if r.header.Get("Retry-After") != "1" {
			s.Errorf("got %v", r.header)
		}
		return served
	}
	return 200
}

func TestATokenMakesTenRequestsASecondInBurstsOfFifty(t *testing.T) {
	s := start(t)
	pass := s.stopClock()
	tokens := s.create(duo("a")).Tokens
	burst := s.as(tokens["a1"]).exhaust("a")
	pass(time.Second)
	steady, mate, key := s.as(tokens["a1"]).exhaust("a"), s.as(tokens["a2"]).exhaust("a"), s.exhaust("a")
	if burst != 50 || steady != 10 || mate != 50 || key != 200 {
		t.Errorf("a token got %d and then %d, its mate %d, and the key %d", burst, steady, mate, key)
	}
}

func TestASpentTokenStillAnswersEachReadyCheckAndCancels(t *testing.T) {
	s := start(t)
	s.stopClock()
	player := s.as(s.create(solo("checked", "a", 1500)).Tokens["pa"])
	player.exhaust("a")
	for _, rival := range []string{"b", "c"} {
		s.create(solo("checked", rival, 1500))
		match := s.await(rival, domain.TicketAccepting).MatchID
		player.call("POST /v1/tickets/a/accept", answerOf("pa", match)).want(200)
		player.call("POST /v1/tickets/a/accept", answerOf("pa", match)).refused(429, errRateLimited)
		s.call("POST /v1/tickets/"+rival+"/decline", answerOf("p"+rival, match)).want(200)
	}
	player.call("DELETE /v1/tickets/a", "").want(200)
	player.call("DELETE /v1/tickets/a", "").refused(429, errRateLimited)

	other := s.as(s.create(solo("checked", "d", 1500)).Tokens["pd"])
	other.exhaust("d")
	s.create(solo("checked", "e", 1500))
	other.call("POST /v1/tickets/d/decline", answerOf("pd", s.await("d", domain.TicketAccepting).MatchID)).want(200)
}

func TestOnlyAnAnswerThatTakesEffectUsesUpASpentTokensOne(t *testing.T) {
	s := start(t)
	s.stopClock()
	player := s.as(s.create(solo("checked", "a", 1500)).Tokens["pa"])
	s.create(solo("checked", "b", 1500))
	match := s.await("b", domain.TicketAccepting).MatchID
	player.exhaust("a")
	player.call("POST /v1/tickets/a/accept", answerOf("pa", "another")).refused(409, domain.ErrStaleMatch)
	for _, wrong := range []string{`{"player":`, answerOf("pb", match), answerOf("pa", "another")} {
		player.call("POST /v1/tickets/a/accept", wrong).refused(429, errRateLimited)
	}
	player.call("POST /v1/tickets/a/accept", answerOf("pa", match)).want(200)
	player.call("POST /v1/tickets/a/accept", answerOf("pa", match)).refused(429, errRateLimited)
	player.call("DELETE /v1/tickets/a?force=true", "").refused(422, domain.ErrInvalid)
	player.call("DELETE /v1/tickets/a", "").want(200)
}

func TestASpentTokenGainsNothingByTakingTurnsWithItsTicketsSuccessor(t *testing.T) {
	s := start(t)
	s.stopClock()
	player := s.as(s.create(solo("duel", "a", 1500)).Tokens["pa"])
	s.create(solo("duel", "b", 1500))
	match := s.await("a", domain.TicketMatched).MatchID
	s.call("POST /v1/matches/"+match+"/abort", `{"at_fault":["pb"],"requeue":true}`).want(200)
	successor := get[ticketView](s, "/v1/tickets/a").NextTicketID
	player.exhaust("a")
	player.call("DELETE /v1/tickets/a", "").refused(409, domain.ErrAlreadyMatched)
	player.call("DELETE /v1/tickets/"+successor, "").want(200)
	player.call("DELETE /v1/tickets/a", "").refused(429, errRateLimited)
	player.call("DELETE /v1/tickets/"+successor, "").refused(429, errRateLimited)
}

func TestATokenHoldsFourStreamsOrWaits(t *testing.T) {
	s := start(t)
	tokens := s.create(duo("a")).Tokens
	player := s.as(tokens["a1"])
	first := player.stream("/v1/tickets/a/events")
	player.stream("/v1/tickets/a/events")
	answers := []func() reply{player.waiting("/v1/tickets/a?wait=25s"), player.waiting("/v1/tickets/a?wait=25s")}
	player.call("GET /v1/tickets/a/events", "", "Accept", eventStream).refused(429, errRateLimited)
	player.call("GET /v1/tickets/a?wait=1s", "").refused(429, errRateLimited)
	browser := player.stream("/v1/tickets/a/events", "Accept", eventStream, "Sec-Fetch-Dest", "empty")
	if end := parse[streamEnd](browser.want("stream.ended").data); end.Data.Code != errRateLimited {
		t.Errorf("a browser is told %+v", end)
	}
	s.as(tokens["a2"]).stream("/v1/tickets/a/events").want("ticket.searching")

	must(0, first.Close())
	s.eventually("the stream has closed", func() bool { return s.gateway.streams.Load() == 4 })
	player.stream("/v1/tickets/a/events").want("ticket.searching")
	player.call("DELETE /v1/tickets/a", "").want(200)
	for _, answer := range answers {
		answer().want(200)
	}
}

func TestOnlyTokensInUseAreRemembered(t *testing.T) {
	now := time.Now()
	all := newAllowances()
	all.now = func() time.Time { return now }
	must(0, all.request("idle"))
	must(0, all.openStream("streaming"))
	now = now.Add(forgetEvery)
	must(0, all.request("new"))
	if len(all.byToken) != 2 || all.byToken["idle"] != nil {
		t.Errorf("got %v", all.byToken)
	}
}
