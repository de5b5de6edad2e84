package storetest

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

func historyKeepsTheLast(s suite) {
	var all []domain.RatingChange
	revisions := map[string]int{}
	for _, size := range []int{3, 2 * store.HistoryLength, 1, 7} {
		var b store.Batch
		for range size {
			n := len(all)
			pool := "Ranked"
			if n%5 == 0 {
				pool = "duel"
			}
			revisions[pool]++
			c := domain.RatingChange{
				Player:  "ari",
				Pool:    pool,
				MatchID: "m",
				At:      epoch.Add(time.Duration(n)),
				Before:  float64(n),
				After:   float64(n + 1),
			}
			all = slices.Insert(all, 0, c)
			b.Ratings = append(b.Ratings, store.Rating{Player: "ari", Pool: pool, Revision: revisions[pool], Cause: &c})
		}
		s.commit(b)
		s.equal(must(s.store.History(s.Context(), "ari")), all[:min(len(all), store.HistoryLength)])
	}
	for _, revision := range []int{1, revisions["duel"], revisions["duel"] + 2} {
		stale := &store.Batch{Ratings: []store.Rating{{Player: "ari", Pool: "DUEL", Revision: revision}}}
		if err := s.store.Commit(s.Context(), stale); !errors.Is(err, store.ErrConflict) {
			s.Errorf("revision %d after %d: got %v, want a conflict", revision, revisions["duel"], err)
		}
	}
	s.commit(store.Batch{Erasures: []store.Erasure{{Player: "ari", Pool: "ranked"}}})
	s.equal(must(s.store.History(s.Context(), "ari"))[0].Pool, "duel")
	s.equal(must(s.store.CountPools(s.Context())), []domain.Pool{{Name: "duel", Players: 1}})
}

func boardsAreInOrder(s suite) {
	b := store.Batch{Ratings: []store.Rating{{Player: "x", Pool: "other", Score: 99, Revision: 1}}}
	for i, score := range []float64{5, -1.5, 9, 5, 0, 5} {
		b.Ratings = append(b.Ratings, store.Rating{
			Player:   string(rune('a' + i)),
			Pool:     "Ranked",
			Rating:   domain.Rating{Games: i},
			Score:    score,
			Revision: 1,
		})
	}
	s.commit(b)
	d := new(b.Ratings[4].Mark())
	for want, board := range map[string]store.Board{
		"cadfeb": {},
		"feb":    {Past: d},
		"ac":     {Past: d, Backward: true},
		"dfe":    {MinGames: 3},
		"ef":     {Past: d, ByPlayer: true},
	} {
		var got strings.Builder
		board.Pool = "RANKED"
		board.Limit = 4
		for _, r := range must(s.store.Board(s.Context(), board)) {
			got.WriteString(r.Player)
		}
		s.equal(got.String(), want[:min(4, len(want))])
		s.equal(must(s.store.Count(s.Context(), board)), len(want))
	}
	pools := must(s.store.CountPools(s.Context()))
	s.equal(pools, []domain.Pool{{Name: "other", Players: 1}, {Name: "Ranked", Players: 6}})
}

func poolsAreKeptWithTheirRatings(s suite) {
	pool := &store.Pool{Key: "ranked", Revision: 1, Ladder: ladder.Unused(), Learned: rating.Learned{Games: 3, Level: 0.1}}
	r := store.Rating{
		Player: "ari", Pool: "Ranked", Rating: domain.Rating{MMR: 1500, Games: 2, Placed: true, Tier: "Gold"},
		Traces:   rating.Traces{Volatility: 0.1, MarginWeight: -0.2, PerformanceWeight: 0.3, Gain: 1e-9},
		PlayedAt: epoch, Origin: 77, WasSet: true, Revision: 1,
	}
	for range 2 {
		s.commit(store.Batch{Pools: []*store.Pool{pool}, Ratings: []store.Rating{r}})
		s.equal(must(s.store.Pools(s.Context(), "other", "ranked")), []*store.Pool{nil, pool})
		s.equal(must(s.store.Ratings(s.Context(), "ari")), []*store.Ratings{{Pools: []store.Rating{r}}})
		pool = &store.Pool{Key: "ranked", Revision: 2, Unsorted: true}
		r = store.Rating{Player: "ari", Pool: "Ranked", Origin: 78, Revision: 2}
	}
	lost := store.Batch{Pools: []*store.Pool{{Key: "ranked", Revision: 3}}, Ratings: []store.Rating{r}}
	if err := s.store.Commit(s.Context(), &lost); !errors.Is(err, store.ErrConflict) {
		s.Errorf("got %v, want a conflict", err)
	}
	s.equal(must(s.store.Pools(s.Context(), "ranked")), []*store.Pool{pool})
}
