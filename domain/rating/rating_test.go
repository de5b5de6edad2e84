package rating

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/muster/muster/domain"
)

var (
	firstWins  = domain.Result{Winner: new(0)}
	secondWins = domain.Result{Winner: new(1)}
	draw       = domain.Result{Outcome: domain.OutcomeDraw}
)

func eloQueue() *domain.Queue {
	q := domain.DefaultQueue()
	q.Rating = domain.RatingElo
	return q
}

// teamsOf names the first team's players from a, and the second's from v.
func teamsOf(ratings [][]domain.Rating) []Team {
	teams := make([]Team, len(ratings))
	for t, team := range ratings {
		for i, r := range team {
			teams[t].Players = append(teams[t].Players, Player{ID: string(rune('a' + ('v'-'a')*t + i)), Rating: r})
		}
	}
	return teams
}

func chances(q *domain.Queue, teams [][]domain.Rating) []float64 {
	return new(Learned).Chances(q, teamsOf(teams))
}

func learn(q *domain.Queue, result domain.Result, teams ...[]domain.Rating) [][]domain.Rating {
	after := make([][]domain.Rating, len(teams))
	for t, team := range new(Learned).Learn(q, teamsOf(teams), result) {
		for _, p := range team.Players {
			after[t] = append(after[t], p.Rating)
		}
	}
	return after
}

func TestEloOverOneRatingPeriod(t *testing.T) {
	mmr := 1613.0
	for opponent, result := range map[float64]domain.Result{1609: secondWins, 1720: secondWins, 1477: draw, 1388: firstWins, 1586: firstWins} {
		mmr += learn(eloQueue(), result, []domain.Rating{{MMR: 1613}}, []domain.Rating{{MMR: opponent}})[0][0].MMR - 1613
	}
	if math.Abs(mmr-1601.27) > 0.005 {
		t.Errorf("got %v, want 1601.27", mmr)
	}
}

// The reference values are on OpenSkill's own scale, a sixtieth of MMR's.
func TestOpenSkillReferenceValues(t *testing.T) {
	q := eloQueue()
	q.Rating, q.OpenSkill.Tau = domain.RatingOpenSkill, 0
	newcomer := [2]float64{25, 25.0 / 3}
	five := func(r [2]float64) [][2]float64 { return slices.Repeat([][2]float64{r}, 5) }
	for _, c := range []struct{ before, after [][2]float64 }{
		{[][2]float64{newcomer, newcomer}, [][2]float64{{27.635231, 8.065506}, {22.364769, 8.065506}}},
		{append(five(newcomer), five(newcomer)...), append(five([2]float64{26.285861, 8.264591}), five([2]float64{23.714139, 8.264591})...)},
		{
			[][2]float64{{30, 4}, {27, 6}, newcomer, {22, 3}, {20, 5}, {32, 2}, {28, 5}, {26, 7}, {24, 4}, {21, 6}},
			[][2]float64{
				{30.533453, 3.983204}, {28.200269, 5.943162}, {27.315334, 8.180372}, {22.300067, 2.992921}, {20.833520, 4.967156},
				{31.866637, 1.998083}, {27.166480, 4.969972}, {24.366300, 6.917364}, {23.466547, 3.984643}, {19.799731, 5.948043},
			},
		},
	} {
		var players []domain.Rating
		for _, r := range c.before {
			players = append(players, domain.Rating{MMR: 60 * r[0], Uncertainty: 60 * r[1]})
		}
		for i, got := range slices.Concat(learn(q, firstWins, players[:len(players)/2], players[len(players)/2:])...) {
			if math.Abs(got.MMR/60-c.after[i][0]) > 1e-6 || math.Abs(got.Uncertainty/60-c.after[i][1]) > 1e-6 {
				t.Errorf("player %d of %d: got (%v, %v), want %v", i, len(players), got.MMR/60, got.Uncertainty/60, c.after[i])
			}
		}
	}
}

func TestWhoIsRated(t *testing.T) {
	pair := []domain.Rating{{MMR: 1500}, {MMR: 1500}}
	for name, c := range map[string]struct {
		result domain.Result
		teams  int
		want   []float64
	}{
		"a leaver loses though their team won": {domain.Result{Winner: new(0), Leavers: []string{"b"}}, 2, []float64{1516, 1484, 1484, 1484}},
		"a void game rates only its leavers":   {domain.Result{Outcome: domain.OutcomeVoid, Leavers: []string{"v"}}, 2, []float64{1500, 1500, 1484, 1500}},
		"one team wins against the start":      {firstWins, 1, []float64{1516, 1516}},
		"one team loses":                       {domain.Result{Outcome: domain.OutcomeLoss}, 1, []float64{1484, 1484}},
	} {
		var got []float64
		for _, r := range slices.Concat(learn(eloQueue(), c.result, [][]domain.Rating{pair, pair}[:c.teams]...)...) {
			got = append(got, r.MMR)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

// The values are those of the npm package openskill 5.0.1, with its defaults.
func TestOpenSkillRanksAsThePackageDoes(t *testing.T) {
	q := eloQueue()
	q.Rating = domain.RatingOpenSkill
	n := [2]float64{25, 25.0 / 3}
	pairs := [][2]float64{{30, 4}, {27, 6}, n, {22, 3}, {20, 5}, {32, 2}}
	for _, c := range []struct {
		ranks         []int
		before, after [][2]float64
	}{
		{[]int{1, 2, 3, 4}, [][2]float64{n, n, n, n}, [][2]float64{{27.795253, 8.263572}, {26.552918, 8.179618}, {24.689416, 8.084128}, {20.962413, 8.084128}}},
		{[]int{2, 1, 3, 3}, pairs[:4], [][2]float64{{30.265685, 3.979702}, {28.877609, 5.955993}, {22.100938, 7.771374}, {21.756799, 2.992747}}},
		{[]int{3, 1, 2}, pairs, [][2]float64{{28.858589, 3.963891}, {24.432445, 5.875091}, {28.689357, 8.186132}, {22.478462, 2.994316}, {20.454771, 4.950032}, {32.072869, 1.9985}}},
		{[]int{1, 1, 1}, pairs, [][2]float64{{29.869308, 3.982236}, {26.706014, 5.937534}, {25.506163, 8.186132}, {22.065643, 2.994316}, {20.021924, 4.9768}, {32.003513, 2.000206}}},
		{[]int{2, 2, 1, 2, 2}, append(pairs[:4:4], [2]float64{35, 7}), [][2]float64{{29.771199, 3.990075}, {26.664393, 5.952554}, {28.565881, 8.257996}, {21.974622, 2.998805}, {33.779164, 6.878014}}},
	} {
		var players []domain.Rating
		for _, r := range c.before {
			players = append(players, domain.Rating{MMR: 60 * r[0], Uncertainty: 60 * r[1]})
		}
		teams := slices.Collect(slices.Chunk(players, len(players)/len(c.ranks)))
		for i, got := range slices.Concat(learn(q, domain.Result{Ranks: c.ranks}, teams...)...) {
			if math.Abs(got.MMR/60-c.after[i][0]) > 1e-6 || math.Abs(got.Uncertainty/60-c.after[i][1]) > 1e-6 {
				t.Errorf("ranks %v, player %d: got (%v, %v), want %v", c.ranks, i, got.MMR/60, got.Uncertainty/60, c.after[i])
			}
		}
	}
}

func TestEloPlaysEveryPair(t *testing.T) {
	q, one := eloQueue(), []domain.Rating{{MMR: 1500}}
	q.Elo.K = 24
	for name, c := range map[string]struct {
		result domain.Result
		want   []float64
	}{
		"ranks":            {domain.Result{Ranks: []int{2, 1, 9}}, []float64{1500, 1516, 1484}},
		"a tie":            {domain.Result{Ranks: []int{1, 1, 2}}, []float64{1508, 1508, 1484}},
		"a winner":         {secondWins, []float64{1492, 1516, 1492}},
		"a leaver who won": {domain.Result{Ranks: []int{1, 2, 3}, Leavers: []string{"a"}}, []float64{1484, 1500, 1484}},
	} {
		for i, team := range learn(q, c.result, one, one, one) {
			if team[0].MMR != c.want[i] {
				t.Errorf("%s: team %d has %v, want %v", name, i, team[0].MMR, c.want[i])
			}
		}
	}
}

func TestAnyGameAddsNothingToThePoolAndItsChancesMakeOne(t *testing.T) {
	for seed := range uint64(100) {
		q, random := eloQueue(), rand.New(rand.NewPCG(seed, 0))
		q.Rating = []domain.RatingModel{domain.RatingElo, domain.RatingOpenSkill}[seed%2]
		teams, ranks := make([][]domain.Rating, 2+random.IntN(60)), []int{}
		for i := range teams {
			for range 1 + random.IntN(5) {
				teams[i] = append(teams[i], domain.Rating{MMR: 2000 + 1000*random.Float64(), Uncertainty: 100})
			}
			ranks = append(ranks, 1+random.IntN(len(teams)))
		}
		added, chance := 0.0, 0.0
		for i, team := range learn(q, domain.Result{Ranks: ranks}, teams...) {
			added, chance = added+(team[0].MMR-teams[i][0].MMR)*float64(len(team)), chance+chances(q, teams)[i]
		}
		if math.Abs(chance-1) > 1e-9 || math.Abs(added) > 1e-6 {
			t.Errorf("seed %d: chances add up to %v, and the pool gains %v", seed, chance, added)
		}
	}
}

func TestAHopelessTeamStillHasAChance(t *testing.T) {
	q := eloQueue()
	q.Elo.Scale = 1
	teams := [][]domain.Rating{{{MMR: 5000}}, {{MMR: 0}}, {{MMR: 1}}, {}}
	if chances, after := chances(q, teams), learn(q, secondWins, teams...); chances[0] != 1 || !(chances[1] > 0) || !(after[1][0].MMR > 0) {
		t.Errorf("chances %v, ratings %v", chances, after)
	}
}
