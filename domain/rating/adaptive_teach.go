package rating

import (
	"slices"

	"github.com/muster/muster/domain"
)

// teach moves the pool's constants toward those that would have foreseen a result better.
func (a *adaptive) teach(result domain.Result, places []int) {
	rated, predicted := make([]comparison, len(a.teams)), make([]comparison, len(a.teams))
	for t := range a.teams {
		rated[t], predicted[t] = compare(a.odds, places, t), compare(a.predicted, places, t)
	}
	pool := a.pool
	// A constant learns from a figure for each team: how far the team's strength would rise with it.
	learn := func(c *constant, e *Estimate, from []comparison, figure func(*adaptiveTeam) float64) {
		c.learn(e, a.lessonOf(from, figure, result.Counts()))
	}
	learn(&slope, &pool.Slope, predicted, func(t *adaptiveTeam) float64 { return t.strength })
	learn(&volatility, &pool.Volatility, predicted, a.meanOf(func(p *Player) float64 { return p.Traces.Volatility }))
	learn(&marginWeight, &pool.MarginWeight, predicted,
		a.meanOf(func(p *Player) float64 { return p.Traces.MarginWeight }))
	learn(&performanceWeight, &pool.PerformanceWeight, predicted,
		a.meanOf(func(p *Player) float64 { return p.Traces.PerformanceWeight }))
	learn(&start, &pool.Start, rated, a.meanOf(func(p *Player) float64 { return oneIf(p.New) }))
	learn(&bonus, &pool.Party, rated, func(t *adaptiveTeam) float64 { return a.damping * t.parties })
	learn(&sizeBonus, &pool.Size, rated, func(t *adaptiveTeam) float64 { return a.damping * t.doublings })
	learn(&coopBonus, &pool.Coop, rated, func(t *adaptiveTeam) float64 { return a.damping * t.coop })

	sides := a.sides()
	if len(sides) > 0 {
		pool.Sides = slices.Clone(pool.Sides)
	}
	for _, name := range sides {
		if pool.sideIndex(name) < 0 && len(pool.Sides) < mostSides {
			pool.Sides = append(pool.Sides, Side{Name: name})
		}
		if i := pool.sideIndex(name); i >= 0 {
			onSide := func(t *adaptiveTeam) float64 { return a.damping * oneIf(t.Side == name) }
			learn(&bonus, &pool.Sides[i].Estimate, rated, onSide)
		}
	}
}

// sides lists the names of the game's sides, each once.
func (a *adaptive) sides() (names []string) {
	for t := range a.teams {
		if name := a.teams[t].Side; name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// meanOf makes a team's figure of one that each of its players has.
func (a *adaptive) meanOf(figure func(*Player) float64) func(*adaptiveTeam) float64 {
	return func(t *adaptiveTeam) float64 {
		sum := 0.0
		for i := range t.Players {
			sum += figure(&t.Players[i])
		}
		return a.damping * sum / t.size()
	}
}

// lessonOf heeds only how the teams' figures differ, since what lifts them all changes no chance.
func (a *adaptive) lessonOf(from []comparison, figure func(*adaptiveTeam) float64, weight float64) (l lesson) {
	teams := float64(len(a.teams))
	mean := 0.0
	for t := range a.teams {
		mean += figure(&a.teams[t]) / teams
	}
	for t, c := range from {
		lead := figure(&a.teams[t]) - mean
		l.gradient += weight * c.surprise * lead
		l.information += weight * c.information * lead * lead * teams / (teams - 1)
	}
	return l
}

func oneIf(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
