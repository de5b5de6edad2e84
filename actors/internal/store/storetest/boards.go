package storetest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/board"
	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// leaderboardsAreRanked holds the pages of many boards to a plain sort of their ratings.
func leaderboardsAreRanked(s suite) {
	random := rand.New(rand.NewPCG(1, 2))
	counts := []int{0, 1, 4, 5, 6, 11, 12, 13, 15, 70, 999, 1000, 1200}
	all := make([]store.Rating, 120)
	for i := range all {
		r := &all[i]
		r.Player = fmt.Sprintf("p%03d", i)
		r.Pool = "Ladder"
		r.Revision = 1
		r.Rating = domain.Rating{MMR: float64(random.IntN(25)), Games: counts[random.IntN(len(counts))], Placed: i%5 == 0}
		r.Score = r.MMR
		if i%4 > 0 {
			r.PlayedAt = epoch.Add(time.Duration(random.IntN(3)) * time.Hour)
		}
	}
	s.commit(store.Batch{Ratings: all})
	for range 40 {
		b := board.Board{Store: s.store, Pool: "LADDER", ByID: random.IntN(6) == 0}
		b.Ladder.Model = []domain.RatingModel{domain.RatingAdaptive, domain.RatingAdaptive, domain.RatingElo}[random.IntN(3)]
		b.Ladder.PlacementGames = counts[random.IntN(len(counts)-1)]
		b.MinGames = random.IntN(2) * counts[random.IntN(len(counts))]
		if random.IntN(3) == 0 {
			b.ActiveSince = epoch.Add(time.Hour)
		}
		want := ranked(all, &b)
		limit := 3 + random.IntN(30)
		s.equal(s.pagesFrom(&b, must(b.After(s.Context(), nil, limit)), limit), want)
		if b.ByID || len(want) == 0 {
			continue
		}
		at := random.IntN(len(want))
		own := all[slices.IndexFunc(all, func(r store.Rating) bool { return r.Player == want[at].ID })]
		first := max(0, min(at-limit/2, len(want)-limit))
		s.equal(s.pagesFrom(&b, must(b.Around(s.Context(), &own, limit)), limit), want[first:])
	}
}

func (s suite) pagesFrom(b *board.Board, page board.Page, limit int) (rows []domain.PlayerRating) {
	rows = append(rows, page.Ratings...)
	for page.Next != "" {
		cursor, _ := board.ParseCursor(page.Next, b.ByID)
		page = must(b.After(s.Context(), cursor, limit))
		rows = append(rows, page.Ratings...)
	}
	return rows
}

// ranked makes a board of ratings that are in the order of their ids.
func ranked(all []store.Rating, b *board.Board) (rows []domain.PlayerRating) {
	standing := func(r domain.Rating) float64 {
		if b.Ladder.Model == domain.RatingAdaptive && ladder.Provisional(r, b.Ladder.PlacementGames) {
			return r.MMR - domain.MaxMMR
		}
		return r.MMR
	}
	for _, r := range all {
		if r.Games >= b.MinGames && !r.PlayedAt.Before(b.ActiveSince) {
			rows = append(rows, domain.PlayerRating{ID: r.Player, Rating: b.Ladder.Show(r.Rating)})
		}
	}
	if b.ByID {
		return rows
	}
	slices.SortStableFunc(rows, func(x, y domain.PlayerRating) int {
		return cmp.Compare(standing(y.Rating), standing(x.Rating))
	})
	for i := range rows {
		rows[i].Rank = 1 + slices.IndexFunc(rows, func(r domain.PlayerRating) bool {
			return standing(r.Rating) == standing(rows[i].Rating)
		})
	}
	return rows
}
