package rating

import (
	"math"

	"github.com/muster/muster/domain"
)

// Uncertainty is a rating's own, or for one that OpenSkill has not yet moved, what it takes that to be.
func Uncertainty(q *domain.Queue, r domain.Rating) float64 {
	if r.Uncertainty > 0 {
		return r.Uncertainty
	}
	return q.OpenSkill.Sigma / math.Sqrt(1+float64(r.Games)/gamesToHalve)
}
