package rating

import (
	"math"
	"slices"
	"testing"

	"github.com/muster/muster/domain"
)

var (
	firstWins  = domain.Result{Winner: new(0)}
	secondWins = domain.Result{Winner: new(1)}
	draw       = domain.Result{Outcome: domain.OutcomeDraw}
)

func learn(q *domain.Queue, result domain.Result, teams ...[]domain.Rating) [][]domain.Rating {
	return Learn(q, [][]string{{"a", "b", "c", "d", "e"}, {"v", "w", "x", "y", "z"}}, teams, result)
}

func TestEloOverOneRatingPeriod(t *testing.T) {
	mmr := 1613.0
	for opponent, result := range map[float64]domain.Result{1609: secondWins, 1720: secondWins, 1477: draw, 1388: firstWins, 1586: firstWins} {
		mmr += learn(domain.DefaultQueue(), result, []domain.Rating{{MMR: 1613}}, []domain.Rating{{MMR: opponent}})[0][0].MMR - 1613
	}
	if math.Abs(mmr-1601.27) > 0.005 {
		t.Errorf("got %v, want 1601.27", mmr)
	}
}

// The reference values are on OpenSkill's own scale, a sixtieth of MMR's.
func TestOpenSkillReferenceValues(t *testing.T) {
	q := domain.DefaultQueue()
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
		for _, r := range slices.Concat(learn(domain.DefaultQueue(), c.result, [][]domain.Rating{pair, pair}[:c.teams]...)...) {
			got = append(got, r.MMR)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
