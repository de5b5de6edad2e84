package rating

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/muster/muster/domain"
	"pgregory.net/rapid"
)

var models = []domain.RatingModel{domain.RatingAdaptive, domain.RatingElo, domain.RatingOpenSkill}

// anyGame draws teams from some players, and a result that fits them.
func anyGame(t *rapid.T, players []Player) ([]Team, domain.Result) {
	rarely := func(label string) bool { return rapid.IntRange(0, 5).Draw(t, label) == 5 }
	figure := rapid.OneOf(rapid.Float64Range(0, 20), rapid.Float64Range(-math.MaxFloat64, math.MaxFloat64))
	order := rapid.Permutation(players).Draw(t, "order")
	teams := make([]Team, rapid.IntRange(1, 4).Draw(t, "teams"))
	result := domain.Result{Performance: map[string]float64{}}
	for i := range teams {
		size := rapid.IntRange(1, 3).Draw(t, "size")
		teams[i] = Team{Side: rapid.SampledFrom([]string{"", "red", "blue"}).Draw(t, "side"), Players: order[:size]}
		order = order[size:]
		for n := range teams[i].Players {
			p := &teams[i].Players[n]
			p.Party, p.Joined = rapid.SampledFrom([]string{"", "t"}).Draw(t, "party"), rarely("joined")
			result.Performance[p.ID] = figure.Draw(t, "performance")
			if rarely("left") {
				result.Leavers = append(result.Leavers, p.ID)
			}
		}
		result.Ranks = append(result.Ranks, rapid.IntRange(1, 3).Draw(t, "rank"))
		result.Scores = append(result.Scores, figure.Draw(t, "score"))
	}
	if rarely("void") {
		result.Ranks, result.Outcome = nil, domain.OutcomeVoid
	}
	if rarely("weighted") {
		result.Weight = new(rapid.Float64Range(0, 1).Draw(t, "weight"))
	}
	return teams, result
}

func TestAnyRunOfResultsIsFairAndStaysInRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		q, pool := ratedBy(rapid.SampledFrom(models).Draw(t, "model")), new(Learned)
		players := make([]Player, 12)
		for i := range players {
			players[i] = Player{ID: strconv.Itoa(i), New: rapid.Bool().Draw(t, "new"), Rating: domain.Rating{
				MMR:         rapid.Float64Range(0, domain.MaxMMR).Draw(t, "mmr"),
				Uncertainty: rapid.Float64Range(0, domain.MaxMMR).Draw(t, "uncertainty"),
			}}
		}
		for range 20 {
			before, result := anyGame(t, players)
			places := Places(result, len(before))
			for i, team := range pool.Learn(q, before, result) {
				checkFairness(t, q, before[i], team, result, places, i)
				for _, p := range team.Players {
					n, _ := strconv.Atoi(p.ID)
					players[n] = Player{ID: p.ID, Rating: p.Rating, Traces: p.Traces}
				}
			}
			_, poolErr := json.Marshal(pool) // which takes no NaN or infinity
			if _, err := json.Marshal(players); err != nil || poolErr != nil {
				t.Fatalf("%+v\n%+v", pool, players)
			}
		}
	})
}

func checkFairness(t *rapid.T, q *domain.Queue, before, after Team, result domain.Result, places []int, team int) {
	const rounding = 1e-9
	moves := make([]float64, len(after.Players))
	for i, p := range after.Players {
		moves[i] = p.MMR - before.Players[i].MMR
	}
	decided := places != nil && slices.Max(places) > 0
	if decided && q.Model() != domain.RatingAdaptive { // their sources take a shared place for a draw
		decided = slices.Index(places, places[team]) == team && !slices.Contains(places[team+1:], places[team])
	}
	for i, p := range after.Players {
		wrong := ""
		switch {
		case !(p.MMR >= 0 && p.MMR <= domain.MaxMMR):
			wrong = "is out of range"
		case p.left(result) && p.MMR > 0 && moves[i] > min(0, slices.Min(moves))+rounding:
			wrong = "left, and lost less than a mate"
		case p.left(result):
		case places == nil && p.Rating != before.Players[i].Rating:
			wrong = "was rated by a void game"
		case moves[i] < 0 && (p.Joined || decided && places[team] == 0):
			wrong = "won or joined, and lost rating"
		case moves[i] > 0 && decided && places[team] == slices.Max(places):
			wrong = "came last, and gained"
		}
		if wrong != "" {
			t.Fatalf("%s %s: the team moved by %v, in the places %v", p.ID, wrong, moves, places)
		}
	}
}

func TestALeaverInLastPlaceLosesAsMuchAsTheirMate(t *testing.T) {
	for _, model := range models {
		result := domain.Result{Ranks: []int{1, 2, 3}, Leavers: []string{"e"}}
		last := new(Learned).Learn(ratedBy(model), newcomers(2, 2, 2), result)[2].Players
		if leaver, mate := last[0].MMR, last[1].MMR; leaver > mate || mate >= 1500 {
			t.Errorf("%s: the leaver has %v, and their mate %v", model, leaver, mate)
		}
	}
}

func TestEveryModelHeedsAGamesWeight(t *testing.T) {
	for _, model := range models {
		winner := func(weight float64) Player {
			return new(Learned).Learn(ratedBy(model), newcomers(1, 1), domain.Result{Winner: new(0), Weight: &weight})[0].Players[0]
		}
		none, quarter, full := winner(0), winner(0.25), winner(1)
		near(t, string(model), quarter.MMR-1500, (full.MMR-1500)/4, 1e-9)
		if none != newcomers(1)[0].Players[0] || quarter.Games != 1 || model != domain.RatingElo && quarter.Uncertainty <= full.Uncertainty {
			t.Errorf("%s: %+v\n%+v\n%+v", model, none, quarter, full)
		}
	}
}

func TestAnEndlessStreakEndsInRange(t *testing.T) {
	q, pool, teams := ratedBy(domain.RatingAdaptive), new(Learned), newcomers(2, 2)
	for game := range 20_000 {
		score := math.Pow(1.03, float64(game))
		teams = pool.Learn(q, teams, domain.Result{Scores: []float64{score, 0}, Performance: map[string]float64{"a": score, "b": 0}})
		for _, team := range teams {
			team.Players[0].New, team.Players[1].New = false, false
		}
	}
	if _, err := json.Marshal(pool); err != nil || !(teams[0].meanMMR() > teams[1].meanMMR()) {
		t.Errorf("%v, %+v", err, teams)
	}
}

func TestOpenSkillRatesASharedFirstPlaceAsItsSourceDoes(t *testing.T) {
	result := domain.Result{Ranks: []int{1, 1, 3, 4, 5}}
	teams := newcomers(1, 1, 1, 1, 1)
	teams[0].Players[0].MMR = 4000
	if favourite := new(Learned).Learn(ratedBy(domain.RatingOpenSkill), teams, result)[0].Players[0]; favourite.MMR >= 4000 {
		t.Errorf("a sure favourite who only tied has %v", favourite.MMR)
	}
}
