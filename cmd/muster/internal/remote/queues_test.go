package remote

import (
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestATicketInSeveralQueuesIsRecordedAsItWasAsked(t *testing.T) {
	in := func(queue string, p domain.Player) domain.TicketRequest {
		p.ID = "a"
		queues := []string{"moba", "duel", "raid"}
		return domain.TicketRequest{ID: "t", Queue: queue, Queues: queues, Region: "eu", Players: []domain.Player{p}}
	}
	moba := in("moba", domain.Player{MMR: new(1600.0), PrimaryRole: "mid", LatencyMS: 20, Pings: map[string]float64{"fra": 20}})
	duel := in("duel", domain.Player{MMR: new(1400.0), LatencyMS: 35})
	raid := in("raid", domain.Player{MMR: new(1500.0), Roles: []string{"tank"}, LatencyMS: 90, Pings: map[string]float64{"iad": 90}})
	var out strings.Builder
	recording := newTrace(&out, false)
	if err := recording.note(domain.Ticket{TicketRequest: moba, State: domain.TicketSearching}, duel, raid); err != nil {
		t.Fatal(err)
	}
	duel.Queues = []string{"duel"}
	for _, state := range []domain.TicketState{domain.TicketAccepting, domain.TicketSearching, domain.TicketMatched} {
		if err := recording.note(domain.Ticket{TicketRequest: duel, State: state}); err != nil {
			t.Fatal(err)
		}
	}
	const want = `{"id":"t","queues":["moba","duel","raid"],"region":"eu",` +
		`"players":[{"id":"a","mmr":1600,"latency_ms":35,"pings":{"fra":20,"iad":90},"roles":["mid","tank"]}],`
	if !strings.HasPrefix(out.String(), want) {
		t.Errorf("got %s", out.String())
	}
}
