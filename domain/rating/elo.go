package rating

import (
	"math"

	"github.com/muster/muster/domain"
)

// elo rates teams by their means, and moves each member by the same amount.
type elo domain.EloRules

func (e elo) chance(ours, theirs []domain.Rating) float64 {
	lead := sum(ours)/float64(len(ours)) - sum(theirs)/float64(len(theirs))
	return 1 / (1 + math.Pow(10, -lead/e.Scale))
}

func (e elo) update(i int, ours, theirs []domain.Rating, score float64) domain.Rating {
	r := ours[i]
	r.MMR += e.K * (score - e.chance(ours, theirs))
	return r
}
