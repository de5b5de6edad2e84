package remote

import (
	"strings"
	"testing"

	"github.com/muster/muster/domain"
)

func TestATicketInSeveralQueuesIsRecordedAsItWasAsked(t *testing.T) {
	var out strings.Builder
	recorded := newTrace(&out, false)
	for _, shown := range []struct {
		state  domain.TicketState
		queues []string
		player domain.Player
	}{
		{domain.TicketSearching, []string{"moba", "duel"}, domain.Player{ID: "a", MMR: new(1400.0), PrimaryRole: "mid"}},
		{domain.TicketSearching, []string{"duel"}, domain.Player{ID: "a", MMR: new(1600.0)}},
		{domain.TicketMatched, []string{"duel"}, domain.Player{ID: "a", MMR: new(1600.0)}},
	} {
		request := domain.TicketRequest{
			ID: "t", Queue: shown.queues[0], Queues: shown.queues, Region: "eu", Players: []domain.Player{shown.player},
		}
		if err := recorded.note(domain.Ticket{TicketRequest: request, State: shown.state}); err != nil {
			t.Fatal(err)
		}
	}
	const want = `{"id":"t","queues":["moba","duel"],"region":"eu","players":[{"id":"a","mmr":1600,"latency_ms":0,"primary_role":"mid"}],`
	if !strings.HasPrefix(out.String(), want) {
		t.Errorf("got %s", &out)
	}
}
