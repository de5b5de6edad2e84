package population

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/muster/muster/domain"
)

// skillScale is the gap in hidden skill at which the better team wins ten games for each one that it loses.
const skillScale = 400

// A Home is where friends come from. Only a queue with sites has cities.
type Home struct{ Region, City string }

// A Player is someone who queues. The matchmaker never sees their Skill.
type Player struct {
	ID string
	Home
	MMR, Skill, LatencyMS      float64
	Pings                      map[string]float64
	PrimaryRole, SecondaryRole string
	Roles                      []string
	// RoleOffsets is how far their rating in each role lies from their MMR.
	RoleOffsets map[string]float64
	Tags        map[string]domain.Tag
	Requires    map[string][]string
	Avoid       []string
}

// Member returns the player as a ticket lists them, with their MMR as it is now.
func (p Player) Member() domain.Player {
	member := domain.Player{
		ID: p.ID, MMR: new(p.MMR), LatencyMS: p.LatencyMS, Pings: p.Pings,
		PrimaryRole: p.PrimaryRole, SecondaryRole: p.SecondaryRole,
		Roles: p.Roles, Tags: p.Tags, Requires: p.Requires, Avoid: p.Avoid,
	}
	if p.RoleOffsets != nil {
		member.MMR = nil
		member.RoleMMR = make(map[string]float64, len(p.RoleOffsets))
		for role, offset := range p.RoleOffsets {
			member.RoleMMR[role] = min(max(p.MMR+offset, 0), domain.MaxMMR)
		}
	}
	return member
}

const (
	// winningScore ends a game between two teams.
	winningScore = 13
	// pointsPerUnit is the lead in points for each unit of log odds by which one team outplays another.
	pointsPerUnit = 3
)

// Result draws how a game ends between teams of these mean skills, with its scores.
// A lone team plays a rival, and has no score.
func Result(random *rand.Rand, skills []float64, rival float64) domain.Result {
	if len(skills) > 2 {
		return race(random, skills)
	} else if len(skills) == 2 {
		rival = skills[1]
	}
	draw := random.Float64()
	luck := math.Log((1 - draw) / draw)
	lead := (skills[0]-rival)*math.Ln10/skillScale + luck
	losingScore := max(0, winningScore-1-math.Floor(pointsPerUnit*math.Abs(lead)))
	switch {
	case len(skills) == 1 && lead > 0:
		return domain.Result{Winner: new(0)}
	case len(skills) == 1:
		return domain.Result{Outcome: domain.OutcomeLoss}
	case lead > 0:
		return domain.Result{Winner: new(0), Scores: []float64{winningScore, losingScore}}
	}
	return domain.Result{Winner: new(1), Scores: []float64{losingScore, winningScore}}
}

// race has exponential times, which gives every pair the odds that it would have alone.
// A team scores by how far ahead of the last it is.
func race(random *rand.Rand, skills []float64) domain.Result {
	times := make([]float64, len(skills))
	for t, skill := range skills {
		times[t] = random.ExpFloat64() / math.Pow(10, skill/skillScale)
	}
	sorted := slices.Sorted(slices.Values(times))
	var result domain.Result
	for _, time := range times {
		ahead, _ := slices.BinarySearch(sorted, time)
		result.Ranks = append(result.Ranks, ahead+1)
		result.Scores = append(result.Scores, math.Ceil(pointsPerUnit*math.Log(sorted[len(sorted)-1]/time)))
	}
	return result
}
