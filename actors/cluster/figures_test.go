//go:build unix && !race

package cluster_test

import (
	"bytes"
	"testing"

	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/postgres"
	"github.com/muster/muster/domain"
)

func TestRecentFiguresAndLastSearchesOutliveARegionsOwner(t *testing.T) {
	slow(t)
	t.Parallel()
	f := newFleet(t).launch()
	f.nodes[0].play("a")
	f.nodes[0].insist("POST", "/v1/tickets", ticket("gone", "gone", "EU"), nil)
	f.nodes[0].insist("DELETE", "/v1/tickets/gone", "", nil)
	kept := must(postgres.Open(t.Context(), f.postgres.URL("postgres")))
	defer kept.Close()
	servertest.Await(f, "the region has stored its figures", func() bool {
		lesson := must(store.Unwrap(kept).Learned(t.Context(), store.KeyOf("duel", "EU")))
		return bytes.Contains(lesson, []byte(`"played"`))
	})
	owner, _ := f.busiest()
	f.remove(owner)

	var view domain.RegionView
	servertest.Await(f, "another node has the region", func() bool {
		return f.nodes[0].insist("GET", "/v1/queues/duel/regions/EU", "", &view) == 200
	})
	if view.Recent.Matches != 1 || len(view.Matches) != 1 || view.Matches[0].State != domain.MatchFinished {
		t.Errorf("the new owner has %+v and %+v", view.Recent, view.Matches)
	}
	for player, state := range map[string]domain.TicketState{"a0": domain.TicketMatched, "gone": domain.TicketCancelled} {
		var p domain.Profile
		f.nodes[1].insist("GET", "/v1/players/"+player, "", &p)
		if p.LastSearch == nil || p.LastSearch.State != state || p.LastSearch.TicketID != player {
			t.Errorf("%s has the last search %+v", player, p.LastSearch)
		}
	}
}
