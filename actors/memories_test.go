package actors_test

import (
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
)

// remembering is a world under a rematch rule, and a way to see whom a player remembers.
func remembering(t *testing.T, keys string) (w *world, met func(player string) []string) {
	kept := store.NewMemory(true)
	w = newWorld(t, actors.Options{Rules: rules("team_size: 1, rematch: {last: 1}" + keys), Store: store.Wrap(kept)})
	return w, func(player string) []string { return must(kept.Players(t.Context(), player))[0].Met() }
}

func TestAnAbortGivesBackTheMemoryBeforeItButNobodyErased(t *testing.T) {
	w, met := remembering(t, "")
	again := w.ticket(1500, "")
	playAnother := func() string {
		again.ID += "-again"
		must(w.create(again))
		w.queue(1500, "")
		return w.oneMatch(time.Second).ID
	}
	playAnother()
	must(w.AbortMatch(t.Context(), playAnother(), nil, false))
	w.want(met("p1"), []string{"p2"})

	last := playAnother()
	must(0, w.ErasePlayer(t.Context(), "p2"))
	must(w.AbortMatch(t.Context(), last, nil, false))
	w.want(len(met("p1")), 0)
}

func TestAJoinerDoesNotRememberAPlayerWhoWasErased(t *testing.T) {
	w, met := remembering(t, ", teams: 3")
	for range 3 {
		w.queue(1500, "")
	}
	m := w.oneMatch(time.Second)
	must(0, w.ErasePlayer(t.Context(), "p1"))
	must(w.Backfill(t.Context(), m.ID, []string{"p3"}, 0))
	w.queue(1500, "")
	w.pass(time.Second)
	w.want(met("p4"), []string{"p2"})
}
