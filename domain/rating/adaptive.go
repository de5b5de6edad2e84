package rating

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// NewcomerUncertainty is that of a new player under the adaptive model, in MMR. Nobody's is higher after a game.
const NewcomerUncertainty = 250

const (
	// unit is the MMR in one unit of log odds, which is what skills are counted in.
	unit             = 400 / math.Ln10
	newcomerVariance = NewcomerUncertainty / unit * NewcomerUncertainty / unit
	// usualDrift is the variance that a skill gains between games, at a volatility of 0.
	usualDrift = 12 / unit * 12 / unit
)

func skillOf(q *domain.Queue, mmr float64) float64 { return (mmr - q.StartMMR) / unit }

func mmrOf(q *domain.Queue, skill float64) float64 {
	return within(q.StartMMR+unit*skill, 0, domain.MaxMMR)
}

// adaptive takes each player's skill for a Gaussian, and compares teams in pairs, as Glicko and Weng and Lin's
// Bradley–Terry model do. Its constants are the pool's own. All that it holds is as it was before the game.
type adaptive struct {
	queue *domain.Queue
	pool  *Learned
	teams []adaptiveTeam
	// drift is the variance that each skill has gained since its player's last game.
	drift float64
	// damping is Glicko's g: the less is known of the players, the less their lead in skill says.
	damping float64
	// odds are in proportion to the teams' chances by their ratings, and predicted the same under the pool's slope.
	odds, predicted []float64
}

type adaptiveTeam struct {
	Team
	beliefs []belief
	// mean is the belief about the mean of its players' skills.
	mean belief
	// These are what its bonuses multiply.
	parties, doublings, coop float64
	// strength is its mean skill with its bonuses, damped.
	strength float64
}

// A belief is a Gaussian over a skill.
type belief struct{ skill, variance float64 }

func newAdaptive(q *domain.Queue, pool *Learned, teams []Team) *adaptive {
	all := withStandIns(q, teams)
	a := &adaptive{queue: q, pool: pool, teams: make([]adaptiveTeam, len(all)), drift: pool.drift()}
	meanVariance := 0.0
	for t, team := range all {
		a.teams[t] = a.describe(team)
		meanVariance += a.teams[t].mean.variance / float64(len(all))
	}
	if len(teams) == 1 {
		a.teams[0].coop = 1
	}
	a.damping = 1 / math.Sqrt(1+math.Pi/4*meanVariance)
	a.odds, a.predicted = make([]float64, len(all)), make([]float64, len(all))
	for t := range a.teams {
		team := &a.teams[t]
		team.strength = a.damping * (team.mean.skill + a.bonuses(team))
		a.odds[t], a.predicted[t] = team.strength, slope.value(pool.Slope)*team.strength
	}
	a.odds, a.predicted = strengthsOf(a.odds), strengthsOf(a.predicted)
	return a
}

func (a *adaptive) describe(team Team) adaptiveTeam {
	size := team.size()
	t := adaptiveTeam{Team: team, beliefs: make([]belief, len(team.Players)), doublings: math.Log2(size)}
	t.Side = domain.Fold(team.Side)
	for i := range team.Players {
		p := &team.Players[i]
		t.beliefs[i] = a.beliefOf(p)
		t.mean.skill += t.beliefs[i].skill / size
		t.mean.variance += t.beliefs[i].variance / (size * size)
		if p.Party != "" && slices.ContainsFunc(team.Players[:i], func(mate Player) bool { return mate.Party == p.Party }) {
			t.parties += 1 / size
		}
	}
	return t
}

// beliefOf puts a newcomer at the pool's start as it is now, since that is what their first game teaches.
func (a *adaptive) beliefOf(p *Player) belief {
	mmr := p.MMR
	if p.New {
		mmr = a.pool.Newcomer(a.queue).MMR
	}
	deviation := Uncertainty(a.queue, p.Rating) / unit
	return belief{skillOf(a.queue, mmr), min(deviation*deviation+a.drift, newcomerVariance)}
}

func (a *adaptive) bonuses(team *adaptiveTeam) float64 {
	sum := bonus.value(a.pool.Party)*team.parties +
		sizeBonus.value(a.pool.Size)*team.doublings +
		coopBonus.value(a.pool.Coop)*team.coop
	if i := a.pool.sideIndex(team.Side); i >= 0 {
		sum += bonus.value(a.pool.Sides[i].Estimate)
	}
	return sum
}

func (a *adaptive) strengths() []float64 { return a.predicted }

// A comparison is how one team did against all the others.
type comparison struct {
	// surprise is how much better it did than foreseen, and information how much that can tell.
	surprise, information float64
}

// compare scales its sums down, since the pairs of a game of many teams are not independent. Among such teams,
// those that share last place were seldom told apart at all, so their tie is passed over.
func compare(odds []float64, places []int, team int) (c comparison) {
	sharesLast := len(places) > 2 && places[team] == slices.Max(places)
	for other := range places {
		if other == team || sharesLast && places[other] == places[team] {
			continue
		}
		chance := odds[team] / (odds[team] + odds[other])
		c.surprise += points(places, team, other) - chance
		c.information += chance * (1 - chance)
	}
	share := 3 / float64(len(places)+1)
	return comparison{share * c.surprise, share * c.information}
}

// moves goes by the places alone. [adaptive.refine] adds what else a result tells.
func (a *adaptive) moves(team int, places []int) []move {
	t := &a.teams[team]
	c := compare(a.odds, places, team)
	// influence is how far the team's strength moves with one player's skill.
	influence := a.damping / t.size()
	moves := make([]move, len(t.Players))
	for i, b := range t.beliefs {
		gain := b.variance * influence / (1 + a.damping*a.damping*t.mean.variance*c.information)
		variance := b.variance * (1 - gain*c.information*influence)
		moves[i] = move{unit * gain * c.surprise, unit * math.Sqrt(variance), t.Players[i].Traces}
	}
	return moves
}
