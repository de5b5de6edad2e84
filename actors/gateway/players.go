package gateway

import (
	"reflect"

	"github.com/muster/muster/domain"
)

type newRating struct {
	MMR         *float64 `json:"mmr" nullable:"false" minimum:"0" maximum:"5000"`
	Uncertainty float64  `json:"uncertainty,omitempty" minimum:"0" maximum:"5000" doc:"For openskill. Left out, it follows from the count of games."`
	Games       int      `json:"games,omitempty" minimum:"0" doc:"Left out or 0, the count stays as it is."`
}

type erasure struct {
	ID string `json:"id"`
}

func (g *Gateway) playerRoutes() {
	serveJSON(g, route{
		id: "getPlayer", pattern: "GET /v1/players/{id}", summary: "Get a player's ratings, recent changes, live ticket and unfinished match.",
		refusals: []domain.Code{domain.ErrNotFound},
	}, func(r *request) (domain.Profile, error) { return g.engine.Player(r.Context(), r.PathValue("id")) })
	serveJSON(g, route{
		id: "setRating", pattern: "PUT /v1/players/{id}/ratings/{pool}", summary: "Set a player's rating.", body: reflect.TypeFor[newRating](),
	}, g.setRating)
	serveJSON(g, route{
		id: "erasePlayer", pattern: "DELETE /v1/players/{id}", summary: "Cancel a player's ticket, and erase their ratings, history and penalties.",
		refusals: []domain.Code{domain.ErrInvalid},
	}, func(r *request) (erasure, error) {
		return erasure{r.PathValue("id")}, g.engine.ErasePlayer(r.Context(), r.PathValue("id"))
	})
}

func (g *Gateway) setRating(r *request) (none domain.Profile, err error) {
	body, err := readJSON[newRating](r)
	if err != nil {
		return none, err
	} else if body.MMR == nil {
		return none, domain.ErrInvalid.Errorf("is missing").In("mmr")
	}
	rating := domain.Rating{MMR: *body.MMR, Uncertainty: body.Uncertainty, Games: body.Games}
	if err := g.engine.SetRating(r.Context(), r.PathValue("id"), r.PathValue("pool"), rating); err != nil {
		return none, err
	}
	return g.engine.Player(r.Context(), r.PathValue("id"))
}
