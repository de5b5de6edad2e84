package gateway

import (
	"reflect"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

type matchPage struct {
	Matches []domain.Match `json:"matches"`
	Next    string         `json:"next,omitempty" doc:"The after of the next page, if there is one."`
}

type ratingChanges struct {
	MatchID string                `json:"match_id"`
	Changes []domain.RatingChange `json:"changes"`
}

func (g *Gateway) matchRoutes() {
	serveJSON(g, route{
		id: "listMatches", pattern: "GET /v1/matches", summary: "List matches, by id.",
		params: listParams("accepting", "placing", "ready", "finished", "aborted"),
	}, g.listMatches)
	serveJSON(g, route{id: "getMatch", pattern: "GET /v1/matches/{id}", summary: "Get a match.", refusals: []domain.Code{domain.ErrNotFound}},
		func(r *request) (domain.Match, error) {
			m, err := g.engine.Match(r.Context(), r.PathValue("id"))
			return r.viewMatch(m), err
		})
	serveJSON(g, route{
		id: "reportResult", pattern: "POST /v1/matches/{id}/result", summary: "Finish a ready match. The same result again changes nothing.",
		body: reflect.TypeFor[domain.Result](), refusals: []domain.Code{domain.ErrNotFound, domain.ErrResultConflict, domain.ErrWrongState},
	}, func(r *request) (ratingChanges, error) {
		body, err := readBody(r, (*decode.Decoder).Result)
		if err != nil {
			return ratingChanges{}, err
		}
		changes, err := g.engine.ReportResult(r.Context(), r.PathValue("id"), body)
		return ratingChanges{r.PathValue("id"), append([]domain.RatingChange{}, changes...)}, err
	})
}

func (g *Gateway) listMatches(r *request) (matchPage, error) {
	filter, err := r.filter()
	if err != nil {
		return matchPage{}, err
	}
	matches, next, err := g.engine.Matches(r.Context(), filter)
	return matchPage{each(matches, r.viewMatch), next}, err
}
