package storetest

import (
	"fmt"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain/search"
)

func erasedPlayersAreForgotten(s suite) {
	var b store.Batch
	for i := range 1200 { // more than one page
		p := store.Revise(nil, fmt.Sprint("p", i), epoch)
		recent := []search.PastMatch{{Opponents: []string{"ari", "bo"}}}
		p.Keep(store.InQueue{Queue: "ranked", Past: &store.Past{Recent: recent}})
		b.Players = append(b.Players, p)
	}
	s.commit(b)
	s.commit(store.Batch{Erasures: []store.Erasure{{Player: "ari"}, {Player: "ari"}, {Player: "bo", Pool: "ranked"}}})
	must(0, s.store.Compact(s.Context(), store.Horizon{}))
	players := must(s.store.ListPlayers(s.Context(), "", 2000))
	s.equal(len(players), len(b.Players))
	for _, p := range players {
		s.equal(p.Met(), []string{"bo"})
		s.equal(p.Seen, epoch)
	}

	again := store.Revise(players[0], players[0].ID, epoch) // ari came back, and they met
	again.Keep(b.Players[0].In("ranked"))
	s.commit(store.Batch{Players: []*store.Player{again}})
	must(0, s.store.Compact(s.Context(), store.Horizon{}))
	s.equal(must(s.store.Players(s.Context(), again.ID))[0].Met(), []string{"ari", "bo"})
}
