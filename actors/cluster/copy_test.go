//go:build unix && !race

package cluster_test

import (
	"fmt"
	"net/http"
	"syscall"
	"testing"

	"github.com/muster/muster/actors/internal/servertest"
)

func TestACopyOfTheStoreNeverJoins(t *testing.T) {
	slow(t)
	t.Parallel()
	f := newFleet(t)
	original := f.add()
	f.settle()
	original.Stop(syscall.SIGTERM)
	must(0, servertest.Exec(f.postgres.URL("template1"), "CREATE DATABASE copy TEMPLATE postgres"))
	original.start()
	stranger := f.add("MUSTER_STORE=" + f.postgres.URL("copy"))
	servertest.Await(t, "both are ready", func() bool { return original.ready() && stranger.ready() })

	for i := range 10 {
		id := fmt.Sprint("t", i)
		maker, other := original, stranger
		if i%2 == 1 {
			maker, other = other, maker
		}
		maker.insist("POST", "/v1/tickets", ticket(id, id, fmt.Sprint("R", i)), nil)
		here, there := maker.insist("GET", "/v1/tickets/"+id, "", nil), other.insist("GET", "/v1/tickets/"+id, "", nil)
		if here != http.StatusOK || there != http.StatusNotFound {
			t.Errorf("%s reads as %d where it was made, and as %d in the other store", id, here, there)
		}
	}
	for _, n := range f.nodes {
		if members := n.metric("muster_cluster_members"); members != 1 {
			t.Errorf("%s sees %d members", n.address, members)
		}
	}
}
