package store

import (
	"strings"

	"github.com/muster/muster/domain"
)

// HistoryLength is how many of a player's rating changes are kept.
const HistoryLength = 20

// A Rating is one player's in one pool. Only the rating actor writes them.
type Rating struct {
	Player, Pool string
	domain.Rating
	// Score orders the pool's leaderboard.
	Score float64
	// Revision counts its changes from 1. A commit checks that it follows the stored one.
	Revision int
	// Cause goes in the player's history at a commit, and is not read back.
	Cause *domain.RatingChange
}

// PoolKey is a pool's name, however it is spelled.
func PoolKey(pool string) string { return strings.ToLower(pool) }

// Ratings are all of one player's.
type Ratings struct{ Pools []Rating }

// In returns the rating in a pool, whose name ignores letter case, or nil. The record may be nil too.
func (r *Ratings) In(pool string) *Rating {
	for i := 0; r != nil && i < len(r.Pools); i++ {
		if name := r.Pools[i].Pool; name == pool || PoolKey(name) == PoolKey(pool) {
			return &r.Pools[i]
		}
	}
	return nil
}

// With returns a copy in which a rating stands for its pool. The record may be nil.
func (r *Ratings) With(rating Rating) *Ratings {
	next := r.Without(rating.Pool)
	rating.Cause = nil
	next.Pools = append(next.Pools, rating)
	return next
}

// Without returns a copy that lacks a pool. The record may be nil.
func (r *Ratings) Without(pool string) *Ratings {
	next, dropped := new(Ratings), r.In(pool)
	for i := 0; r != nil && i < len(r.Pools); i++ {
		if &r.Pools[i] != dropped {
			next.Pools = append(next.Pools, r.Pools[i])
		}
	}
	return next
}

// An Erasure deletes a player's rating and history in a pool. With no pool it
// does so in all of them, and each of the player's seats so far becomes one of [Store.Erased].
type Erasure struct{ Player, Pool string }

// A Board selects ratings of one pool: the best score first, and equal ones in the order of ids.
type Board struct {
	Pool     string
	MinGames int
	// Past, if its Player is set, selects those that come after its Score and Player.
	Past Rating
	// Backward turns the order round, and ByPlayer leaves scores out of it.
	Backward, ByPlayer bool
	Limit              int
}

// RatingOf returns a player's rating in a pool, whose name ignores letter case, if they have one. Either record may be nil.
func RatingOf(p *Player, r *Ratings, pool string) (domain.Rating, bool) {
	if rating := r.In(pool); rating != nil {
		return rating.Rating, true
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
	// Basis has the ratings that the first result was judged by, one for each of [Match.Everyone].
	Basis []domain.Rating `json:"basis,omitempty"`
	// Settled has the uncertainty that each of the match's Changes led to, or is nil if all are 0.
	Settled []float64 `json:"settled,omitempty"`
}

// Score is what a rating is worth on a leaderboard: what its player almost surely has.
func Score(r domain.Rating) float64 { return r.MMR - 3*r.Uncertainty }
