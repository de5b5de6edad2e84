package gateway

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestALadderOverHTTP(t *testing.T) {
	s := start(t)
	const rules = "queues: {duel: {team_size: 1, tick: 10ms, patience: 1ms, rating: adaptive, tiers: [{name: Gold, from: 1550}]}}"
	s.call("PUT /v1/rules", rules).want(200)
	const given = `{"ratings":[{"id":"pa","mmr":1500},{"id":"pb","mmr":1500},{"id":"zero","mmr":1900,"games":0}]}`
	s.call("POST /v1/pools/duel/ratings", given).want(200)
	match := s.pair("duel", "a", "b", domain.TicketMatched)
	changes := s.call("POST /v1/matches/"+match+"/result", `{"scores":[2,0],"performance":{"pa":3},"weight":1}`).want(200)
	if strings.Count(string(changes.body), `"tier_after":"Gold"`) != 1 {
		t.Errorf("got %s", changes.body)
	}
	board := func(pool, query string) (rows []string) {
		for _, r := range get[ratingPage](s, "/v1/pools/"+pool+"/ratings?"+query).Ratings {
			rows = append(rows, fmt.Sprint(r.Rank, r.Tier, r.Provisional))
		}
		return rows
	}
	if got := fmt.Sprint(board("duel", ""), board("duel", "active_within=1h")); got != "[1Goldfalse 2false 3true] [1Goldfalse 2false]" {
		t.Errorf("got %s", got)
	}
	for _, bad := range []string{"30d", "0s", "-1h"} {
		s.call("GET /v1/pools/duel/ratings?active_within="+bad, "").refused(422, domain.ErrInvalid)
	}

	s.call("POST /v1/pools/copy/inherit", `{"from":"none"}`).refused(404, domain.ErrNotFound)
	s.call("POST /v1/pools/copy/inherit", `{"from":"duel"}`).want(200)
	s.call("POST /v1/pools/copy/ratings", string(s.call("GET /v1/pools/duel/ratings", "").body)).want(200)
	if sent, back := fmt.Sprint(board("duel", "")), fmt.Sprint(board("copy", "")); sent != back {
		t.Errorf("a page of %s was sent back as %s", sent, back)
	}
	if pool := get[domain.PoolDetail](s, "/v1/pools/DUEL"); pool.Games != 1 || pool.Players != 3 || pool.Constants == nil {
		t.Errorf("got %+v", pool)
	}

	for range 2 {
		left := parse[domain.Profile](s.call("DELETE /v1/players/zero/ratings/duel", "").want(200).body)
		if _, kept := left.Ratings["copy"]; !kept || len(left.Ratings) != 1 {
			t.Errorf("got %+v", left)
		}
	}
	if answer := s.call("PUT /v1/rules?dry_run=true", "queues: {duels: {}}").want(200); !strings.Contains(string(answer.body), `\"duels\" is new`) {
		t.Errorf("got %s", answer.body)
	}
}
