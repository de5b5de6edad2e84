package gateway

import (
	"cmp"
	"reflect"
	"time"

	"github.com/muster/muster/domain"
)

type newRating struct {
	MMR         float64 `json:"mmr" minimum:"0" maximum:"5000"`
	Uncertainty float64 `json:"uncertainty,omitempty" minimum:"0" maximum:"5000" doc:"Left out or 0, it stays as it is."`
	Games       *int    `json:"games,omitempty" minimum:"0" doc:"At 0 the count stays. Left out, it also places them."`
	Placed      bool    `json:"placed,omitempty" doc:"The player counts as placed, whatever their games."`
}

func (given newRating) rating() domain.Rating {
	r := domain.Rating{MMR: given.MMR, Uncertainty: given.Uncertainty, Placed: given.Placed}
	if given.Games != nil {
		r.Games = *given.Games
		r.Provisional = *given.Games == 0
	}
	return r
}

type cooldown struct {
	Until time.Time `json:"until"`
	Queue string    `json:"queue,omitempty" doc:"Left out, it holds in every queue."`
}

type erasure struct {
	ID string `json:"id"`
}

func (g *Gateway) playerRoutes() {
	serveJSON(g, route{
		id: "getPlayer", pattern: "GET /v1/players/{id}",
		summary:  "Get a player's ratings, recent changes, live ticket and unfinished match.",
		refusals: []domain.Code{domain.ErrNotFound},
	}, func(r *request) (domain.Profile, error) { return g.engine.Player(r.Context(), r.PathValue("id")) })
	serveJSON(g, route{
		id: "setRating", pattern: "PUT /v1/players/{id}/ratings/{pool}", summary: "Set a player's rating.",
		body: reflect.TypeFor[newRating](),
	}, g.setRating)
	serveJSON(g, route{
		id: "deleteRating", pattern: "DELETE /v1/players/{id}/ratings/{pool}",
		summary:  "Delete a player's rating in one pool.",
		refusals: []domain.Code{domain.ErrInvalid},
	}, func(r *request) (domain.Profile, error) {
		return r.profileAfter(g.engine.DeleteRating(r.Context(), r.PathValue("id"), r.PathValue("pool")))
	})
	serveJSON(g, route{
		id: "setCooldown", pattern: "PUT /v1/players/{id}/cooldown",
		summary: "Keep a player from queueing until a time, and end their ticket.",
		body:    reflect.TypeFor[cooldown](),
	}, func(r *request) (domain.Profile, error) {
		body, err := readJSON[cooldown](r)
		if err != nil {
			return domain.Profile{}, err
		}
		return r.profileAfter(g.engine.SetCooldown(r.Context(), r.PathValue("id"), body.Queue, body.Until))
	})
	serveJSON(g, route{
		id: "liftCooldown", pattern: "DELETE /v1/players/{id}/cooldown", summary: "Lift a player's cooldown.",
		params: []param{{name: "queue", kind: "string", summary: "Lift only the one that is limited to this queue."}},
	}, func(r *request) (domain.Profile, error) {
		return r.profileAfter(g.engine.LiftCooldown(r.Context(), r.PathValue("id"), r.query().Get("queue")))
	})
	serveJSON(g, route{
		id: "erasePlayer", pattern: "DELETE /v1/players/{id}",
		summary:  "Cancel a player's ticket, and erase their ratings, history and penalties.",
		refusals: []domain.Code{domain.ErrInvalid},
	}, func(r *request) (erasure, error) {
		return erasure{r.PathValue("id")}, g.engine.ErasePlayer(r.Context(), r.PathValue("id"))
	})
}

func (g *Gateway) setRating(r *request) (none domain.Profile, err error) {
	body, err := readJSON[newRating](r)
	if err != nil {
		return none, err
	}
	return r.profileAfter(g.engine.SetRating(r.Context(), r.PathValue("id"), r.PathValue("pool"), body.rating()))
}

// profileAfter answers a change to the path's player, of whom nothing may be left.
func (r *request) profileAfter(err error) (domain.Profile, error) {
	if err != nil {
		return domain.Profile{}, err
	}
	profile, _, err := r.profile(r.PathValue("id"))
	return profile, err
}

// profile is an empty one for a player who is not known.
func (r *request) profile(id string) (_ domain.Profile, known bool, _ error) {
	profile, err := ifAny(r.engine.Player(r.Context(), id))
	return *cmp.Or(profile, &domain.Profile{ID: id, Ratings: map[string]domain.Rating{}}), profile != nil, err
}
