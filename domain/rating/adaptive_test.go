package rating

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/muster/muster/domain"
)

func ratedBy(model domain.RatingModel) *domain.Queue {
	q := domain.DefaultQueue()
	q.Rating = model
	return q
}

// A world is players of known skill, in a pool under the adaptive model.
type world struct {
	*rand.Rand
	Learned
	queue   *domain.Queue
	skills  map[string]float64
	players []Player
}

// newWorld has newcomers whose skills lie evenly within 300 of a level.
func newWorld(players int, level float64) *world {
	w := &world{Rand: rand.New(rand.NewPCG(1, 2)), queue: ratedBy(domain.RatingAdaptive), skills: map[string]float64{}}
	for i := range players {
		w.players = append(w.players, Player{ID: strconv.Itoa(i)})
		w.replace(i, level-300+600*float64(i)/float64(players-1))
	}
	return w
}

// replace gives a player's id to a newcomer.
func (w *world) replace(i int, skill float64) {
	w.players[i] = Player{ID: w.players[i].ID, New: true}
	w.skills[w.players[i].ID] = skill
}

// draw picks teams of these sizes.
func (w *world) draw(sizes ...int) (teams []Team) {
	order := w.Perm(len(w.players))
	for _, size := range sizes {
		var team Team
		for _, i := range order[:size] {
			p := w.players[i]
			if p.New {
				p.Rating = w.Newcomer(w.queue)
			}
			team.Players = append(team.Players, p)
		}
		teams, order = append(teams, team), order[size:]
	}
	return teams
}

// shown is how well each team plays: its mean skill, and luck that makes a lead of 400 win ten times to one.
// The first has an edge.
func (w *world) shown(teams []Team, edge float64) []float64 {
	shown := make([]float64, len(teams))
	for t, team := range teams {
		shown[t] = -unit * math.Log(w.ExpFloat64())
		for _, p := range team.Players {
			shown[t] += w.skills[p.ID] / team.size()
		}
	}
	shown[0] += edge
	return shown
}

func (w *world) result(teams []Team, edge float64) domain.Result {
	ranks := Places(domain.Result{Scores: w.shown(teams, edge)}, len(teams))
	for t := range ranks {
		ranks[t]++
	}
	return domain.Result{Ranks: ranks}
}

func (w *world) learn(teams []Team, result domain.Result) {
	for _, team := range w.Learn(w.queue, teams, result) {
		for _, p := range team.Players {
			i, _ := strconv.Atoi(p.ID)
			w.players[i] = Player{ID: p.ID, Rating: p.Rating, Traces: p.Traces}
		}
	}
}

func (w *world) play(games int, sizes ...int) {
	for range games {
		teams := w.draw(sizes...)
		w.learn(teams, w.result(teams, 0))
	}
}

// playScored has scores that show how well teams played, and performances that show their players' skill.
func (w *world) playScored(games int) {
	for range games {
		teams := w.draw(5, 5)
		result := domain.Result{Scores: w.shown(teams, 0), Performance: map[string]float64{}}
		for _, p := range slices.Concat(teams[0].Players, teams[1].Players) {
			result.Performance[p.ID] = w.skills[p.ID] + 400*w.NormFloat64()
		}
		w.learn(teams, result)
	}
}

func (w *world) level() float64 {
	return Team{Players: slices.DeleteFunc(slices.Clone(w.players), func(p Player) bool { return p.New })}.meanMMR()
}

// miss is the root mean square of rating less skill.
func (w *world) miss() (sum float64) {
	for _, p := range w.players {
		off := p.MMR - w.skills[p.ID]
		sum += off * off
	}
	return math.Sqrt(sum / float64(len(w.players)))
}

func (w *world) constants() *domain.LearnedConstants { return w.Describe(w.queue).Constants }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s: got %v, want %v ± %v", what, got, want, tolerance)
	}
}

// newcomers makes teams of these sizes. Their players are a, b, c and so on.
func newcomers(sizes ...int) (teams []Team) {
	id := 'a'
	for _, size := range sizes {
		var team Team
		for range size {
			team.Players = append(team.Players, Player{ID: string(id), Rating: domain.Rating{MMR: 1500}, New: true})
			id++
		}
		teams = append(teams, team)
	}
	return teams
}

func TestAFirstDuel(t *testing.T) {
	after := new(Learned).Learn(ratedBy(domain.RatingAdaptive), newcomers(1, 1), firstWins)
	near(t, "the winner", after[0].meanMMR(), 1592.7, 0.05)
	near(t, "the loser", after[1].meanMMR(), 1407.3, 0.05)
	near(t, "the uncertainty", after[1].Players[0].Uncertainty, 228.5, 0.05)
}

func TestTiedWinnersEndLevelAndAboveThirdPlace(t *testing.T) {
	after := new(Learned).Learn(ratedBy(domain.RatingAdaptive), newcomers(1, 1, 1, 1, 1), domain.Result{Ranks: []int{1, 1, 3, 4, 5}})
	if after[0].meanMMR() != after[1].meanMMR() || after[1].meanMMR() < after[2].meanMMR()+50 {
		t.Errorf("%+v", after)
	}
}

func TestAllAgainstAllFindsTheTrueSkills(t *testing.T) {
	w := newWorld(20, 1500)
	w.play(400, slices.Repeat([]int{1}, 20)...)
	near(t, "the miss", w.miss(), 0, 50)
	near(t, "the calibration error", w.Calibration.Miss(), 0, 0.02)
}

func TestAPoolLearnsWhatGivesATeamAnEdge(t *testing.T) {
	for name, c := range map[string]struct {
		sizes   []int
		arrange func([]Team)
		learned func(*world) float64
	}{
		"its side": {
			[]int{1, 1}, func(teams []Team) { teams[0].Side, teams[1].Side = "Home ", "away" },
			func(w *world) float64 { return w.constants().SideBonus["home"] - w.constants().SideBonus["away"] },
		},
		"being a party": {
			[]int{2, 2}, func(teams []Team) { teams[0].Players[0].Party, teams[0].Players[1].Party = "t1", "t1" },
			func(w *world) float64 { return w.PartyBonus(w.queue, 2) },
		},
		"one player more": {
			[]int{3, 2}, func([]Team) {}, func(w *world) float64 { return w.constants().SizeBonus * math.Log2(1.5) },
		},
	} {
		w := newWorld(50, 1500)
		for range 3000 {
			teams := w.draw(c.sizes...)
			c.arrange(teams)
			w.learn(teams, w.result(teams, 120))
		}
		near(t, name, c.learned(w), 120, 25)
		level := newcomers(c.sizes...)
		c.arrange(level)
		if chance := w.Chances(w.queue, level)[0]; chance < 0.57 {
			t.Errorf("%s gives level players a chance of only %v", name, chance)
		}
	}
}

func TestAnEasyCoopGameInflatesNobody(t *testing.T) {
	w := newWorld(60, 1500)
	for range 3000 {
		teams, result := w.draw(2), domain.Result{Outcome: domain.OutcomeLoss}
		if w.shown(teams, 300)[0] > 1500-unit*math.Log(w.ExpFloat64()) {
			result = firstWins
		}
		w.learn(teams, result)
	}
	near(t, "the level", w.level(), 1500, 40)
	near(t, "the miss", w.miss(), 0, 140)
	near(t, "a team's chance", w.Chances(w.queue, w.draw(30))[0], 0.85, 0.05)
}

func TestScoresAndPerformanceFindSkillsSooner(t *testing.T) {
	plain, scored := newWorld(100, 1500), newWorld(100, 1500)
	plain.play(1000, 5, 5)
	scored.playScored(1000)
	if scored.miss() > 0.7*plain.miss() {
		t.Errorf("ratings miss by %v with all inputs, and by %v without", scored.miss(), plain.miss())
	}
}

func TestAPerformanceThatIsOnlyAHabitIsNotTrusted(t *testing.T) {
	w := newWorld(100, 1500)
	for range 3000 {
		teams := w.draw(3, 3)
		result := w.result(teams, 0)
		result.Performance = map[string]float64{}
		for _, p := range slices.Concat(teams[0].Players, teams[1].Players) {
			i, _ := strconv.Atoi(p.ID)
			result.Performance[p.ID] = float64(i%5) + w.NormFloat64()
		}
		w.learn(teams, result)
	}
	near(t, "its weight", w.constants().PerformanceWeight, 0, 0.02)
}

func TestAPoolStaysAtItsOwnLevel(t *testing.T) {
	started := newWorld(100, 800)
	started.queue.StartMMR = 800
	started.play(5000, 1, 1)
	near(t, "a pool that starts at 800", started.level(), 800, 25)

	imported := newWorld(100, 2300)
	for i, p := range imported.players {
		imported.players[i] = Player{ID: p.ID, Rating: domain.Rating{MMR: imported.skills[p.ID], Games: 50}}
	}
	imported.play(5000, 1, 1)
	near(t, "a pool that was imported at 2300", imported.level(), 2300, 25)
	for i := range 500 {
		imported.replace(i%100, 2000+600*imported.Float64())
		imported.play(40, 1, 1)
	}
	near(t, "the same, once newcomers have replaced everyone five times", imported.level(), 2300, 100)

	for i := range started.players {
		started.players[i].MMR += 1000
	}
	started.play(5000, 1, 1)
	near(t, "a running pool whose ratings were all set 1000 higher", started.level(), 1800, 25)
}

func TestAPoolDoesNotSinkAsNewcomersImproveAndLeave(t *testing.T) {
	w := newWorld(100, 1500)
	for round := range 1500 {
		for id := range w.skills {
			w.skills[id] += 3
		}
		w.replace(round%100, 1200+200*w.NormFloat64())
		w.play(20, 1, 1)
	}
	near(t, "the level", w.level(), 1500, 120)
	near(t, "how far below it newcomers start", w.level()-w.Newcomer(w.queue).MMR, 150, 70)
}

func TestOneWildFigureMovesLittle(t *testing.T) {
	w := newWorld(100, 1500)
	w.playScored(1000)
	teams := w.draw(5, 5)
	for _, wild := range []float64{1e4, 1e9, math.MaxFloat64, -math.MaxFloat64} {
		usual := domain.Result{Winner: new(0), Scores: []float64{300, 100}, Performance: map[string]float64{}}
		for i, p := range teams[0].Players {
			usual.Performance[p.ID] = 1000 + 200*float64(i)
		}
		absurd := usual.Clone()
		absurd.Scores = []float64{wild, -wild}
		absurd.Performance[teams[0].Players[0].ID] = wild
		calm, shaken := w.Learned, w.Learned
		want := calm.Learn(w.queue, teams, usual)
		for i, p := range shaken.Learn(w.queue, teams, absurd)[0].Players {
			near(t, "a rating", p.MMR, want[0].Players[i].MMR, 30)
		}
		near(t, "the usual margin, as a ratio", shaken.Margin.Mean/calm.Margin.Mean, 1, 0.02)
		near(t, "the usual spread, as a ratio", shaken.Spread.Mean/calm.Spread.Mean, 1, 0.02)
	}
}

func TestAScaleRecoversFromAWildFirstSample(t *testing.T) {
	for _, first := range []float64{1e100, 1e-100, 0} {
		var s Scale
		s.add(first)
		for i := range 20 {
			s.add(float64(4 + i%3))
		}
		near(t, "the mean", s.Mean, 5, 1)
	}
}

func TestAVoidGameTeachesNothing(t *testing.T) {
	var l Learned
	void := domain.Result{Outcome: domain.OutcomeVoid, Scores: []float64{3, 0}}
	teams := newcomers(2, 2)
	if after := l.Learn(ratedBy(domain.RatingAdaptive), teams, void); !reflect.DeepEqual(after, teams) || !reflect.DeepEqual(l, Learned{}) {
		t.Errorf("%+v\n%+v", after, l)
	}
}

func TestWhatIsLearnedSurvivesJSONAndCopying(t *testing.T) {
	w := newWorld(30, 1500)
	w.playScored(50)
	teams := w.draw(2, 3)
	teams[0].Side = "home"
	w.learn(teams, firstWins)
	stored, err := json.Marshal(w.Learned)
	var loaded Learned
	if err != nil || json.Unmarshal(stored, &loaded) != nil {
		t.Fatal(err)
	}
	scratch := w.Learned
	scratch.Learn(w.queue, teams, secondWins)
	if !reflect.DeepEqual(loaded, w.Learned) || reflect.DeepEqual(loaded, scratch) {
		t.Errorf("loaded %+v\nkept %+v\nthe copy %+v", loaded, w.Learned, scratch)
	}
}
