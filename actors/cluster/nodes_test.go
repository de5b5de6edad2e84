//go:build unix && !race

package cluster_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/domain"
)

// park leaves a ticket waiting alone in each of some regions.
func (f *fleet) park(count int) {
	for i := range count {
		id := fmt.Sprint("parked", i)
		if status := f.anyNode().insist("POST", "/v1/tickets", ticket(id, id, fmt.Sprint("R", i)), nil); status > http.StatusCreated {
			f.Fatalf("creating %s: status %d", id, status)
		}
	}
}

func (f *fleet) awaitOwned(count int, nodes ...*node) {
	f.Helper()
	servertest.Await(f, fmt.Sprint(count, " regions run"), func() bool {
		owned := 0
		for _, n := range nodes {
			owned += n.metric("muster_region_owned")
		}
		return owned == count
	})
}

func TestThreeNodes(t *testing.T) {
	t.Parallel()
	f := newFleet(t).launch()
	f.park(regions)
	for _, step := range []struct {
		name  string
		check func(*testing.T, *fleet)
	}{
		{"any node answers", anyNodeAnswers},
		{"a retired region's grain is freed, and another takes its next ticket", grainsAreFreed},
		{"any node streams", anyNodeStreams},
		{"any node knows a repeat with no id, and ends a ticket for a cooldown", anyNodeKnowsAPlayersTicket},
		{"one node's reload reaches all", rulesAreShared},
		{"the limit on regions is shared", regionLimitIsShared},
		{"regions come back without a request", regionsComeBack},
	} {
		t.Run(step.name, func(t *testing.T) {
			parent := f.TB
			defer func() { f.TB = parent }()
			f.TB = t
			step.check(t, f)
		})
	}
}

func anyNodeAnswers(t *testing.T, f *fleet) {
	for _, n := range f.nodes {
		for _, route := range []string{
			"GET /v1/tickets/parked0", "GET /v1/tickets/parked0/explain", "GET /v1/players/parked0", "GET /v1/queues/duel/regions/R0",
			"PUT /v1/players/ari/ratings/duel", "DELETE /v1/players/ari",
		} {
			method, path, _ := strings.Cut(route, " ")
			if status := n.insist(method, path, map[string]string{"PUT": `{"mmr":1700}`}[method], nil); status >= 300 {
				t.Errorf("%s: status %d", route, status)
			}
		}
		servertest.Await(t, "the API and the metrics name the same owners", func() bool {
			stats := f.regions(n)
			return len(stats) == regions && !slices.ContainsFunc(stats, func(r domain.RegionStats) bool {
				owner := slices.IndexFunc(f.nodes, func(n *node) bool { return n.address == r.Node })
				return owner < 0 || f.nodes[owner].metric(fmt.Sprintf(`muster_region_owned{queue="duel",region=%q}`, r.Name)) != 1
			})
		})
	}
	must(0, servertest.Exec(f.postgres.URL("postgres"), "DO $$ BEGIN ASSERT (SELECT bool_and(node LIKE '127.0.0.1:%') FROM muster.owners); END $$"))
}

// follow returns a function that waits for a stream's next event with some text in it.
func (n *node) follow(t *testing.T, path string) func(text string) {
	events := make(chan string, 100)
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	go func() {
		defer cancel()
		defer close(events)
		n.stream(ctx, path, func(data []byte) { events <- string(data) })
	}()
	return func(text string) {
		t.Helper()
		if event := <-events; !strings.Contains(event, text) {
			t.Fatalf("%s sent %q, want %s", path, event, text)
		}
	}
}

func anyNodeStreams(t *testing.T, f *fleet) {
	for i, n := range f.nodes {
		id, other := fmt.Sprint("visitor", i), f.others(n)[0]
		nearby := n.follow(t, "/v1/queues/duel/regions/R0/watch?mmr=1500&latency_ms=30")
		nearby(`"parked0"`)
		other.insist("POST", "/v1/tickets", ticket(id, id, "R0"), nil)
		nearby(`"arrival"`)
		own := n.follow(t, "/v1/tickets/"+id+"/events")
		own(`"searching"`)
		other.insist("DELETE", "/v1/tickets/"+id, "", nil)
		nearby(`"departure"`)
		own(`"cancelled"`)
	}
}

func anyNodeKnowsAPlayersTicket(t *testing.T, f *fleet) {
	for i, n := range f.nodes {
		player, others := fmt.Sprint("unnamed", i), f.others(n)
		var first, again, ended domain.Ticket
		n.insist("POST", "/v1/tickets", ticket("", player, "R0"), &first)
		status := others[0].insist("POST", "/v1/tickets", ticket("", player, "R0"), &again)
		if status != http.StatusOK || again.ID != first.ID {
			t.Errorf("the repeat of %s got %d and %s", first.ID, status, again.ID)
		}
		cooldown := fmt.Sprintf(`{"until":%q}`, time.Now().Add(time.Hour).Format(time.RFC3339))
		status = others[1].insist("PUT", "/v1/players/"+player+"/cooldown", cooldown, nil)
		n.insist("GET", "/v1/tickets/"+first.ID, "", &ended)
		if ended.Reason != domain.ReasonPenalised {
			t.Errorf("after a cooldown got %d, %s is %s", status, first.ID, ended.State)
		}
	}
}

func rulesAreShared(t *testing.T, f *fleet) {
	for _, text := range []string{strings.Replace(rules, "100ms", "200ms", 1), rules} {
		must(0, os.WriteFile(f.nodes[0].rules, []byte(text), 0o600))
		f.nodes[0].Signal(syscall.SIGHUP)
		for _, n := range f.nodes {
			servertest.Await(t, "the node has the rules", func() bool {
				_, answer := n.send("GET", "/v1/rules", "")
				return strings.Contains(string(answer), "200ms") == (text != rules)
			})
		}
	}
}

func regionLimitIsShared(t *testing.T, f *fleet) {
	fill := fmt.Sprintf("INSERT INTO muster.owners SELECT 'duel', 'FULL' || n, 0, '', 0, '' FROM generate_series(1, %d) n", domain.MaxRegions-regions)
	must(0, servertest.Exec(f.postgres.URL("postgres"), fill))
	for _, n := range f.nodes {
		var problem json.RawMessage
		if n.insist("POST", "/v1/tickets", ticket("late", "late", "ANOTHER"), &problem); !strings.Contains(string(problem), "limit of 256 regions") {
			t.Errorf("one region too many got %s", problem)
		}
	}
	must(0, servertest.Exec(f.postgres.URL("postgres"), "DELETE FROM muster.owners WHERE region LIKE 'FULL%'"))
}

func grainsAreFreed(t *testing.T, f *fleet) {
	// spare counts the grains that run nothing.
	spare := func() (count int) {
		for _, n := range f.nodes {
			count += n.metric("muster_cluster_grains")
			count -= n.metric("muster_region_owned") + n.metric("muster_ratings_owned")
		}
		return count
	}
	refuse := func() { // a region that has only refused tickets retires at once
		if status := f.nodes[0].insist("POST", "/v1/tickets", ticket("twice", "parked0", "BRIEF"), nil); status != 409 {
			t.Fatalf("a busy player's ticket got %d", status)
		}
	}
	refuse()
	servertest.Await(f, "the region has retired", func() bool { return spare() > 0 })
	servertest.Await(f, "its grain is freed", func() bool { return spare() == 0 })
	refuse()
}

// regionsComeBack reads only metrics, since any other request would start a region itself.
func regionsComeBack(t *testing.T, f *fleet) {
	owner, _ := f.busiest()
	rest := f.others(owner)
	owner.Stop(syscall.SIGKILL)
	f.awaitOwned(regions, rest...)
	rest[0].Stop(syscall.SIGTERM)
	f.awaitOwned(regions, rest[1])
	if waiting := rest[1].metric("muster_waiting_tickets"); waiting != regions {
		t.Errorf("%d of %d tickets are waiting", waiting, regions)
	}
}

func TestQueuesOutliveAnUnreachableRegion(t *testing.T) {
	slow(t)
	t.Parallel()
	f := newFleet(t).launch()
	f.park(regions)
	owner, owned := f.busiest()
	defer owner.toStore.Cut()()
	// It is still a member, and each of its regions now waits for the store.
	for _, name := range owned {
		go f.others(owner)[0].send("POST", "/v1/tickets", ticket("stuck"+name, "stuck"+name, name))
	}
	servertest.Await(t, "just its regions are unreachable", func() bool {
		stats := f.regions(f.others(owner)[0])
		return len(stats) == regions && !slices.ContainsFunc(stats, func(r domain.RegionStats) bool {
			return r.Unreachable != slices.Contains(owned, r.Name) || !r.Unreachable && r.Tickets != 1
		})
	})
}
