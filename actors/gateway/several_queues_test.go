package gateway

import (
	"fmt"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

const twoModes = "queues: {duel: {team_size: 1, max_party: 1, tick: 20ms}, pairs: {team_size: 2, tick: 20ms}}"

func inQueues(id, queues string) string {
	return fmt.Sprintf(`{"id":%q,%s,"region":"KR","players":[{"id":"p%[1]s","mmr":1500,"latency_ms":30}]}`, id, queues)
}

func TestOneTicketSearchesSeveralQueuesOverHTTP(t *testing.T) {
	s := start(t, withRules(twoModes))
	both := s.create(inQueues("a", `"queues":["pairs","duel"]`))
	s.call("POST /v1/tickets", inQueues("a", `"queues":["pairs","duel"]`)).want(200)
	player := s.as(both.Tokens["pa"])
	why := player.call("GET /v1/tickets/a/explain", "").want(200).body
	if told := parse[domain.Explanation](why); len(told.Queues) != 2 || told.Queues[1].Queue != "duel" {
		t.Errorf("its player is told %s", why)
	}
	if strings.Contains(string(why), "mmr") {
		t.Errorf("its player is told too much: %s", why)
	}
	others := get[eventPage](s, "/v1/events/page?after=0").Events[0].OtherQueues
	if len(others) != 1 || others[0].Queue != "duel" || *others[0].Players[0].MMR != 1500 {
		t.Errorf("its event has %+v", others)
	}
	s.create(inQueues("b", `"queue":"duel"`))
	s.await("a", domain.TicketMatched)
	if seen := get[ticketView](player, "/v1/tickets/a"); seen.Queue != "duel" || len(seen.Queues) != 2 {
		t.Errorf("its player sees %+v", seen)
	}
}

func TestABadListOfQueuesIsRefusedWithItsField(t *testing.T) {
	s := start(t, withRules(twoModes))
	for queues, field := range map[string]string{
		`"queues":["duel","DUEL"]`:          "queues[1]",
		`"queues":["duel","trios"]`:         "queues[1]",
		`"queues":[""]`:                     "queues[0]",
		`"queues":[]`:                       "queues",
		`"queues":"duel"`:                   "queues",
		`"queue":"duel","queues":["pairs"]`: "queues",
		`"queues":["duel"` + strings.Repeat(`,"pairs"`, domain.MaxTicketQueues) + `]`: "queues",
	} {
		if got := s.call("POST /v1/tickets", inQueues("a", queues)).refused(422, domain.ErrInvalid); got.Field != field {
			t.Errorf("%s: %+v", queues, got)
		}
	}
}
