package rating

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

const (
	// widestMargin is the most that a margin counts for, in usual margins.
	widestMargin = 3
	// deviationsPerSpread turns a mean absolute deviation into a standard one.
	deviationsPerSpread = 1.25
	// mostDeviations is the most that a performance counts for, in standard deviations.
	mostDeviations = 3
	// deviationsPerSkill is how much better a player is expected to perform for a lead of one unit over their mates.
	deviationsPerSkill = 0.35
	// lift is the most by which gains are damped and losses swollen, or the reverse, to bring a pool back to its level.
	lift = 0.5
	// firstSeats is how many seats' weight a new pool gives to its starting MMR, so that one player cannot set its level.
	firstSeats = 100
)

// refine adds to the moves what scores and performances tell, and the lift that holds the pool's level.
// It notes in each player's traces what part each constant had in their move.
func (a *adaptive) refine(moves [][]move, result domain.Result, places []int) {
	margin := a.margin(result, places)
	perMargin := marginWeight.value(a.pool.MarginWeight)
	perPerformance := max(0, performanceWeight.value(a.pool.PerformanceWeight))
	for t, team := range moves {
		performances := a.performances(&a.teams[t], result)
		for i := range team {
			m, before := &team[i], a.teams[t].beliefs[i]
			variance := m.uncertainty * m.uncertainty / (unit * unit)
			byPlace := m.by / unit
			byMargin := byPlace * margin
			byPerformance := 0.0
			if surprise, measured := performances[i]; measured {
				variance /= 1 + deviationsPerSkill*perPerformance*variance
				byPerformance = variance * surprise
			}
			by := byPlace + perMargin*byMargin + perPerformance*byPerformance
			by -= lift * math.Abs(by) * within(a.pool.Inflation, -1, 1)

			kept := variance / before.variance
			m.traces.Volatility = kept*m.traces.Volatility + by*a.drift/(a.drift+before.variance-variance)
			m.traces.MarginWeight = kept*m.traces.MarginWeight + byMargin
			m.traces.PerformanceWeight = kept*m.traces.PerformanceWeight + byPerformance
			m.by = unit * by
			m.uncertainty = unit * math.Sqrt(variance)
			if p := &a.teams[t].Players[i]; p.New { // who may have been seated before the pool's start last moved
				m.by += mmrOf(a.queue, before.skill) - p.MMR
			}
		}
	}
}

// margin is how much wider than usual a win of one team over one other was, from -1 for none at all. A favourite
// is expected to win by more.
func (a *adaptive) margin(result domain.Result, places []int) float64 {
	if len(result.Scores) != 2 || places[0] == places[1] {
		return 0
	}
	winner, loser := slices.Index(places, 0), slices.Index(places, 1)
	lead := a.teams[winner].strength - a.teams[loser].strength
	// A lead in skill with logistic luck gives this mean margin, among the games that are won.
	expected := math.Log1p(math.Exp(lead)) * (1 + math.Exp(-lead))
	margin := max(0, bounded(result.Scores[winner])-bounded(result.Scores[loser])) / expected
	a.pool.Margin.add(margin)
	if a.pool.Margin.Mean == 0 {
		return 0
	}
	return min(margin/a.pool.Margin.Mean, widestMargin) - 1
}

// performances says by how many standard deviations players did better than their skills foretold, by their index
// in the team. Each is measured against their mates, among those who played the whole game and have a figure.
func (a *adaptive) performances(team *adaptiveTeam, result domain.Result) map[int]float64 {
	var measured []int
	var figures, skills []float64
	for i := range team.Players {
		p := &team.Players[i]
		if figure, given := result.Performance[p.ID]; given && !p.Joined && !p.left(result) {
			measured = append(measured, i)
			figures = append(figures, bounded(figure))
			skills = append(skills, team.beliefs[i].skill)
		}
	}
	if len(measured) < 2 {
		return nil
	}
	wild := a.pool.Spread.add(meanDeviation(figures))
	deviation := deviationsPerSpread * a.pool.Spread.Mean
	if wild || deviation == 0 {
		return nil
	}
	trim(figures, (mostDeviations+1)*deviation)
	meanFigure, meanSkill := mean(figures), mean(skills)
	surprises := make(map[int]float64, len(measured))
	for n, i := range measured {
		shown := within((figures[n]-meanFigure)/deviation, -mostDeviations, mostDeviations)
		surprises[i] = shown - deviationsPerSkill*(skills[n]-meanSkill)
	}
	return surprises
}

// trim brings figures within reach of their median, so that one far out does not make all the others look poor.
func trim(figures []float64, reach float64) {
	sorted := slices.Clone(figures)
	slices.Sort(sorted)
	median := (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
	for i, figure := range figures {
		figures[i] = within(figure, median-reach, median+reach)
	}
}

func mean(figures []float64) (sum float64) {
	for _, figure := range figures {
		sum += figure
	}
	return sum / float64(len(figures))
}

func meanDeviation(figures []float64) (sum float64) {
	if slices.Min(figures) == slices.Max(figures) {
		return 0 // and not the rounding error of their mean
	}
	centre := mean(figures)
	for _, figure := range figures {
		sum += math.Abs(figure - centre)
	}
	return sum / float64(len(figures))
}

// noteLevel adds each rated player's move to their gain, and the players to the pool's level. One who had a rating
// came with it, and a newcomer counts as coming at the pool's own level. So the pool is held wherever it was found.
func (a *adaptive) noteLevel(after []Team) {
	pool := a.pool
	level := a.pool.Level
	for t, team := range after {
		for i := range team.Players {
			was, p := &a.teams[t].Players[i], &team.Players[i]
			if p.Games == was.Games {
				continue
			}
			skill := skillOf(a.queue, p.MMR)
			p.Traces.Gain += skill - skillOf(a.queue, was.MMR)
			if was.New {
				p.Traces.Gain = skill - level
			}
			pool.Seats = min(pool.Seats+1, memory-firstSeats)
			share := 1 / float64(firstSeats+pool.Seats)
			pool.Level = between(pool.Level, skill-p.Traces.Gain, share)
			pool.Inflation = between(pool.Inflation, p.Traces.Gain, share)
		}
	}
}
