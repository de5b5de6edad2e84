// Package ladder says how a pool's ratings stand to each other: who is provisional, who has which tier, and who comes
// first. It knows nothing of stores or results.
package ladder

import (
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// doubts is how many uncertainties count against a player on an OpenSkill board.
const doubts = 3

// A Ladder is the part of a queue's rules that belongs to its pool. It is kept with the pool, which may outlast them.
type Ladder struct {
	// Model is empty until a queue has used the pool.
	Model          domain.RatingModel `json:"model,omitempty"`
	StartMMR       float64            `json:"start_mmr"`
	PlacementGames int                `json:"placement_games"`
	Tiers          []domain.Tier      `json:"tiers,omitempty"`
	DemotionMargin float64            `json:"demotion_margin,omitempty"`
	// Sigma is a newcomer's uncertainty under OpenSkill, and otherwise 0. Nothing else here bears on a score.
	Sigma float64 `json:"sigma,omitempty"`
}

// Of returns the ladder of a queue's pool.
func Of(q *domain.Queue) Ladder {
	l := Ladder{
		Model: q.Model(), StartMMR: q.StartMMR,
		PlacementGames: q.PlacementGames, Tiers: q.Tiers, DemotionMargin: q.DemotionMargin,
	}
	if l.Model == domain.RatingOpenSkill {
		l.Sigma = q.OpenSkill.Sigma
	}
	return l
}

// Unused is the ladder of a pool that no queue has used.
func Unused() Ladder {
	l := Of(domain.DefaultQueue())
	l.Model = ""
	return l
}

// Queue stands in for the rules of a pool that no queue uses now.
func (l Ladder) Queue() *domain.Queue {
	q := domain.DefaultQueue()
	q.Rating = l.Model
	q.StartMMR = l.StartMMR
	if l.Sigma > 0 {
		q.OpenSkill.Sigma = l.Sigma
	}
	return q
}

// Score orders a leaderboard. Under OpenSkill it counts doubt against a player, and under other models it is their MMR.
func (l Ladder) Score(r domain.Rating) float64 {
	if l.Sigma == 0 {
		return r.MMR
	}
	q := domain.Queue{Rating: domain.RatingOpenSkill, OpenSkill: domain.OpenSkillRules{Sigma: l.Sigma}}
	return r.MMR - doubts*rating.Uncertainty(&q, r)
}

// ProvisionalLast reports whether a leaderboard has provisional players after the rest.
func (l Ladder) ProvisionalLast() bool {
	return l.PlacementGames > 0 && (l.Model == domain.RatingAdaptive || l.Model == "")
}

// Provisional reports whether a stored rating has placement games to go.
func Provisional(r domain.Rating, placementGames int) bool {
	return !r.Placed && r.Games < placementGames
}

// Tier returns the tier of a rating whose own Tier is the one that it held last. That one, and any below it,
// reach down by the margin. It is empty for a rating that is provisional, or below every tier.
func (l Ladder) Tier(r domain.Rating) string {
	if Provisional(r, l.PlacementGames) {
		return ""
	}
	held := slices.IndexFunc(l.Tiers, func(t domain.Tier) bool { return t.Name == r.Tier })
	for i, tier := range slices.Backward(l.Tiers) {
		kept := i <= held && r.MMR >= tier.From-l.DemotionMargin
		if kept || r.MMR >= tier.From {
			return tier.Name
		}
	}
	return ""
}

// Show returns a stored rating as users see it.
func (l Ladder) Show(r domain.Rating) domain.Rating {
	r.Tier = l.Tier(r)
	r.Provisional = Provisional(r, l.PlacementGames)
	r.Placed = r.Placed && r.Games < l.PlacementGames
	return r
}
