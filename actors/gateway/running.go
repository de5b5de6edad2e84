package gateway

import (
	"reflect"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

type backfillRequest struct {
	Left []string      `json:"left,omitempty" doc:"Players who have left. Naming one again changes nothing."`
	For  time.Duration `json:"for,omitempty" pattern:"^([0-9.]+(ns|us|µs|ms|s|m|h))+$" doc:"How long the seats are offered, such as 90s. The default is 2m."`

	Returned []string `json:"returned,omitempty" doc:"Leavers who get their seats back, as if they had not left."`
	Seats    *int     `json:"seats,omitempty" doc:"The most players who may join from now on. The default is all."`
}

type abortRequest struct {
	AtFault []string `json:"at_fault,omitempty" doc:"Players who get a cooldown."`
	Requeue bool     `json:"requeue,omitempty" doc:"Queue the blameless tickets again, with their waits kept."`
}

// runningRoutes are those of a game server, between a match's start and its result.
func (g *Gateway) runningRoutes() {
	refusals := []domain.Code{domain.ErrNotFound, domain.ErrWrongState}
	serveJSON(g, route{
		id: "backfillMatch", pattern: "PUT /v1/matches/{id}/backfill",
		summary: "Mark who has left a ready match, and offer its open seats. Repeating it renews the offer.",
		access:  keyOrServer, body: reflect.TypeFor[backfillRequest](), optionalBody: true, refusals: refusals,
	}, func(r *request) (matchView, error) {
		body, err := readJSON[backfillRequest](r)
		if err != nil {
			return matchView{}, err
		}
		m, err := g.engine.OfferSeats(r.Context(), actors.Backfill{
			Match: r.PathValue("id"), Left: body.Left, For: body.For, Returned: body.Returned, Seats: body.Seats,
		})
		return r.showMatch(m), err
	})
	serveJSON(g, route{
		id: "endBackfill", pattern: "DELETE /v1/matches/{id}/backfill", summary: "End a match's offer of seats.",
		access: keyOrServer, refusals: refusals,
	}, func(r *request) (matchView, error) {
		m, err := g.engine.EndBackfill(r.Context(), r.PathValue("id"))
		return r.showMatch(m), err
	})
	serveJSON(g, route{
		id: "abortMatch", pattern: "POST /v1/matches/{id}/abort",
		summary: "Abort a match that has no result. It is not rated.",
		access:  keyOrServer, body: reflect.TypeFor[abortRequest](), optionalBody: true, refusals: refusals,
	}, func(r *request) (matchView, error) {
		body, err := readJSON[abortRequest](r)
		if err != nil {
			return matchView{}, err
		}
		m, err := g.engine.AbortMatch(r.Context(), r.PathValue("id"), body.AtFault, body.Requeue)
		return r.showMatch(m), err
	})
}
