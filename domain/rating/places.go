package rating

import (
	"cmp"
	"iter"
	"slices"

	"github.com/muster/muster/domain"
)

// Places returns for each of so many teams how many finished ahead of it, or nil for a void
// game. Behind a winner the others tie. A lone team's opponent has a place too, after its own.
func Places(result domain.Result, teams int) []int {
	places := make([]int, max(teams, 2))
	switch {
	case result.Outcome == domain.OutcomeVoid:
		return nil
	case result.Outcome == domain.OutcomeDraw:
	case result.Outcome == domain.OutcomeLoss:
		places[0] = 1
	case result.Winner != nil:
		for t := range places {
			places[t] = 1
		}
		places[*result.Winner] = 0
	case len(result.Ranks) == 1: // a lone team has won only if it came first
		places[0], places[1] = min(result.Ranks[0]-1, 1), max(2-result.Ranks[0], 0)
	case result.Ranks != nil:
		placeBy(places, result.Ranks, cmp.Compare)
	default:
		placeBy(places, result.Scores, func(a, b float64) int { return cmp.Compare(b, a) })
	}
	return places
}

// placeBy fills in places from a figure for each team. The order puts the best figure first.
func placeBy[T any](places []int, figures []T, order func(a, b T) int) {
	sorted := slices.Clone(figures)
	slices.SortFunc(sorted, order)
	for t, figure := range figures {
		places[t], _ = slices.BinarySearchFunc(sorted, figure, order)
	}
}

// lastOf is the places by which a leaver is rated: behind all the other teams.
func lastOf(teams, team int) []int {
	places := make([]int, max(teams, 2))
	places[team] = len(places) - 1
	return places
}

// points is 1 if a team finished ahead of another, 0.5 if they tied, and otherwise 0.
func points(places []int, team, other int) float64 {
	return float64(1+cmp.Compare(places[other], places[team])) / 2
}

// A Pair is two teams of one game, seen from the first.
type Pair struct {
	// Chance is how likely the first was to finish ahead.
	Chance float64
	// Points is 1 if it did, 0.5 if they tied, and otherwise 0.
	Points float64
}

// Pairs yields each pair of a game's teams whose order a result tells, given their [Learned.Chances].
// A lone team makes one with its fixed opponent. A winner alone tells nothing of the order among the others.
func Pairs(chances []float64, result domain.Result) iter.Seq[Pair] {
	return func(yield func(Pair) bool) { pairs(chances, result, Places(result, len(chances)), yield) }
}

func pairs(chances []float64, result domain.Result, places []int, yield func(Pair) bool) {
	if len(chances) == 1 {
		chances = []float64{chances[0], 1 - chances[0]}
	}
	for a := range places {
		for b := a + 1; b < len(places); b++ {
			if result.Winner != nil && places[a] == places[b] {
				continue
			}
			if !yield(Pair{chances[a] / (chances[a] + chances[b]), points(places, a, b)}) {
				return
			}
		}
	}
}
