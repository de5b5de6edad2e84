package actors_test

import (
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func TestAMatchThatTimedOutTakesItsFirstResult(t *testing.T) {
	kept := store.Wrap(store.NewMemory(true))
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1, rating: elo"), Store: kept})
	ctx := t.Context()
	w.queue(1500, "")
	w.queue(1500, "")
	m := w.oneMatch(time.Second)
	w.pass(25 * time.Hour)
	w.want(must(w.Match(ctx, m.ID)).Result.Outcome, domain.OutcomeVoid)

	w.pass(6 * 24 * time.Hour)
	won, lost := domain.Result{Winner: new(0)}, domain.Result{Winner: new(1)}
	changes := must(w.ReportResult(ctx, m.ID, won))
	w.want(len(changes), 2)
	w.want(must(w.ReportResult(ctx, m.ID, won)), changes)
	w.want(w.player("p1").Ratings["ranked"].Games, 1)
	w.wantRefusal(refusal(w.ReportResult(ctx, m.ID, lost)), domain.ErrResultConflict)
	w.want(len(must(w.ReplaceResult(ctx, m.ID, lost))), 2)

	w.pass(2 * 24 * time.Hour)
	w.wantRefusal(refusal(w.Match(ctx, m.ID)), domain.ErrNotFound)
}

func TestALateResultMeetsTheRatingsOfItsOwnTime(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1, rating: elo"), ResultTimeout: time.Minute})
	ctx := t.Context()
	w.queue(1500, "")
	w.queue(1500, "")
	m := w.oneMatch(time.Second)
	w.pass(10 * time.Minute)
	winner := m.Teams[0].Players[0].ID
	must(0, w.SetRating(ctx, winner, "ranked", domain.Rating{MMR: 2300, Games: 50}))
	must(w.ReportResult(ctx, m.ID, domain.Result{Winner: new(0)}))
	if mmr := w.player(winner).Ratings["ranked"].MMR; mmr <= 2300 || mmr > 2301 {
		t.Errorf("a sure favourite went from 2300 to %v", mmr)
	}
}
