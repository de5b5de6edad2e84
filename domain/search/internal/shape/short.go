package shape

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// short is the bounds on a match that starts with seats open.
type short struct {
	minTeams, minPlayers *domain.Schedule
	maxSizeGap           *int
	// Minimums are the schedules that let a match start short. A queue without any has only full matches.
	Minimums []*domain.Schedule
}

func shortOf(q *domain.Queue, teams []Team) short {
	minimums := []*domain.Schedule{q.MinTeams, q.MinPlayers}
	for _, t := range teams {
		minimums = append(minimums, t.minSize)
	}
	minimums = slices.DeleteFunc(slices.Compact(minimums), func(s *domain.Schedule) bool { return s == nil })
	return short{q.MinTeams, q.MinPlayers, q.MaxSizeGap, minimums}
}

// atLeast reads a minimum that is the full number unless the rules lower it.
func atLeast(minimum *domain.Schedule, waitS float64, full int) int {
	if minimum == nil {
		return full
	}
	return min(int(math.Round(minimum.After(waitS))), full)
}

// leastSize is the fewest players that a team with anybody in it may have, after a wait.
func (t *Team) leastSize(waitS float64) int { return atLeast(t.minSize, waitS, t.Size) }

// Fewest is a lower bound on the players of a match, after a wait.
func (s *Shape) Fewest(waitS float64) int {
	if len(s.Minimums) == 0 {
		return s.Seats
	}
	least := make([]int, 0, 32)
	for i := range s.Teams {
		least = append(least, s.Teams[i].leastSize(waitS))
	}
	slices.Sort(least)
	players := 0
	for _, size := range least[:atLeast(s.minTeams, waitS, len(least))] {
		players += size
	}
	if s.minPlayers != nil {
		players = max(players, atLeast(s.minPlayers, waitS, s.Seats))
	}
	return players
}

// Owed is a lower bound on the players who must still come before teams with so many
// free seats may start short. It is 0 only if they may start as they are.
func (s *Shape) Owed(free []int, waitS float64) (owed int) {
	teams, players, largest, smallestNew := 0, 0, 0, s.Seats
	for i := range s.Teams {
		largest = max(largest, s.Teams[i].Size-free[i])
	}
	even := 0 // the size that the largest team asks of the others
	if s.maxSizeGap != nil {
		even = largest - *s.maxSizeGap
	}
	for i := range s.Teams {
		size := s.Teams[i].Size - free[i]
		least := max(s.Teams[i].leastSize(waitS), even)
		if size == 0 {
			smallestNew = min(smallestNew, least)
			continue
		}
		teams++
		players += size
		owed += max(0, least-size)
	}
	owed += smallestNew * max(0, atLeast(s.minTeams, waitS, len(s.Teams))-teams)
	if s.minPlayers != nil {
		owed = max(owed, atLeast(s.minPlayers, waitS, s.Seats)-players)
	}
	return owed
}

// Divides reports whether so many players may make teams of the sizes that are allowed after a wait.
func (s *Shape) Divides(players int, waitS float64) bool {
	least, most := make([]int, 0, 32), make([]int, 0, 32)
	for i := range s.Teams {
		least = append(least, s.Teams[i].leastSize(waitS))
		most = append(most, s.Teams[i].Size)
	}
	slices.Sort(least)
	slices.Sort(most)
	mustBeEqual := s.maxSizeGap != nil && *s.maxSizeGap == 0
	low, high := 0, 0
	for teams := 1; teams <= len(s.Teams); teams++ {
		low += least[teams-1]
		high += most[len(most)-teams]
		if teams < atLeast(s.minTeams, waitS, len(s.Teams)) || mustBeEqual && players%teams != 0 {
			continue
		}
		if low <= players && players <= high {
			return true
		}
	}
	return false
}
