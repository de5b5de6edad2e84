package gateway

import (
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
}

func (g *Gateway) balanceLobby(r *request) (splitList, error) {
	lobby, err := readJSON[domain.Lobby](r)
	if err != nil {
		return splitList{}, err
	}
	splits, err := g.engine.Balance(r.Context(), r.PathValue("queue"), lobby)
	return splitList{splits}, err
}
