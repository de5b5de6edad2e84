package rating

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

const (
	// leastShrink keeps a variance above zero.
	leastShrink = 1e-4
	// gamesToHalve is how many games under another model halve a player's variance.
	gamesToHalve = 20
)

// openSkill is the Plackett–Luce model of Weng and Lin (2011). A team's skill is
// its players' sum, and the less sure a rating is, the more it moves. Where teams
// differ in size, each player is weighted as if their team had the game's mean size.
type openSkill struct {
	rules    domain.OpenSkillRules
	teams    [][]domain.Rating
	size     float64
	spread   float64 // the paper's c: the uncertainty of all the teams' performances
	strength []float64
}

func newOpenSkill(rules domain.OpenSkillRules, teams [][]domain.Rating) openSkill {
	o, players := openSkill{rules: rules, teams: teams}, 0
	for _, team := range teams {
		players += len(team)
	}
	o.size = float64(players) / float64(len(teams))
	for _, team := range teams {
		o.spread += o.teamVariance(team) + rules.Beta*rules.Beta
	}
	o.spread = math.Sqrt(o.spread)
	skills := make([]float64, len(teams))
	for t, team := range teams {
		skills[t] = o.size * mean(team) / o.spread
	}
	o.strength = strengthsOf(skills)
	return o
}

func (o openSkill) strengths() []float64 { return o.strength }

func (o openSkill) weight(team []domain.Rating) float64 { return o.size / float64(len(team)) }

func (o openSkill) variance(r domain.Rating) float64 {
	v := r.Uncertainty * r.Uncertainty
	if r.Uncertainty == 0 {
		v = o.rules.Sigma * o.rules.Sigma / (1 + float64(r.Games)/gamesToHalve)
	}
	return v + o.rules.Tau*o.rules.Tau
}

func (o openSkill) teamVariance(team []domain.Rating) (v float64) {
	for _, r := range team {
		v += o.variance(r)
	}
	return v * o.weight(team)
}

func (o openSkill) after(team int, places []int) []domain.Rating {
	ours := slices.Clone(o.teams[team])
	omega, delta := o.evidence(team, places)
	gamma := math.Sqrt(o.teamVariance(ours)) / o.spread
	for i, r := range ours {
		v := o.variance(r)
		ours[i].MMR += o.weight(ours) * v / o.spread * omega
		ours[i].Uncertainty = math.Sqrt(v * max(1-gamma*v/(o.spread*o.spread)*delta, leastShrink))
	}
	return ours
}

// evidence returns the paper's Ω and Δ, unscaled: how much better a team did than foreseen, and
// how much that tells. Each place down to its own was a contest among the teams that were left.
func (o openSkill) evidence(team int, places []int) (omega, delta float64) {
	inPlace, tied := make([]float64, len(places)), 0.0
	for t, place := range places {
		if inPlace[place] += o.strength[t]; place == places[team] {
			tied++
		}
	}
	left := 0.0
	for place, strength := range slices.Backward(inPlace) {
		if left += strength; strength > 0 && place <= places[team] {
			chance := o.strength[team] / left
			omega, delta = omega-chance, delta+chance*(1-chance)
		}
	}
	return omega + 1/tied, delta
}

// Uncertainty is a rating's own, or for one that OpenSkill has not yet moved, what it takes that to be.
func Uncertainty(q *domain.Queue, r domain.Rating) float64 {
	if r.Uncertainty > 0 {
		return r.Uncertainty
	}
	return q.OpenSkill.Sigma / math.Sqrt(1+float64(r.Games)/gamesToHalve)
}
