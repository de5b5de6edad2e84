package gateway

import (
	"context"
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
		params: append(listParams("accepting", "placing", "ready", "finished", "aborted"),
			param{name: "player", kind: "string", summary: "Only those that this player was in."},
			param{name: "since", kind: "string", format: "date-time", summary: "Only those that formed at or after this time."},
			param{name: "until", kind: "string", format: "date-time", summary: "Only those that formed before it."},
			param{name: "order", kind: "string", oneOf: []string{"id", "newest"}, summary: "The default is id, which puts the oldest first."}),
	}, g.listMatches)
	serveJSON(g, route{id: "getMatch", pattern: "GET /v1/matches/{id}", summary: "Get a match.", refusals: []domain.Code{domain.ErrNotFound}},
		func(r *request) (domain.Match, error) {
			m, err := g.engine.Match(r.Context(), r.PathValue("id"))
			return r.viewMatch(m), err
		})
	g.resultRoute("reportResult", "POST", "Finish a ready match. The same result again changes nothing.", g.engine.ReportResult, domain.ErrResultConflict)
	g.resultRoute("replaceResult", "PUT", "Replace a finished match's result, and undo the old one's rating changes.", g.engine.ReplaceResult)
}

func (g *Gateway) resultRoute(id, method, summary string, give func(context.Context, string, domain.Result) ([]domain.RatingChange, error), refusals ...domain.Code) {
	serveJSON(g, route{
		id: id, pattern: method + " /v1/matches/{id}/result", summary: summary,
		body: reflect.TypeFor[domain.Result](), refusals: append(refusals, domain.ErrNotFound, domain.ErrWrongState),
	}, func(r *request) (ratingChanges, error) {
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
	filter.Player, filter.Since, filter.Until, filter.NewestFirst = q.Get("player"), q.time("since"), q.time("until"), q.word("order", "id", "newest") == "newest"
	if q.err != nil {
		return matchPage{}, q.err
	}
	matches, next, err := g.engine.Matches(r.Context(), filter)
	return matchPage{each(matches, r.viewMatch), next}, err
}
