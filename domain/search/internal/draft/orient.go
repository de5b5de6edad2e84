package draft

import "math/rand/v2"

// Orient shuffles the teams that are twins, by a draw that replays repeat, and then gives named sides to
// those who have had least of them. Twins has, for each team, the first that the rules cannot tell from it.
func (d *Draft) Orient(twins []int) {
	var draw rand.PCG
	draw.Seed(d.Candidates[0].Entry.Seq, uint64(d.Now))
	for team, twin := range twins {
		chosen, choices := team, uint64(0)
		for other := twin; other <= team; other++ {
			if twins[other] != twin {
				continue
			}
			choices++
			if draw.Uint64()%choices == 0 {
				chosen = other
			}
		}
		d.swapTeams(team, chosen)
	}
	for team, twin := range twins {
		for other := twin; other < team; other++ {
			if twins[other] == twin && d.betterSwapped(team, other) {
				d.swapTeams(team, other)
			}
		}
	}
}

func (d *Draft) betterSwapped(a, b int) bool {
	first, second := d.Shape.Teams[a].Name, d.Shape.Teams[b].Name
	return first != second && d.exposure(a, second)+d.exposure(b, first) < d.exposure(a, first)+d.exposure(b, second)
}

func (d *Draft) exposure(team int, side string) (sum int) {
	for _, s := range d.Team(team) {
		if s.Taken() {
			sum += s.Player.Sides.Exposure(side)
		}
	}
	return sum
}

func (d *Draft) swapTeams(a, b int) {
	if a == b {
		return
	}
	for seat := range d.Shape.Teams[a].Size {
		d.Swap(d.Shape.Teams[a].First+seat, d.Shape.Teams[b].First+seat)
	}
}
