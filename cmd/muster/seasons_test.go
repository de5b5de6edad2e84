package main

import (
	"reflect"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestAHistoryIsLoadedByTheStoredRulesAndGoesOnIntoASeason(t *testing.T) {
	t.Parallel()
	s := newServer(t, duelRules).start()
	run := func(args ...string) string {
		t.Helper()
		command := s.command(args...)
		command.Env = append(command.Env, "MUSTER_RULES=")
		said, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %v: %s", args, err, said)
		}
		return string(said)
	}
	s.kill()
	s.write("games.jsonl", `{"id":"g1","teams":[["ari"],["bo"]],"sides":["home","away"],"winner":0}`)
	if said := run("rate", "games.jsonl", "--load"); !strings.Contains(said, "into the pool duel") {
		t.Errorf("got %s", said)
	}

	s.start()
	loaded := ask[domain.PoolDetail](s, 200, "GET /v1/pools/duel", "")
	if loaded.Players != 2 || loaded.Games != 1 || loaded.Constants.SideBonus["home"] <= 0 {
		t.Errorf("got %+v", loaded)
	}
	s.write("roster.csv", "id,mmr\ncy,1500\n")
	run("ratings", "import", "duel", "roster.csv", "--url", s.url)
	run("ratings", "reset", "duel", "next", "--url", s.url)
	if next := ask[domain.PoolDetail](s, 200, "GET /v1/pools/next", ""); !reflect.DeepEqual(next.Constants, loaded.Constants) {
		t.Errorf("got %+v, want %+v", next.Constants, loaded.Constants)
	}
	if cy := ask[domain.Profile](s, 200, "GET /v1/players/cy", "").Ratings; cy["duel"].Provisional || !cy["next"].Provisional {
		t.Errorf("got %+v", cy)
	}
}
