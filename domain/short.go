package domain

import (
	"cmp"
	"slices"
)

// FewestPlayers is the size below which no match can start, however long its tickets wait.
func (q *Queue) FewestPlayers() (players int) {
	var sizes []int
	for _, team := range q.Shape() {
		sizes = append(sizes, loosest(team.MinSize, team.Seats))
	}
	slices.Sort(sizes)
	fewestTeams := min(len(sizes), loosest(q.MinTeams, len(sizes)))
	for _, size := range sizes[:fewestTeams] {
		players += size
	}
	return max(players, loosest(q.MinPlayers, 1))
}

// loosest reads a minimum that is the full number unless the rules lower it.
func loosest(minimum *Schedule, full int) int {
	if minimum == nil {
		return full
	}
	return int(minimum.Final())
}

func (q *Queue) checkShortStarts() *Error {
	hasMinimum := func(s Side) bool { return s.MinTeamSize != nil }
	short := q.MinTeams != nil || q.MinTeamSize != nil || slices.ContainsFunc(q.Sides, hasMinimum)
	needless := ErrInvalid.Errorf("bounds a short match, so it needs min_teams or min_team_size")
	switch {
	case !short && q.MinPlayers != nil:
		return needless.In("min_players")
	case !short && q.MaxSizeGap != nil:
		return needless.In("max_size_gap")
	}
	return cmp.Or(
		q.MinTeams.checkMinimum(1, q.Teams).in("min_teams"),
		q.MinTeamSize.checkMinimum(1, q.Seats()).in("min_team_size"),
		q.MinPlayers.checkMinimum(1, q.MatchSeats()).in("min_players"),
		q.checkSizeGap().in("max_size_gap"),
	)
}

// checkSizeGap wants some match that keeps max_size_gap, once every minimum has fallen.
func (q *Queue) checkSizeGap() *Error {
	if q.MaxSizeGap == nil {
		return nil
	}
	shape := q.Shape()
	for smallest := 1; smallest <= q.Seats(); smallest++ {
		largest := smallest + *q.MaxSizeGap
		var teams, players int
		for _, team := range shape {
			if team.Seats >= smallest && loosest(team.MinSize, team.Seats) <= largest {
				teams++
				players += min(team.Seats, largest)
			}
		}
		if teams >= loosest(q.MinTeams, q.Teams) && players >= loosest(q.MinPlayers, 1) {
			return nil
		}
	}
	return ErrInvalid.Errorf("no match of these sides has teams within %d of each other in size", *q.MaxSizeGap)
}
