package storetest

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func historyKeepsTheLast(s suite) {
	var all []domain.RatingChange
	revisions := map[string]int{}
	for _, size := range []int{3, 2 * store.HistoryLength, 1, 7} {
		var b store.Batch
		for range size {
			n, pool := len(all), "Ranked"
			if n%5 == 0 {
				pool = "duel"
			}
			revisions[pool]++
			c := domain.RatingChange{Player: "ari", Pool: pool, MatchID: "m", At: epoch.Add(time.Duration(n)), Before: float64(n), After: float64(n + 1)}
			all, b.Ratings = slices.Insert(all, 0, c), append(b.Ratings, store.Rating{Player: "ari", Pool: pool, Revision: revisions[pool], Cause: &c})
		}
		s.commit(b)
		s.equal(must(s.store.History(s.Context(), "ari")), all[:min(len(all), store.HistoryLength)])
	}
	for _, revision := range []int{1, revisions["duel"], revisions["duel"] + 2} {
		if err := s.store.Commit(s.Context(), &store.Batch{Ratings: []store.Rating{{Player: "ari", Pool: "DUEL", Revision: revision}}}); !errors.Is(err, store.ErrConflict) {
			s.Errorf("revision %d after %d: got %v, want a conflict", revision, revisions["duel"], err)
		}
	}
	s.commit(store.Batch{Erasures: []store.Erasure{{Player: "ari", Pool: "ranked"}}})
	s.equal(must(s.store.History(s.Context(), "ari"))[0].Pool, "duel")
	s.equal(must(s.store.Pools(s.Context())), []domain.Pool{{Name: "duel", Players: 1}})
}

func boardsAreInOrder(s suite) {
	b := store.Batch{Ratings: []store.Rating{{Player: "x", Pool: "other", Score: 99, Revision: 1}}}
	for i, score := range []float64{5, -1.5, 9, 5, 0, 5} {
		b.Ratings = append(b.Ratings, store.Rating{Player: string(rune('a' + i)), Pool: "Ranked", Rating: domain.Rating{Games: i}, Score: score, Revision: 1})
	}
	s.commit(b)
	d := b.Ratings[4]
	for want, board := range map[string]store.Board{
		"cadfeb": {}, "feb": {Past: d}, "ac": {Past: d, Backward: true}, "dfe": {MinGames: 3}, "ef": {Past: d, ByPlayer: true},
	} {
		var got strings.Builder
		board.Pool, board.Limit = "RANKED", 4
		for _, r := range must(s.store.Board(s.Context(), board)) {
			got.WriteString(r.Player)
		}
		s.equal(got.String(), want[:min(4, len(want))])
		s.equal(must(s.store.Count(s.Context(), board)), len(want))
	}
	s.equal(must(s.store.Pools(s.Context())), []domain.Pool{{Name: "other", Players: 1}, {Name: "Ranked", Players: 6}})
}
