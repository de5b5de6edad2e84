package gateway

import (
	"context"
	"strconv"

	"github.com/muster/muster/domain"
)

func (r *request) frameOf(e domain.Event, more bool) frame[event] {
	if e.Ticket == nil && e.Match == nil {
		return frame[event]{}
	}
	out := r.eventOf(e)
	return frame[event]{strconv.FormatUint(e.Cursor, 10), out.Type, out, more}
}

func (g *Gateway) streamRoutes() {
	serveStream(g, route{
		id: "streamTicket", pattern: "GET /v1/tickets/{id}/events",
		summary: "Stream a ticket's present state, then each change until its last.",
		access:  keyOrToken, ends: true, refusals: []domain.Code{domain.ErrNotFound},
		params: []param{{
			name: "follow", kind: "boolean",
			summary: "Stay until its match has ended, and go on into its successor if that match is aborted.",
		}},
	}, g.openTicket)
	serveStream(g, route{
		id: "watchNeighbourhood", pattern: "GET /v1/queues/{queue}/regions/{region}/watch", params: pointParams,
		summary:  "Stream a snapshot of the tickets searching near a point, then their arrivals and departures.",
		refusals: []domain.Code{domain.ErrNotFound},
	}, g.openNeighbourhood)
}

func (g *Gateway) openTicket(r *request) (none source[event], err error) {
	q := r.query()
	open := g.engine.WatchTicket
	if q.flag("follow", false) {
		open = g.engine.FollowTicket
	} else if q.err != nil {
		return none, q.err
	}
	watch, err := open(r.Context(), r.PathValue("id"))
	return source[event]{close: watch.Close, next: func(ctx context.Context) (frame[event], error) {
		e, err := watch.Next(ctx)
		if err == nil {
			err = r.checkPresent(e.Ticket)
		}
		return r.frameOf(e, false), err
	}}, err
}

func (g *Gateway) openNeighbourhood(r *request) (none source[domain.NeighbourhoodChange], err error) {
	point, err := r.point()
	if err != nil {
		return none, err
	}
	watch, err := g.engine.WatchNear(r.Context(), point)
	next := func(ctx context.Context) (frame[domain.NeighbourhoodChange], error) {
		change, err := watch.Next(ctx)
		return frame[domain.NeighbourhoodChange]{name: string(change.Type), data: change}, err
	}
	return source[domain.NeighbourhoodChange]{close: watch.Close, next: next}, err
}
