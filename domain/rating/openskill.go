package rating

import (
	"math"

	"github.com/muster/muster/domain"
)

const (
	// leastShrink keeps a variance above zero.
	leastShrink = 1e-4
	// gamesToHalve is how many games under another model halve a player's variance.
	gamesToHalve = 20
)

// openSkill is the Plackett–Luce model of Weng and Lin (2011), for two teams.
// A team's skill is its players' sum, and the less sure a rating is, the more it moves.
type openSkill domain.OpenSkillRules

func (o openSkill) variance(r domain.Rating) float64 {
	v := r.Uncertainty * r.Uncertainty
	if r.Uncertainty == 0 {
		v = o.Sigma * o.Sigma / (1 + float64(r.Games)/gamesToHalve)
	}
	return v + o.Tau*o.Tau
}

func (o openSkill) teamVariance(team []domain.Rating) (v float64) {
	for _, r := range team {
		v += o.variance(r)
	}
	return v
}

// spread is the paper's c: the uncertainty of the difference between the teams' performances.
func (o openSkill) spread(ours, theirs []domain.Rating) float64 {
	return math.Sqrt(o.teamVariance(ours) + o.teamVariance(theirs) + 2*o.Beta*o.Beta)
}

func (o openSkill) chance(ours, theirs []domain.Rating) float64 {
	return 1 / (1 + math.Exp((sum(theirs)-sum(ours))/o.spread(ours, theirs)))
}

func (o openSkill) update(i int, ours, theirs []domain.Rating, score float64) domain.Rating {
	r, v := ours[i], o.variance(ours[i])
	c, p := o.spread(ours, theirs), o.chance(ours, theirs)
	gamma := math.Sqrt(o.teamVariance(ours)) / c
	r.MMR += v / c * (score - p)
	r.Uncertainty = math.Sqrt(v * max(1-gamma*v/(c*c)*p*(1-p), leastShrink))
	return r
}
