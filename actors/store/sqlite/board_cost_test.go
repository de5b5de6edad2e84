//go:build unix

package sqlite

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// BenchmarkBoards measures the processor time of a page of 100 in pools of a million.
func BenchmarkBoards(b *testing.B) {
	now, random := time.Now(), rand.New(rand.NewPCG(1, 1))
	const day = 24 * time.Hour
	b.Run("played", func(b *testing.B) { // in the last two years, and half of them fewer than 14 games
		measureBoards(b, func(r *store.Rating, _ int) {
			r.Games = 1 + int(random.ExpFloat64()*20)
			r.PlayedAt = now.Add(-time.Duration(random.Float64() * float64(730*day)))
		})
	})
	b.Run("reset", func(b *testing.B) { // since when 50 have played
		measureBoards(b, func(r *store.Rating, n int) {
			if n%20_000 == 0 {
				r.Games, r.PlayedAt = 12, now
			}
		})
	})
	b.Run("deserted", func(b *testing.B) { // by all but 50
		measureBoards(b, func(r *store.Rating, n int) {
			r.Games, r.PlayedAt = 30, now.Add(-365*day)
			if n%20_000 == 0 {
				r.PlayedAt = now
			}
		})
	})
}

func measureBoards(b *testing.B, describe func(r *store.Rating, n int)) {
	ctx, kept, random := b.Context(), must(Open(b.TempDir())), rand.New(rand.NewPCG(2, 2))
	defer kept.Close()
	ratings := make([]store.Rating, 1_000_000)
	for n := range ratings {
		r := &ratings[n]
		r.Player, r.Pool, r.Revision = fmt.Sprintf("%016x", n), "ranked", 1
		r.MMR = 1 + random.Float64()*3000
		r.Score = r.MMR
		describe(r, n)
	}
	ratings = append(ratings, store.Rating{Player: "last", Pool: "ranked", Revision: 1})
	pool := &store.Pool{Key: "ranked", Revision: 1, Ladder: ladder.Of(domain.DefaultQueue())}
	for some := range slices.Chunk(ratings, 200_000) {
		must(0, store.Unwrap(kept).Commit(ctx, &store.Batch{Ratings: some, Pools: []*store.Pool{pool}}))
	}
	engine := must(actors.StartIdle(ctx, kept))
	defer engine.Close()
	for b.Loop() {
		for name, f := range map[string]actors.RatingFilter{
			"top-ms": {}, "around-last-ms": {Around: "last"}, "min-games-ms": {MinGames: 10},
			"active-ms": {ActiveWithin: 720 * time.Hour}, "by-id-ms": {ByID: true, MinGames: 1},
		} {
			read := func() {
				_, _, err := engine.Ratings(ctx, "ranked", f)
				must(0, err)
			}
			b.ReportMetric(min(cpuOf(read), cpuOf(read), cpuOf(read))/1000, name)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkMillion measures the processor time of loading a million ratings with
// random ids, and of sorting them again for another model.
func BenchmarkMillion(b *testing.B) {
	ctx, random, ratings := b.Context(), rand.New(rand.NewPCG(3, 3)), map[string]domain.Rating{}
	for len(ratings) < 1_000_000 {
		ratings[fmt.Sprintf("%016x", random.Uint64())] = domain.Rating{MMR: random.Float64() * 3000, Games: 1}
	}
	rules := must(domain.ParseRules([]byte("queues: {ranked: {rating: openskill}}")))
	for b.Loop() {
		kept := must(Open(b.TempDir()))
		b.ReportMetric(cpuOf(func() { must(0, actors.LoadRatings(ctx, kept, "ranked", ratings)) })/1e6, "load-s")
		b.ReportMetric(cpuOf(func() {
			engine := must(actors.Start(ctx, actors.Options{Store: kept, Rules: rules}))
			_, _, err := engine.Ratings(ctx, "ranked", actors.RatingFilter{})
			must(0, errors.Join(err, engine.Close()))
		})/1e6, "sort-s")
		must(0, kept.Close())
	}
	b.ReportMetric(0, "ns/op")
}
