package search

import (
	"maps"
	"math/rand/v2"
)

// maxSides is how many names of sides a player's record keeps count of.
const maxSides = 16

// A SideHistory is what is remembered of the sides that a player has had in a queue.
type SideHistory struct {
	Games map[string]int `json:"games,omitempty"`
	Last  string         `json:"last,omitempty"`
	Run   int            `json:"run,omitempty"` // games in a row on the last one
}

// With returns the memory after one more game.
func (s SideHistory) With(side string) SideHistory {
	next := SideHistory{Games: map[string]int{}, Last: side, Run: 1}
	if _, known := s.Games[side]; known || len(s.Games) < maxSides {
		maps.Copy(next.Games, s.Games)
	}
	if next.Games[side]++; side == s.Last {
		next.Run = s.Run + 1
	}
	return next
}

// weariness is how much a player has had of a side. A third game running counts most.
func (s *SideHistory) weariness(side string) int {
	weariness := 2 * s.Games[side]
	if side == s.Last {
		weariness += 1 + 8*(s.Run-1)
	}
	return weariness
}

// orient shuffles the teams that are twins, by a draw that replays repeat, and
// then gives named sides to those who have had least of them.
func (c *credit) orient() {
	var draw rand.PCG
	draw.Seed(c.anchor.Seq, uint64(c.now))
	for i := range c.teams {
		twins, chosen := uint64(0), i
		for k := c.teams[i].twin; k <= i; k++ {
			if c.teams[k].twin == c.teams[i].twin {
				if twins++; draw.Uint64()%twins == 0 {
					chosen = k
				}
			}
		}
		c.swapTeams(i, chosen)
	}
	for i := range c.teams {
		for k := c.teams[i].twin; k < i; k++ {
			if a, b := &c.teams[i], &c.teams[k]; a.twin == b.twin && a.name != b.name &&
				c.weariness(a, b.name)+c.weariness(b, a.name) < c.weariness(a, a.name)+c.weariness(b, b.name) {
				c.swapTeams(i, k)
			}
		}
	}
}

func (c *credit) weariness(t *team, side string) (sum int) {
	for _, p := range c.draft.of(t) {
		if p.entry != nil {
			sum += p.particulars().sides.weariness(side)
		}
	}
	return sum
}

func (c *credit) swapTeams(i, k int) {
	a, b := c.draft.of(&c.teams[i]), c.draft.of(&c.teams[k])
	for seat := 0; seat < len(a) && i != k; seat++ {
		swap(&a[seat], &b[seat])
	}
}
