//go:build unix && !race

package cluster_test

import (
	"fmt"
	"syscall"
	"testing"

	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/domain"
)

func TestATicketOfQueuesOnSeveralNodesPlaysOnceThoughOneIsKilled(t *testing.T) {
	slow(t)
	t.Parallel()
	const duel = "{team_size: 1, max_party: 1, patience: 100ms, tick: 100ms}"
	const regions, tickets = 6, 240
	f := newFleet(t)
	f.rules = fmt.Sprintf("queues: {a: %s, b: %[1]s, c: %[1]s}", duel)
	f.launch()
	var victim *node
	via := f.nodes
	for i := range tickets {
		if i == tickets/2 {
			victim = f.ownerApart()
			victim.Stop(syscall.SIGKILL)
			via = f.others(victim)
		}
		queues := []string{`"a","b","c"`, `"c","b","a"`, `"b","a","c"`, `"c","a","b"`, `"b","c","a"`}[i%5]
		body := fmt.Sprintf(`{"id":"t%d","queues":[%s],"region":"R%d","players":[{"id":"p%[1]d","latency_ms":30}]}`,
			i, queues, i%regions)
		if status := via[i%len(via)].insist("POST", "/v1/tickets", body, nil); status/100 != 2 {
			t.Fatalf("ticket %d: status %d", i, status)
		}
	}
	servertest.Await(t, "no queue has a ticket left", func() bool {
		var page struct{ Tickets []domain.Ticket }
		via[0].insist("GET", "/v1/tickets?state=searching", "", &page)
		return len(page.Tickets) == 0 && via[0].metric("muster_waiting_tickets")+via[1].metric("muster_waiting_tickets") == 0
	})
	var page struct{ Matches []domain.Match }
	via[0].insist("GET", "/v1/matches?limit=1000", "", &page)
	seated, byQueue := map[string]int{}, map[string]int{}
	for _, m := range page.Matches {
		byQueue[m.Queue]++
		for _, seat := range m.Seats {
			seated[seat.Ticket]++
		}
	}
	if len(seated) != tickets || len(page.Matches) != tickets/2 || len(byQueue) < 2 {
		t.Errorf("%d of %d tickets are in the matches %v", len(seated), tickets, byQueue)
	}
}

// ownerApart returns a node that has a region of one queue, while another node has that region of another queue.
func (f *fleet) ownerApart() *node {
	var answer struct{ Queues []domain.QueueStats }
	f.nodes[0].insist("GET", "/v1/queues", "", &answer)
	owners := map[string]string{}
	for _, q := range answer.Queues {
		for _, r := range q.Regions {
			for _, n := range f.nodes {
				if n.address == r.Node && owners[r.Name] != "" && owners[r.Name] != r.Node {
					return n
				}
			}
			owners[r.Name] = r.Node
		}
	}
	f.Fatalf("each region has all of its queues on one node: %v", owners)
	return nil
}
