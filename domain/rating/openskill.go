package rating

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// leastShrink keeps a variance above zero.
const leastShrink = 1e-4

// openSkill is the Plackett–Luce model of Weng and Lin (2011). A team's skill is
// its players' sum, and the less sure a rating is, the more it moves. Where teams
// differ in size, each player is weighted as if their team had the game's mean size.
type openSkill struct {
	queue    *domain.Queue
	teams    []Team
	size     float64
	spread   float64 // the paper's c: the uncertainty of all the teams' performances
	strength []float64
}

func newOpenSkill(q *domain.Queue, teams []Team) openSkill {
	o := openSkill{queue: q, teams: teams}
	for _, team := range teams {
		o.size += team.size()
	}
	o.size /= float64(len(teams))
	for _, team := range teams {
		o.spread += o.teamVariance(team) + q.OpenSkill.Beta*q.OpenSkill.Beta
	}
	o.spread = math.Sqrt(o.spread)
	skills := make([]float64, len(teams))
	for t, team := range teams {
		skills[t] = o.size * team.meanMMR() / o.spread
	}
	o.strength = strengthsOf(skills)
	return o
}

func (o openSkill) strengths() []float64 { return o.strength }

func (o openSkill) weight(team Team) float64 { return o.size / team.size() }

func (o openSkill) variance(r domain.Rating) float64 {
	uncertainty := Uncertainty(o.queue, r)
	tau := o.queue.OpenSkill.Tau
	return uncertainty*uncertainty + tau*tau
}

func (o openSkill) teamVariance(team Team) (v float64) {
	for _, p := range team.Players {
		v += o.variance(p.Rating)
	}
	return v * o.weight(team)
}

func (o openSkill) moves(team int, places []int) []move {
	ours := o.teams[team]
	omega, delta := o.evidence(team, places)
	gamma := math.Sqrt(o.teamVariance(ours)) / o.spread
	moves := make([]move, len(ours.Players))
	for i, p := range ours.Players {
		v := o.variance(p.Rating)
		shrink := max(1-gamma*v/(o.spread*o.spread)*delta, leastShrink)
		moves[i] = move{o.weight(ours) * v / o.spread * omega, math.Sqrt(v * shrink), p.Traces}
	}
	return moves
}

// evidence returns the paper's Ω and Δ, unscaled: how much better a team did than foreseen, and
// how much that tells. Each place down to its own was a contest among the teams that were left.
func (o openSkill) evidence(team int, places []int) (omega, delta float64) {
	inPlace := make([]float64, len(places))
	tied := 0.0
	for t, place := range places {
		inPlace[place] += o.strength[t]
		if place == places[team] {
			tied++
		}
	}
	left := 0.0
	for place, strength := range slices.Backward(inPlace) {
		left += strength
		if strength > 0 && place <= places[team] {
			chance := o.strength[team] / left
			omega -= chance
			delta += chance * (1 - chance)
		}
	}
	return omega + 1/tied, delta
}
