package gateway

import (
	"context"
	"reflect"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

type matchPage struct {
	Matches []matchView `json:"matches"`
	Next    string      `json:"next,omitempty" doc:"The after of the next page, if there is one."`
}

type ratingChanges struct {
	MatchID string                `json:"match_id"`
	Changes []domain.RatingChange `json:"changes"`
}

func (g *Gateway) matchRoutes() {
	serveJSON(g, route{
		id: "listMatches", pattern: "GET /v1/matches", summary: "List matches, by id.",
		params: append(listParams("accepting", "placing", "ready", "finished", "aborted"),
			param{name: "player", kind: "string", summary: "Only those that this player was in."},
			param{name: "since", kind: "string", format: "date-time", summary: "Only those that formed at or after this time."},
			param{name: "until", kind: "string", format: "date-time", summary: "Only those that formed before it."},
			param{name: "order", kind: "string", oneOf: []string{"id", "newest"},
				summary: "The default is id. With newest, they come by when they formed."}),
	}, g.listMatches)
	serveJSON(g, route{
		id: "getMatch", pattern: "GET /v1/matches/{id}", summary: "Get a match.",
		access: keyOrServer, refusals: []domain.Code{domain.ErrNotFound},
	}, func(r *request) (matchView, error) {
		m, err := g.engine.Match(r.Context(), r.PathValue("id"))
		return r.showMatch(m), err
	})
	g.resultRoute(route{
		id: "reportResult", pattern: "POST /v1/matches/{id}/result",
		summary: "Finish a ready match. The same result again changes nothing.",
		access:  keyOrServer, refusals: []domain.Code{domain.ErrResultConflict},
	}, g.engine.ReportResult)
	g.resultRoute(route{
		id: "replaceResult", pattern: "PUT /v1/matches/{id}/result",
		summary: "Replace a finished match's result, and undo the old one's rating changes.",
	}, g.engine.ReplaceResult)
}

func (g *Gateway) resultRoute(
	rt route, give func(context.Context, string, domain.Result) ([]domain.RatingChange, error),
) {
	rt.body = reflect.TypeFor[domain.Result]()
	rt.refusals = append(rt.refusals, domain.ErrNotFound, domain.ErrWrongState)
	serveJSON(g, rt, func(r *request) (ratingChanges, error) {
		body, err := readBody(r, (*decode.Decoder).Result)
		if err != nil {
			return ratingChanges{}, err
		}
		changes, err := give(r.Context(), r.PathValue("id"), body)
		return ratingChanges{r.PathValue("id"), listed(changes)}, err
	})
}

func (g *Gateway) listMatches(r *request) (matchPage, error) {
	q := r.query()
	filter := q.filter()
	filter.Player = q.Get("player")
	filter.Since = q.time("since")
	filter.Until = q.time("until")
	filter.NewestFirst = q.word("order", "id", "newest") == "newest"
	if q.err != nil {
		return matchPage{}, q.err
	}
	matches, next, err := g.engine.Matches(r.Context(), filter)
	return matchPage{each(matches, r.showMatch), next}, err
}
