package shape_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/muster/muster/domain/search/internal/searchtest"
	"github.com/muster/muster/domain/search/internal/shape"
)

// cheapestSeating tries every way to give some players the chairs that are left.
func cheapestSeating(costs shape.RoleCosts, players []shape.Picks, roles []uint8) float64 {
	if len(players) == 0 {
		return 0
	}
	least := math.Inf(1)
	for i, role := range roles {
		least = min(least, costs.Of(players[0], role)+cheapestSeating(costs, players[1:], slices.Concat(roles[:i], roles[i+1:])))
	}
	return least
}

func TestATeamThatIsFilledByChainsHasItsCheapestRoles(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 0))
		market := shape.Market{RoleCosts: shape.RoleCosts{Second: 2, Autofill: []float64{7, shape.Forbidden}[r.IntN(2)]}}
		chairs, roles := make([]shape.Chair, 1+r.IntN(6)), []uint8{}
		for i := range chairs {
			chairs[i].Role = uint8(r.IntN(4))
			roles = append(roles, chairs[i].Role)
		}
		var players []shape.Picks
		for range chairs {
			picks := shape.Picks{First: 1 << r.IntN(4), Second: shape.Roles(r.IntN(16)), Protection: float32(r.IntN(2))}
			players = append(players, picks)
			chain := market.Assign(chairs, picks)
			chain.Seat(chairs, picks)
		}
		got := 0.0
		for _, chair := range chairs {
			got += market.Of(chair.Picks, chair.Role)
		}
		if want := cheapestSeating(market.RoleCosts, players, roles); min(got, shape.Forbidden) != min(want, shape.Forbidden) {
			t.Errorf("seed %d: the roles cost %v, and could cost %v", seed, got, want)
		}
	}
}

func TestPartiesPackOnlyIfTheyFillEachTeam(t *testing.T) {
	s := searchtest.New(t, "team_size: 5, max_party: 4").Shape
	for _, tc := range []struct {
		have shape.Sizes
		want bool
	}{
		{shape.Sizes{2: 9}, false}, {shape.Sizes{1: 2, 2: 4}, true}, {shape.Sizes{2: 2, 3: 2}, true},
		{shape.Sizes{2: 1, 3: 5, 4: 5}, false}, {shape.Sizes{1: 9}, false},
	} {
		if got := s.Packs(&tc.have, 0); got != tc.want {
			t.Errorf("%v: got %v", tc.have, got)
		}
	}
}

func TestAShortMatchIsOwedItsMinimums(t *testing.T) {
	s := searchtest.New(t, "teams: 3, team_size: 4, min_teams: 2, min_team_size: {steps: {0s: 4, 1m: 2}}, max_size_gap: 1").Shape
	for _, tc := range []struct {
		free  []int
		waitS float64
		want  int
	}{{[]int{2, 2, 4}, 60, 0}, {[]int{2, 2, 4}, 59, 4}, {[]int{2, 4, 4}, 60, 2}, {[]int{0, 2, 4}, 60, 1}} {
		if got := s.Owed(tc.free, tc.waitS); got != tc.want {
			t.Errorf("%+v: got %d", tc, got)
		}
	}
	if early, late := s.Fewest(0), s.Fewest(60); early != 8 || late != 4 || s.Divides(7, 0) || !s.Divides(7, 60) {
		t.Errorf("the fewest are %d and then %d, or 7 divide at the wrong time", early, late)
	}
}
