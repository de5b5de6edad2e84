package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

func partySizes(team []seat) (sizes []int) {
	for _, s := range team {
		if s.player == 0 {
			sizes = append(sizes, len(s.players))
		}
	}
	slices.Sort(sizes)
	return sizes
}

func TestPartiesThatAddUpAllPlay(t *testing.T) {
	t.Parallel()
	sizes := slices.Concat(slices.Repeat([]int{4}, 30), slices.Repeat([]int{3}, 20), slices.Repeat([]int{2}, 20))
	forSeeds(t, 5, func(r *rand.Rand) error {
		p := poolOf("team_size: 5, max_party: 5")
		for _, size := range sizes {
			p.add(party(size, player(1500))...)
		}
		r.Shuffle(len(sizes), func(i, k int) { sizes[i], sizes[k] = sizes[k], sizes[i] })
		if matches := p.wait(5 * time.Second); len(matches) != 10 {
			return fmt.Errorf("got %d matches, want 10", len(matches))
		} else if e := p.explain(p.waiting[0]); e.Reason != domain.ReasonPartySizes {
			return fmt.Errorf("a four is told %s: %s", e.Reason, e.Summary)
		}
		return p.err
	})
}

// fillsTwoTeams is an exact packing: it tracks every pair of sizes that two teams can reach.
func fillsTwoTeams(tickets []*ticket, size int) bool {
	var reached [17][17]bool
	reached[0][0] = true
	for _, t := range tickets {
		before, n := reached, len(t.players)
		for a := range size + 1 {
			for b := range size + 1 {
				reached[a][b] = before[a][b] || a >= n && before[a-n][b] || b >= n && before[a][b-n]
			}
		}
	}
	return reached[size][size]
}

func TestLikeTicketsLeaveNoMatchWhateverTheirSizes(t *testing.T) {
	t.Parallel()
	forSeeds(t, 600, func(r *rand.Rand) error {
		size := 2 + r.IntN(7)
		p := poolOf(paidUp + fmt.Sprintf("team_size: %d, max_party: %[1]d", size))
		var sizes []int
		for range 1 + r.IntN(4) {
			sizes = append(sizes, slices.Repeat([]int{1 + r.IntN(size)}, oneOf(r, 1, 1, 2, 3, 5, 20, 150))...)
		}
		if r.IntN(2) == 0 {
			r.Shuffle(len(sizes), func(i, k int) { sizes[i], sizes[k] = sizes[k], sizes[i] })
		}
		for _, size := range sizes {
			p.add(party(size, player(1500))...)
		}
		if p.drain(8 * time.Second); fillsTwoTeams(p.waiting, size) {
			left := map[int]int{}
			for _, t := range p.waiting {
				left[len(t.players)]++
			}
			return fmt.Errorf("teams of %d can be made of what is left, by size: %v", size, left)
		}
		return p.err
	})
}

func TestDuos(t *testing.T) {
	t.Parallel()
	t.Run("five make no match, and four with two solos do", func(t *testing.T) {
		p := newPool(t, "")
		for range 5 {
			p.add(party(2, player(1500))...)
		}
		if matches := p.wait(time.Minute); len(matches) > 0 {
			t.Fatal(matches)
		}
		p.solos(1500, 1500)
		for _, team := range p.only(t).teams {
			if got := partySizes(team); !slices.Equal(got, []int{1, 2, 2}) {
				t.Errorf("a team has parties of %v", got)
			}
		}
	})
	t.Run("whose roles make a ring put someone off their role", func(t *testing.T) {
		p := newPool(t, "")
		for _, roles := range [][2]string{{"top", "jgl"}, {"jgl", "mid"}, {"mid", "top"}, {"bot", "sup"}} {
			p.add(player(1500, roles[0]), player(1500, roles[1]))
		}
		p.add(player(1500, "bot"))
		p.add(player(1500, "sup"))
		if m := p.only(t); m.Cost.Roles == 0 {
			t.Errorf("%v costs nothing for roles", m)
		}
	})
	t.Run("meet those of their own inner spread", func(t *testing.T) {
		duos := [][2]float64{{2600, 400}, {1500, 1500}, {2590, 430}, {1510, 1510}}
		forSeeds(t, 24, func(r *rand.Rand) error {
			p := poolOf("team_size: 2")
			for _, i := range r.Perm(len(duos)) {
				p.add(player(duos[i][0]), player(duos[i][1]))
			}
			if matches := p.drain(time.Minute); len(matches) != 2 || laneGap(matches[0].teams[0], matches[0].teams[1]) > 30 {
				return fmt.Errorf("got %v", matches)
			}
			return p.err
		})
	})
	t.Run("face duos while max_party_difference is 0", func(t *testing.T) {
		p := newPool(t, paidUp+"team_size: 2, max_party_difference: {steps: {0s: 0, 20s: 1}}")
		p.add(party(2, player(1500))...)
		p.solos(1500, 1500)
		if m := p.only(t); m.at.Sub(epoch) != 20*time.Second {
			t.Errorf("got %v, want it at 20s", m)
		}
	})
}
