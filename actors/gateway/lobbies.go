package gateway

import (
	"net/http"
	"net/url"
	"reflect"

	"github.com/muster/muster/domain"
)

type splitList struct {
	Splits []domain.Split `json:"splits" doc:"The best first."`
}

// lobbyRoutes are for players who have gathered without a queue.
func (g *Gateway) lobbyRoutes() {
	serveJSON(g, route{
		id: "balanceLobby", pattern: "POST /v1/queues/{queue}/balance",
		summary: "Split a lobby into fair teams. Nothing is stored.",
		body:    reflect.TypeFor[domain.Lobby](), bulk: true, refusals: []domain.Code{domain.ErrNotFound},
	}, g.balanceLobby)
	serveJSON(g, route{
		id: "createMatch", pattern: "POST /v1/matches",
		summary: "Make a match of given teams. The same id and body again give the same match.",
		body:    reflect.TypeFor[domain.MatchRequest](), bulk: true, creates: true,
		refusals: []domain.Code{domain.ErrMatchConflict, domain.ErrPlayerBusy, domain.ErrQueueClosed},
	}, g.createMatch)
}

func (g *Gateway) createMatch(r *request) (matchView, error) {
	body, err := readJSON[domain.MatchRequest](r)
	if err != nil {
		return matchView{}, err
	}
	m, created, err := g.engine.CreateMatch(r.Context(), body)
	if created {
		r.status = http.StatusCreated
		r.w.Header().Set("Location", "/v1/matches/"+url.PathEscape(m.ID))
	}
	return r.showMatch(m), err
}

func (g *Gateway) balanceLobby(r *request) (splitList, error) {
	lobby, err := readJSON[domain.Lobby](r)
	if err != nil {
		return splitList{}, err
	}
	splits, err := g.engine.Balance(r.Context(), r.PathValue("queue"), lobby)
	return splitList{splits}, err
}
