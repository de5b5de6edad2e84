package gateway

import (
	"reflect"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

type poolList struct {
	Pools []domain.Pool `json:"pools"`
}

type ratingPage struct {
	Ratings []domain.PlayerRating `json:"ratings"`
	Next    string                `json:"next,omitempty" doc:"The after of the next page, if there is one."`
}

type newRatings struct {
	Ratings []newPlayerRating `json:"ratings" nullable:"false" maxItems:"1000"`
}

type newPlayerRating struct {
	ID          string  `json:"id" minLength:"1" maxLength:"128"`
	MMR         float64 `json:"mmr" minimum:"0" maximum:"5000"`
	Uncertainty float64 `json:"uncertainty,omitempty" minimum:"0" maximum:"5000" doc:"Left out or 0, it stays as it is."`
	Games       *int    `json:"games,omitempty" minimum:"0" doc:"At 0 the count stays. Left out, it also places them."`
	Placed      bool    `json:"placed,omitempty" doc:"The player counts as placed, whatever their games."`
	Rank        int     `json:"rank,omitempty" doc:"Ignored, so that a page of ratings can be sent back."`
	Provisional bool    `json:"provisional,omitempty" doc:"Ignored likewise."`
	Tier        string  `json:"tier,omitempty" doc:"Ignored likewise."`
}

type inheritance struct {
	From string `json:"from" minLength:"1" maxLength:"128" doc:"The pool whose model, ladder and learning it takes."`
}

type ratingsSet struct {
	Set int `json:"set" doc:"How many ratings were given."`
}

type poolDeletion struct {
	Name string `json:"name"`
}

func (g *Gateway) poolRoutes() {
	serveJSON(g, route{id: "listPools", pattern: "GET /v1/pools", summary: "List the pools of ratings."},
		func(r *request) (poolList, error) {
			pools, err := g.engine.Pools(r.Context())
			return poolList{listed(pools)}, err
		})
	serveJSON(g, route{
		id: "getPool", pattern: "GET /v1/pools/{pool}",
		summary:  "Get a pool's ladder, what it has learned, and its calibration.",
		refusals: []domain.Code{domain.ErrNotFound},
	}, func(r *request) (domain.PoolDetail, error) { return g.engine.Pool(r.Context(), r.PathValue("pool")) })
	serveJSON(g, route{
		id: "inheritPool", pattern: "POST /v1/pools/{pool}/inherit", summary: "Start a pool with what another has learned.",
		body: reflect.TypeFor[inheritance](), refusals: []domain.Code{domain.ErrNotFound},
	}, g.inheritPool)
	serveJSON(g, route{
		id: "listRatings", pattern: "GET /v1/pools/{pool}/ratings", summary: "List a pool's ratings, best first.",
		params: []param{
			{name: "min_games", kind: "integer", most: 1 << 31, summary: "Leave out players with fewer games."},
			{name: "active_within", kind: "string", summary: "Leave out players who have not played for so long, such as 720h."},
			{name: "around", kind: "string", summary: "Give the page that has this player in its middle."},
			{name: "order", kind: "string", oneOf: []string{"rank", "id"},
				summary: "By id, a player who moves between two pages is neither missed nor repeated."},
			afterParam, limitParam,
		},
		refusals: []domain.Code{domain.ErrNotFound},
	}, g.listRatings)
	serveJSON(g, route{
		id: "setRatings", pattern: "POST /v1/pools/{pool}/ratings", summary: "Set up to 1,000 ratings, all or none.",
		body: reflect.TypeFor[newRatings](), bulk: true,
	}, g.setRatings)
	serveJSON(g, route{
		id: "deletePool", pattern: "DELETE /v1/pools/{pool}", summary: "Delete a pool that no queue uses.",
		refusals: []domain.Code{domain.ErrWrongState, domain.ErrInvalid},
	}, func(r *request) (poolDeletion, error) {
		return poolDeletion{r.PathValue("pool")}, g.engine.DeletePool(r.Context(), r.PathValue("pool"))
	})
}

func (g *Gateway) listRatings(r *request) (ratingPage, error) {
	q := r.query()
	filter := actors.RatingFilter{
		MinGames: q.count("min_games", 0), Around: q.Get("around"), After: q.Get("after"), Limit: q.count("limit", 1),
		ByID: q.word("order", "rank", "id") == "id", ActiveWithin: q.duration("active_within"),
	}
	if q.err != nil {
		return ratingPage{}, q.err
	}
	ratings, next, err := g.engine.Ratings(r.Context(), r.PathValue("pool"), filter)
	return ratingPage{listed(ratings), next}, err
}

func (g *Gateway) setRatings(r *request) (ratingsSet, error) {
	body, err := readJSON[newRatings](r)
	if err != nil {
		return ratingsSet{}, err
	}
	ratings := each(body.Ratings, func(given newPlayerRating) domain.PlayerRating {
		rating := newRating{given.MMR, given.Uncertainty, given.Games, given.Placed}.rating()
		return domain.PlayerRating{ID: given.ID, Rating: rating}
	})
	return ratingsSet{len(ratings)}, g.engine.SetRatings(r.Context(), r.PathValue("pool"), ratings)
}

func (g *Gateway) inheritPool(r *request) (inheritance, error) {
	body, err := readJSON[inheritance](r)
	if err != nil {
		return inheritance{}, err
	}
	return body, g.engine.InheritPool(r.Context(), r.PathValue("pool"), body.From)
}
