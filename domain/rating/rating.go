// Package rating predicts games and learns from their results, by the adaptive model, by Elo or by Weng–Lin
// (OpenSkill), for any number of teams. The only team of a co-op game plays a fixed opponent at the queue's starting
// MMR. The package stores nothing: its caller keeps each pool's [Learned], and each player's rating and [Traces].
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package rating

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
)

// gamesToHalve is how many games under another model halve a player's variance.
const gamesToHalve = 20

// A Team is all who played on one side of a game, those who left too.
type Team struct {
	// Side is the name of its ground or colour. Empty is neutral.
	Side    string
	Players []Player
}

// A Player is one member of a team.
type Player struct {
	ID string
	domain.Rating
	Traces Traces
	// Party is the same for those who queued together, such as their ticket's id. Empty is alone.
	Party string
	// New is set if nothing was known of them, so that their rating is [Learned.Newcomer]'s.
	New bool
	// Joined is set if they came in while the game ran.
	Joined bool
}

// A game is two teams or more, as one model sees them.
type game interface {
	// strengths are in proportion to the teams' chances to come first.
	strengths() []float64
	// moves returns what finishing in these places does to each player of a team.
	moves(team int, places []int) []move
}

// A move is what a game that counts in full does to a player.
type move struct {
	by          float64 // in MMR
	uncertainty float64
	traces      Traces
}

func (l *Learned) gameOf(q *domain.Queue, teams []Team) game {
	switch q.Model() {
	case domain.RatingAdaptive:
		return newAdaptive(q, l, teams)
	case domain.RatingOpenSkill:
		return newOpenSkill(q, withStandIns(q, teams))
	}
	return newElo(q.Elo, withStandIns(q, teams))
}

// withStandIns adds the opponent of a lone team, and fills any team with nobody in it.
func withStandIns(q *domain.Queue, teams []Team) []Team {
	if len(teams) > 1 && !slices.ContainsFunc(teams, Team.empty) {
		return teams
	}
	standIn := []Player{{Rating: domain.Rating{MMR: q.StartMMR, Uncertainty: 1}}}
	teams = slices.Clone(teams)
	if len(teams) == 1 {
		teams = append(teams, Team{Players: slices.Repeat(standIn, len(teams[0].Players))})
	}
	for t := range teams {
		if teams[t].empty() {
			teams[t].Players = standIn
		}
	}
	return teams
}

// Chances is how likely each team is to come first. Unrated queues predict by Elo.
// One of two teams is ahead of the other in proportion to their chances.
func (l *Learned) Chances(q *domain.Queue, teams []Team) []float64 {
	return chancesOf(l.gameOf(q, teams))[:len(teams)]
}

func chancesOf(g game) []float64 {
	chances := slices.Clone(g.strengths())
	total := 0.0
	for _, strength := range chances {
		total += strength
	}
	for t := range chances {
		chances[t] /= total
	}
	return chances
}

// Learn takes in a checked result, and returns the teams with every player's new rating and traces.
// To rate a game without teaching the pool, as a correction does, call it on a copy of l.
func (l *Learned) Learn(q *domain.Queue, teams []Team, result domain.Result) []Team {
	after := slices.Clone(teams)
	for t := range after {
		after[t].Players = slices.Clone(after[t].Players)
	}
	weight := result.Counts()
	if q.Model() == domain.RatingNone || weight == 0 {
		return after
	}
	g := l.gameOf(q, teams)
	learner, adapts := g.(*adaptive)
	places := Places(result, len(teams))
	moves := make([][]move, len(teams)) // a void game has none
	if places != nil {
		l.record(g, result, places)
		for t := range teams {
			moves[t] = g.moves(t, places)
		}
		if adapts {
			learner.teach(result, places)
			learner.refine(moves, result, places)
			holdToPlaces(moves, places)
		}
	}
	for t, team := range after {
		var forfeits []move
		if slices.ContainsFunc(team.Players, func(p Player) bool { return p.left(result) }) {
			forfeits = g.moves(t, lastOf(len(teams), t))
		}
		team.apply(q, moves[t], forfeits, result)
	}
	if adapts {
		learner.noteLevel(after)
	}
	return after
}

// Uncertainty is a rating's own, or for one that has none yet, what the queue's model takes it to be.
// Elo has no use for one, so there it is 0.
func Uncertainty(q *domain.Queue, r domain.Rating) float64 {
	known := math.Sqrt(1 + float64(r.Games)/gamesToHalve)
	switch {
	case q.Model() != domain.RatingAdaptive && q.Model() != domain.RatingOpenSkill:
		return 0
	case r.Uncertainty > 0:
		return r.Uncertainty
	case q.Model() == domain.RatingAdaptive:
		return NewcomerUncertainty / known
	}
	return q.OpenSkill.Sigma / known
}

// strengthsOf turns skills, in units of log odds, into strengths that neither overflow nor reach 0.
func strengthsOf(skills []float64) []float64 {
	const weakest = -600
	best := slices.Max(skills)
	for t := range skills {
		skills[t] = math.Exp(max(skills[t]-best, weakest))
	}
	return skills
}

func (t Team) empty() bool { return len(t.Players) == 0 }

func (t Team) size() float64 { return float64(len(t.Players)) }

func (t Team) meanMMR() (mmr float64) {
	for i := range t.Players {
		mmr += t.Players[i].MMR
	}
	return mmr / t.size()
}

func within(x, low, high float64) float64 { return max(low, min(x, high)) }
