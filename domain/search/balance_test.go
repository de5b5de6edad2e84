package search_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// plainPrices leave roles, the team gap and lanes, which [lobby.price] works out for itself.
const plainPrices = "credit: {uneven_parties: 0, uneven_autofill: 0, party_spread: 0, newcomers: 0}, "

// A lobby is a pool whose tickets must all play.
type lobby struct{ *pool }

func (l lobby) balance(most int) ([]search.Lineup, error) {
	var parties []*search.Entry
	for _, t := range l.waiting {
		parties = append(parties, t.entry)
	}
	return search.Balance(l.Queue, parties, most)
}

// randomLobby fills every seat, with a few duos.
func randomLobby(r *rand.Rand, keys string) lobby {
	l := lobby{poolOf(keys)}
	roles, byRole := l.RoleNames(), r.IntN(2) == 0
	someone := func() domain.Player {
		p := player(float64(1000 + r.IntN(1000)))
		if len(roles) > 0 && r.IntN(4) > 0 {
			p = player(*p.MMR, oneOf(r, roles...), oneOf(r, roles...))
		}
		if len(roles) > 0 && byRole {
			p = with(p, `"role_mmr": {%q: %d}`, oneOf(r, roles...), 1000+r.IntN(1000))
		}
		return p
	}
	for left := l.MatchSeats(); left > 0; {
		players := []domain.Player{someone()}
		if left > l.MatchSeats()/2+1 && r.IntN(4) == 0 {
			players = append(players, someone())
		}
		t, err := l.admit(players...)
		if err == nil {
			l.enqueue(t)
			left -= len(players)
		}
	}
	return l
}

// price is the part of a split's that depends on its teams and roles.
func (l lobby) price(teams [][]seat) float64 {
	prices := map[domain.Fit]float64{domain.FitSecondary: l.Credit.Secondary, domain.FitAutofill: l.Credit.Autofill}
	roles, apart := 0.0, 0.0
	lanes := make([][]float64, len(teams[0]))
	for _, team := range teams {
		byLane := func(a, b seat) int { return cmp.Or(cmp.Compare(a.role, b.role), cmp.Compare(a.rating(), b.rating())) }
		for lane, s := range slices.SortedFunc(slices.Values(team), byLane) {
			roles += prices[s.who().Fit(s.role)]
			if len(l.Sides) == 0 {
				lanes[lane] = append(lanes[lane], s.rating())
			}
		}
	}
	for _, rivals := range lanes {
		if len(rivals) > 0 {
			apart += max(0, width(rivals)-15)
		}
	}
	return roles + (gap(teams, seat.rating)+2.5*apart/(apart+15*float64(len(lanes))))/l.Credit.GapUnit
}

// everyPrice has that of each legal split in its best roles, the lowest first.
func (l lobby) everyPrice() (prices []float64) {
	var everyone []seat
	for _, t := range l.waiting {
		everyone = append(everyone, t.seats()...)
	}
	r := l.referee()
	suits := func(s seat) bool { return l.Autofill || s.who().Fit(s.role) != domain.FitAutofill }
	for teams := range r.splits(everyone) {
		best := math.Inf(1)
		for seated := range r.seatings(teams, suits) {
			if cmp.Or(r.split(seated, 0), r.gaps(seated, 0)) == "" {
				best = min(best, l.price(seated))
			}
		}
		if !math.IsInf(best, 1) {
			prices = append(prices, best)
		}
	}
	slices.Sort(prices)
	return prices
}

func TestALobbysSplitsAreTheBestThereAre(t *testing.T) {
	const wanted = 5
	for keys, seeds := range map[string]int{
		"team_size: 8":                                          5,
		"teams: 3, team_size: 4":                                5,
		"teams: 4, team_size: 2":                                20,
		"team_size: 4, max_team_gap: 15":                        20,
		"roles: [a, b, c]":                                      60,
		"roles: [a, b, b, c]":                                   10,
		"teams: 3, roles: [a, b]":                               30,
		"roles: [a, b, c], autofill: false":                     40,
		"roles: [a, b, c], max_lane_gap: 300, max_team_gap: 90": 60,
		"sides: [{name: few, roles: [a, b]}, {name: many, roles: [a, b, b]}]": 30,
	} {
		t.Run(keys, func(t *testing.T) {
			forSeeds(t, seeds, func(r *rand.Rand) error {
				l := randomLobby(r, plainPrices+keys)
				want := l.everyPrice()
				want = want[:min(len(want), wanted)]
				splits, err := l.balance(wanted)
				var got []float64
				for _, split := range splits {
					got = append(got, split.Cost.Price()-split.Cost.MMR)
				}
				if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 0.003 }) {
					return fmt.Errorf("the prices are %.3f (%w), and the best are %.3f", got, err, want)
				}
				return nil
			})
		})
	}
}

func sizesOf(l search.Lineup) []int {
	sizes := make([]int, l.Seats[len(l.Seats)-1].Team+1)
	for _, s := range l.Seats {
		sizes[s.Team]++
	}
	return sizes
}

func TestAShortLobbyHasTeamsAsEvenInSizeAsItsPartiesAllow(t *testing.T) {
	const keys = "team_size: 5, max_party: 4, min_team_size: {steps: {0s: 5, 1m: 1}}"
	solos := lobby{poolOf(keys)}
	solos.solos(1000, 1000, 1000, 2000, 2000, 2000)
	stacked := lobby{poolOf(keys)}
	stacked.add(party(4, player(1500))...)
	stacked.solos(1400, 1600)
	for want, l := range map[string]lobby{"[3 3]": solos, "[4 2]": stacked} {
		if got := fmt.Sprint(sizesOf(must(l.balance(1))[0])); got != want {
			t.Errorf("the teams have %s, want %s", got, want)
		}
	}
}

func TestALobbyHeedsNoWindowAndNamesTheRuleThatItCannotKeep(t *testing.T) {
	for keys, want := range map[string]string{
		"team_size: 2, mutual_windows: true, mmr_window: 10":       "<nil>",
		"team_size: 2, max_team_gap: {steps: {0s: 1, 1h: 1000}}":   "<nil>",
		"team_size: 2, max_team_gap: 100":                          `"max_team_gap"`,
		"team_size: 9, min_team_size: 2, max_team_gap: 10":         `"max_team_gap"`,
		"team_size: 2, constraints: [{name: mic, distinct: room}]": `"mic"`,
	} {
		l := lobby{poolOf("tags: {room: a}, " + keys)}
		l.solos(1000, 1000, 1000, 2000)
		_, err := l.balance(1)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}

var largeLobbies = []string{
	"team_size: 100", "teams: 50, team_size: 4", "teams: 100, team_size: 2", "teams: 40, roles: [a, b, c, d, e]",
}

func TestALargeLobbySeatsEveryoneInLevelTeams(t *testing.T) {
	for _, keys := range []string{"team_size: 100", "teams: 8, team_size: 6"} {
		l := randomLobby(rand.New(rand.NewPCG(1, 0)), keys)
		splits := must(l.balance(3))
		if len(splits) != 3 {
			t.Fatalf("%s: %d splits", keys, len(splits))
		}
		for _, split := range splits {
			teamOf := map[*search.Entry]int{}
			for _, s := range split.Seats {
				if team, seen := teamOf[s.Entry]; seen && team != s.Team {
					t.Errorf("%s: a party is split", keys)
				}
				teamOf[s.Entry] = s.Team
			}
			gap := split.Cost.TeamGap * l.Credit.GapUnit
			if len(split.Seats) != l.MatchSeats() || len(teamOf) != len(l.waiting) || gap > 20 {
				t.Errorf("%s: %d play, %.1f apart", keys, len(split.Seats), gap)
			}
		}
	}
}

func BenchmarkBalance(b *testing.B) {
	exact := []string{"roles: [a, b, c, d, e]", "roles: [a, a, b, b, c, c, c, c]", "teams: 4, team_size: 4"}
	for _, keys := range slices.Concat(exact, largeLobbies) {
		b.Run(keys, func(b *testing.B) {
			l := randomLobby(rand.New(rand.NewPCG(1, 0)), keys)
			var best search.Lineup
			for b.Loop() {
				best = must(l.balance(3))[0]
			}
			b.ReportMetric(best.Cost.TeamGap*l.Credit.GapUnit, "gap")
		})
	}
}
