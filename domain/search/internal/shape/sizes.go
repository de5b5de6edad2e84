package shape

import (
	"maps"
	"slices"
)

// SizesFor lists the sizes that the teams may have after a wait, if so many play. It groups those that share out the
// open seats equally evenly, the most even first. Of teams that are twins, the earlier is never the smaller.
// It tries every size of every team, and so is for small shapes.
func (s *Shape) SizesFor(players int, waitS float64, twins []int) (groups [][][]int) {
	byUnevenness := map[int][][]int{}
	sizes, free := make([]int, len(s.Teams)), make([]int, len(s.Teams))
	var choose func(team, left, unevenness int)
	choose = func(team, left, unevenness int) {
		if team == len(s.Teams) {
			if left == 0 && (players == s.Seats || s.Owed(free, waitS) == 0) {
				byUnevenness[unevenness] = append(byUnevenness[unevenness], slices.Clone(sizes))
			}
			return
		}
		most := min(left, s.Teams[team].Size)
		for earlier := range team {
			if twins[earlier] == twins[team] {
				most = min(most, sizes[earlier])
			}
		}
		for size := range most + 1 {
			sizes[team], free[team] = size, s.Teams[team].Size-size
			choose(team+1, left-size, unevenness+free[team]*free[team])
		}
	}
	choose(0, players, 0)
	for _, unevenness := range slices.Sorted(maps.Keys(byUnevenness)) {
		groups = append(groups, byUnevenness[unevenness])
	}
	return groups
}
