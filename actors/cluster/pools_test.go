//go:build unix && !race

package cluster_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/domain"
)

// play has four new players meet, and reports a result.
func (n *node) play(name string) {
	for i := range 4 {
		id := fmt.Sprint(name, i)
		n.insist("POST", "/v1/tickets", ticket(id, id, "EU"), nil)
	}
	var first domain.Ticket
	servertest.Await(n.fleet, "they are matched", func() bool {
		n.insist("GET", "/v1/tickets/"+name+"0", "", &first)
		return first.State == domain.TicketMatched
	})
	n.insist("POST", "/v1/matches/"+first.MatchID+"/result", `{"scores":[3,1]}`, nil)
}

func (n *node) pool(name string) (pool domain.PoolDetail) {
	n.insist("GET", "/v1/pools/"+name, "", &pool)
	return pool
}

func TestAPoolOutlivesItsRatingActor(t *testing.T) {
	t.Parallel()
	f := newFleet(t).launch()
	f.nodes[0].play("a")
	learned := f.nodes[1].pool("duel")
	rates := func(n *node) bool { return n.metric("muster_ratings_owned") == 1 }
	f.remove(f.nodes[slices.IndexFunc(f.nodes, rates)])
	if kept := f.nodes[0].pool("duel"); learned.Games != 1 || !reflect.DeepEqual(kept, learned) {
		t.Errorf("got %+v, and then %+v", learned, kept)
	}
	f.nodes[0].play("b")

	far := f.nodes[slices.IndexFunc(f.nodes, func(n *node) bool { return !rates(n) })]
	far.insist("POST", "/v1/pools/next/inherit", `{"from":"duel"}`, nil)
	if next := far.pool("next"); next.Games != 2 || next.Model != domain.RatingAdaptive {
		t.Errorf("the next season has %+v", next)
	}
	if status := far.insist("DELETE", "/v1/pools/next", "", nil); status != 200 || far.pool("next").Games != 0 {
		t.Errorf("deleting it got %d", status)
	}

	far.insist("PUT", "/v1/players/sure/ratings/duel", `{"mmr":1200,"uncertainty":10}`, nil)
	far.insist("PUT", "/v1/players/unsure/ratings/duel", `{"mmr":2000,"uncertainty":400}`, nil)
	far.insist("PUT", "/v1/rules", strings.Replace(rules, "}", ", rating: openskill}", 1), nil)
	var page struct{ Ratings []domain.PlayerRating }
	far.insist("GET", "/v1/pools/duel/ratings", "", &page)
	if page.Ratings[0].ID != "sure" {
		t.Errorf("under openskill the board is %+v", page.Ratings)
	}
}
