package store

import (
	"strings"

	"github.com/muster/muster/domain"
)

// Ratings are one player's, and only the rating actor writes them. With no pools, committing deletes them.
type Ratings struct {
	Player string                   `json:"player"`
	Pools  map[string]domain.Rating `json:"pools"`
	Recent []domain.RatingChange    `json:"recent,omitempty"` // newest first
}

// RatingOf returns a player's rating in a pool, whose name ignores letter case, if they have one. Either record may be nil.
func RatingOf(p *Player, r *Ratings, pool string) (domain.Rating, bool) {
	if r != nil {
		if rating, ok := r.Pools[pool]; ok {
			return rating, true
		}
		for name, rating := range r.Pools {
			if strings.EqualFold(name, pool) {
				return rating, true
			}
		}
	}
	if p != nil {
		for _, start := range p.Starts {
			if start.Pool == pool || strings.EqualFold(start.Pool, pool) {
				return domain.Rating{MMR: start.MMR}, true
			}
		}
	}
	return domain.Rating{}, false
}

// RolePool names the pool of one role, in a queue that rates by role.
func RolePool(pool, role string) string { return pool + ":" + role }

// RatingAs is [RatingOf] for one role. A player who has no rating in it starts from their plain one.
func RatingAs(p *Player, r *Ratings, pool, role string) (domain.Rating, bool) {
	if rating, known := RatingOf(p, r, RolePool(pool, role)); known {
		return rating, true
	}
	rating, known := RatingOf(p, r, pool)
	return domain.Rating{MMR: rating.MMR}, known
}

// A Verdict is what the rating actor needs to take a match's result back.
type Verdict struct {
	// Basis has the ratings that the first result was judged by, one a player.
	Basis []domain.Rating `json:"basis,omitempty"`
	// Settled has how far each of the match's Changes moved an uncertainty, or is nil if none did.
	Settled []float64 `json:"settled,omitempty"`
}
