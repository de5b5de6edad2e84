package sim

import (
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// A Lesson is how well ratings knew hidden skill, once the players had so many games each on average.
type Lesson struct {
	Games       int
	Correlation float64 // Spearman's
}

func (l *loop) learn() {
	if games := l.seatsPlayed / len(l.players); games >= len(l.learning) {
		mmr, skill := make([]float64, len(l.players)), make([]float64, len(l.players))
		for i, p := range l.players {
			mmr[i], skill[i] = p.MMR, p.Skill
		}
		l.learning = append(l.learning, Lesson{games, stat.Correlation(ranks(mmr), ranks(skill), nil)})
	}
}

// ranks gives equal values the mean of their places.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	ranked := make([]float64, len(values))
	for i, v := range values {
		below := sort.SearchFloat64s(sorted, v)
		upTo := sort.Search(len(sorted), func(n int) bool { return sorted[n] > v })
		ranked[i] = float64(below+upTo) / 2
	}
	return ranked
}
