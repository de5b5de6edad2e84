package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain/search"
)

func TestTicketsInOneAnothersWindowsPlayBeforeOneTimesOut(t *testing.T) {
	t.Parallel()
	const chess = "team_size: 1, mmr_window: {steps: {0s: 100, 10s: 200, 30s: 400}}, timeout: 2m"
	t.Run("two who could never pay", func(t *testing.T) {
		p := newPool(t, chess)
		p.asleep = map[*search.Entry]search.Sleeper{}
		p.solos(1310, 1690)
		if m := p.only(t); m.at.Sub(epoch) != 118*time.Second {
			t.Errorf("got %v, want it two seconds before the timeout", m)
		}
	})
	t.Run("but nobody is drawn beyond their own window for that", func(t *testing.T) {
		p := newPool(t, chess)
		p.solos(1310)
		p.wait(110 * time.Second)
		p.solos(1690)
		if matches := p.wait(time.Minute); len(matches) > 0 {
			t.Errorf("got %v", matches)
		}
	})
	t.Run("in any game", func(t *testing.T) {
		forSeeds(t, 100, func(r *rand.Rand) error {
			keys := append(randomKeys(r, smallShapes), "patience: 24h", "timeout: 12s")
			return randomGame(r, keys, 2+r.IntN(9), time.Second).check(func(g game) error {
				p := g.play(g.pool(), 11*time.Second)
				p.MutualWindows = true // for the referee
				return p.leftOver()
			})
		})
	})
}

func TestAShelteredPlayerMeetsOnlyThoseInTheirOwnWindow(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+"team_size: 1")
	p.solos(2450)
	p.wait(5 * time.Minute)
	p.standings["new"] = search.Standing{Sheltered: true}
	p.add(with(player(1500), `"id": "new"`))
	if m := p.only(t); m.at.Sub(epoch) != 8*time.Minute {
		t.Errorf("got %v, want it once the newcomer has waited 3m", m)
	}
}

func TestAPartyIsBalancedAtItsLearnedStrength(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+wide+"team_size: 3, rating: elo")
	for i := range 2 {
		p.standings[fmt.Sprint("friend", i)] = search.Standing{Bonus: 100}
	}
	p.add(with(player(1500), `"id": "friend0"`), with(player(1500), `"id": "friend1"`))
	p.solos(1300, 1500, 1500, 1500)
	if m := p.only(t); m.Cost.TeamGap > 0.01 {
		t.Errorf("got %v at a price of %v for its gap, want the weakest with the friends, and no gap", m, m.Cost.TeamGap)
	}
}

func TestALastCallIsHeardBehindOthersThatFail(t *testing.T) {
	t.Parallel()
	forSeeds(t, 8, func(r *rand.Rand) error {
		p := poolOf("team_size: 5, max_team_gap: 0, patience: 24h, timeout: 5s, mmr_window: 500")
		for range 20 {
			p.solos(500 + 400*r.Float64())
		}
		for range 5 {
			mmr := float64(3000 + r.IntN(400))
			p.solos(mmr, mmr)
		}
		if matches := p.wait(5 * time.Second); !slices.ContainsFunc(matches, func(m match) bool { return m.Anchor.MMR >= 3000 }) {
			return fmt.Errorf("got %v", matches)
		}
		return p.err
	})
}
