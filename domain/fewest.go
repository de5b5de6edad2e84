package domain

import "slices"

// FewestPlayers is the size below which no match can start, however long its tickets wait.
func (q *Queue) FewestPlayers() (players int) {
	loosest := func(minimum *Schedule, full int) int {
		if minimum == nil {
			return full
		}
		return int(minimum.Final())
	}
	var sizes []int
	for _, team := range q.Shape() {
		sizes = append(sizes, loosest(team.MinSize, team.Seats))
	}
	slices.Sort(sizes)
	for _, size := range sizes[:min(len(sizes), loosest(q.MinTeams, len(sizes)))] {
		players += size
	}
	return max(players, loosest(q.MinPlayers, 1))
}
