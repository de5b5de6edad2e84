package gateway

import (
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// The page shows so many leaders of a queue, shared among its roles if each has a pool.
const (
	mostLeaders         = 15
	fewestLeadersOfRole = 3
)

// queueRatings are all that the page shows of a queue's ratings. A queue that keeps none has no pool.
type queueRatings struct {
	Pool   *domain.PoolDetail `json:"pool,omitempty"`
	Boards []leaderboard      `json:"boards"`
}

type leaderboard struct {
	Role    string                `json:"role,omitempty"`
	Ratings []domain.PlayerRating `json:"ratings"`
}

func (r *request) queueRatings() (all queueRatings, err error) {
	_, q, err := r.engine.Rules().Queue(r.query().Get("queue"))
	if err != nil || q.Rating == domain.RatingNone {
		return all, err
	}
	pool, err := r.engine.Pool(r.Context(), q.RatingPool)
	if err != nil {
		return all, err
	}
	boards, err := r.leaders(q)
	return queueRatings{&pool, boards}, err
}

func (r *request) leaders(q *domain.Queue) (boards []leaderboard, err error) {
	roles := []string{""}
	if q.RatingByRole {
		roles = q.RoleNames()
	}
	best := actors.RatingFilter{Limit: max(fewestLeadersOfRole, mostLeaders/len(roles))}
	for _, role := range roles {
		pool := q.RatingPool
		if role != "" {
			pool = store.RolePool(pool, role)
		}
		ratings, _, err := r.engine.Ratings(r.Context(), pool, best)
		if _, err := ifAny(ratings, err); err != nil {
			return nil, err
		}
		boards = append(boards, leaderboard{role, listed(ratings)})
	}
	return boards, nil
}
