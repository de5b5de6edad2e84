package store

import (
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

// HistoryLength is how many of a player's rating changes are kept.
const HistoryLength = 20

// A Rating is one player's in one pool. Only the rating actor writes them.
type Rating struct {
	Player, Pool string
	// Its Tier is the one that it held last, and it is never Provisional: the pool's ladder says how it stands now.
	domain.Rating
	Traces rating.Traces
	// Score orders the pool's leaderboard.
	Score float64
	// PlayedAt is when the last game that moved it ended.
	PlayedAt time.Time
	// Origin changes when it is made or set, which puts the games before that beyond correction. It is never 0.
	Origin int64
	// WasSet means that it does not rest on games alone.
	WasSet bool
	// Revision counts its changes from 1. A commit checks that it follows the stored one.
	Revision int
	// Cause goes in the player's history at a commit, and is not read back.
	Cause *domain.RatingChange
}

// FirstOrigin is that of every rating from a release that kept none.
const FirstOrigin = 1

// Counts reports whether a rating, which may be nil, says anything. One whose only games were voided does not.
func (r *Rating) Counts() bool { return r != nil && (r.WasSet || r.Games > 0) }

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
func (r *Ratings) With(one Rating) *Ratings {
	next := r.Without(one.Pool)
	one.Cause = nil
	next.Pools = append(next.Pools, one)
	return next
}

// Without returns a copy that lacks a pool. The record may be nil.
func (r *Ratings) Without(pool string) *Ratings {
	next := new(Ratings)
	dropped := r.In(pool)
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

// Of returns a player's rating in a pool, or in one role of it, if they have one that counts. The record may be nil.
// A player who has none in a role starts from the MMR of their plain one, and is placed if that was set so.
func (r *Ratings) Of(pool, role string) (domain.Rating, bool) {
	plain := r.In(pool)
	if role != "" {
		if own := r.In(RolePool(pool, role)); own.Counts() {
			return own.Rating, true
		}
	}
	switch {
	case !plain.Counts():
		return domain.Rating{}, false
	case role != "":
		return domain.Rating{MMR: plain.MMR, Placed: plain.Placed}, true
	}
	return plain.Rating, true
}

// A Verdict is what the rating actor needs to take a match's result back.
type Verdict struct {
	// Basis has the ratings that the first result was judged by, one for each of [Match.Everyone].
	Basis []domain.Rating `json:"basis,omitempty"`
	// Settled has the uncertainty that each of the match's Changes led to, or is nil if all are 0.
	Settled []float64 `json:"settled,omitempty"`
	// Origins has the origin of the rating that each of those Changes moved.
	Origins []int64 `json:"origins,omitempty"`
	// Taught is set once the pool has learned from a result of the match.
	Taught bool `json:"taught,omitempty"`
}

// Origin returns that of the rating which one of the match's Changes moved.
func (v *Verdict) Origin(change int) int64 {
	if v.Origins == nil {
		return FirstOrigin
	}
	return v.Origins[change]
}
