package study

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/bench/internal/report"
	"github.com/muster/muster/bench/internal/scenario"
	"github.com/muster/muster/bench/internal/sim"
	"github.com/muster/muster/domain"
)

// gamesToReach returns the games a player after which ratings first had a correlation with skill, or NaN.
func gamesToReach(correlation float64) func([]sim.Lesson) float64 {
	return func(lessons []sim.Lesson) float64 {
		if i := slices.IndexFunc(lessons, func(l sim.Lesson) bool { return l.Correlation >= correlation }); i >= 0 {
			return float64(lessons[i].Games)
		}
		return math.NaN()
	}
}

// everyRunReaches is missing unless they all got there, since a mean of the quick ones would flatter.
func everyRunReaches(runs [][]sim.Lesson, correlation float64) report.Cell {
	games := gamesToReach(correlation)
	if slices.ContainsFunc(runs, func(lessons []sim.Lesson) bool { return math.IsNaN(games(lessons)) }) {
		return report.Missing()
	}
	return report.MeanOf(runs, 1, games)
}

func ratings(ctx context.Context, p Plan) (report.Section, error) {
	var settings []setting
	for _, search := range bothSearches {
		for _, model := range []domain.RatingModel{domain.RatingElo, domain.RatingOpenSkill} {
			settings = append(settings, vary(builtIn("loop", time.Hour, 0), func(_ *scenario.Scenario, q *domain.Queue) {
				q.Search, q.Rating = search, model
			}, report.Label(string(model)+", "+string(search))))
		}
	}
	results, err := repeat(ctx, p, "ratings", settings, func(r *sim.Record) []sim.Lesson { return r.Learning })
	table := report.NewTable("ratings", "Games a player until ratings reach a rank correlation with hidden skill", "variant correlation games")
	curve := report.NewTable("ratings_curve", "the rank correlation, by games a player", "variant games correlation")
	for i, runs := range results {
		for _, correlation := range []float64{0.3, 0.4, 0.5, 0.6, 0.7} {
			table.Add(settings[i].row(report.Number(correlation, 1), everyRunReaches(runs, correlation))...)
		}
		shortest := slices.MinFunc(runs, func(a, b []sim.Lesson) int { return len(a) - len(b) })
		for n := 0; n < len(shortest); n += 3 {
			curve.Add(settings[i].row(report.Count(shortest[n].Games), report.MeanOf(runs, 3, func(lessons []sim.Lesson) float64 { return lessons[n].Correlation }))...)
		}
	}
	return report.Section{
		Heading: "Ratings",
		Tables:  []*report.Table{table},
		Data:    []*report.Table{curve},
		Figures: []report.Figure{report.Chart{
			Name: "ratings", Title: "How fast ratings find hidden skill", X: "games a player", Y: "rank correlation of MMR with skill",
			Series: curve.SeriesBy("variant", "games", "correlation"),
		}},
		Notes: []string{"The closed loop for an hour, with ratings that start unrelated to hidden skill. A dash means that some run never got there. " +
			"The 5v5 write-up uses Elo, and names ratings with an uncertainty as future work, so there is no published figure."},
	}, err
}
