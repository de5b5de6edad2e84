package rating

import (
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
	case result.Outcome == domain.OutcomeLoss:
		places[0] = 1
	case result.Winner != nil:
		for t := range places {
			places[t] = 1
		}
		places[*result.Winner] = 0
	case len(result.Ranks) == 1: // a lone team has won only if it came first
		places[0], places[1] = min(result.Ranks[0]-1, 1), max(2-result.Ranks[0], 0)
	default:
		sorted := slices.Sorted(slices.Values(result.Ranks))
		for t, rank := range result.Ranks {
			places[t], _ = slices.BinarySearch(sorted, rank)
		}
	}
	return places
}

// lastOf is the places by which a leaver is rated: behind all the other teams.
func lastOf(teams, team int) []int {
	places := make([]int, max(teams, 2))
	places[team] = len(places) - 1
	return places
}

// Score is 1 for a team that came first alone, 0.5 for one that shared first place, and otherwise 0. A void game has none.
func Score(result domain.Result, team int) (score float64, ok bool) {
	teams := max(len(result.Ranks), team+1)
	if result.Winner != nil {
		teams = max(teams, *result.Winner+1)
	}
	places := Places(result, teams)
	if places == nil || places[team] > 0 {
		return 0, places != nil
	} else if slices.Contains(slices.Delete(places, team, team+1), 0) {
		return 0.5, true
	}
	return 1, true
}
