package gateway

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/muster/muster/actors/internal/view"
	"github.com/muster/muster/domain"
)

type event struct {
	ID   uint64    `json:"id" doc:"The cursor. On /v1/events it counts without gaps."`
	Type string    `json:"type" doc:"ticket.STATE, ticket.match_aborted, match.STATE or match.updated."`
	At   time.Time `json:"at"`
	Data any       `json:"data" doc:"The ticket or the match."`
}

func (r *request) frameOf(e domain.Event, more bool) frame[event] {
	if e.Ticket == nil && e.Match == nil {
		return frame[event]{}
	}
	out := event{ID: e.Cursor, Type: e.Type(), At: e.At}
	if e.Match != nil {
		out.Data = r.viewMatch(*e.Match)
	} else {
		out.Data = r.viewTicket(*e.Ticket)
	}
	return frame[event]{strconv.FormatUint(e.Cursor, 10), out.Type, out, more}
}

func (g *Gateway) streamRoutes() {
	serveStream(g, route{
		id: "streamEvents", pattern: "GET /v1/events", summary: "Stream every change to tickets and matches, in order and at least once.",
		params: []param{
			{name: "Last-Event-ID", kind: "string", header: true, pattern: "^[0-9]{1,19}$", summary: "The cursor to resume after. Without one, the stream starts now."},
			{name: "after", kind: "integer", most: 1 << 53, summary: "The same, for a client that cannot set the header."},
			{
				name: "secrets", kind: "boolean",
				summary: "With true, the API key gets player_connections too. With false, only what the read key would.",
			},
		},
		refusals: []domain.Code{domain.ErrCursorExpired},
	}, g.openEvents)
	serveStream(g, route{
		id: "streamTicket", pattern: "GET /v1/tickets/{id}/events", summary: "Stream a ticket's present state, then each change until its last.",
		access: keyOrToken, ends: true, refusals: []domain.Code{domain.ErrNotFound},
		params: []param{{name: "follow", kind: "boolean", summary: "Stay until its match has ended, and go on into its successor if that match is aborted."}},
	}, g.openTicket)
	serveStream(g, route{
		id: "watchNeighbourhood", pattern: "GET /v1/queues/{queue}/regions/{region}/watch", params: pointParams,
		summary:  "Stream a snapshot of the tickets searching near a point, then their arrivals and departures.",
		refusals: []domain.Code{domain.ErrNotFound},
	}, g.openNeighbourhood)
}

// eventsAudience is the one that the API key asks to be, on the backend's stream.
func (q *query) eventsAudience() view.Audience {
	switch {
	case !q.Has("secrets"):
		return view.Events
	case q.flag("secrets", false):
		return view.EventsWithSecrets
	}
	return view.ReadKey
}

func (g *Gateway) openEvents(r *request) (none source[event], err error) {
	var after uint64
	q := r.query()
	audience := q.eventsAudience()
	if q.err != nil {
		return none, q.err
	}
	viewer := *r // the request's own caller still decides what it is told of a failure
	if r.full {
		viewer.caller = caller{audience: audience}
	}
	if text := cmp.Or(r.Header.Get("Last-Event-ID"), q.Get("after")); text == "" {
		_, after, err = g.engine.Cursors(r.Context())
	} else if after, err = strconv.ParseUint(text, 10, 64); err != nil {
		err = domain.ErrInvalid.Errorf("%.40q is not an event's id", text).In("Last-Event-ID")
	}
	if err != nil {
		return none, err
	}
	events, err := g.engine.Subscribe(r.Context(), after)
	return source[event]{id: strconv.FormatUint(after, 10), close: func() {}, next: func(ctx context.Context) (frame[event], error) {
		e, err := events.Next(ctx)
		return viewer.frameOf(e, events.Buffered() > 0), err
	}}, err
}

func (g *Gateway) openTicket(r *request) (none source[event], err error) {
	q, open := r.query(), g.engine.WatchTicket
	if q.flag("follow", false) {
		open = g.engine.FollowTicket
	} else if q.err != nil {
		return none, q.err
	}
	watch, err := open(r.Context(), r.PathValue("id"))
	return source[event]{close: watch.Close, next: func(ctx context.Context) (frame[event], error) {
		e, err := watch.Next(ctx)
		if err == nil && r.player != "" && !isOn(e.Ticket, r.player) {
			return frame[event]{}, errUnauthorized.Errorf("%q is no longer on this ticket", r.player)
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
	return source[domain.NeighbourhoodChange]{close: watch.Close, next: func(ctx context.Context) (frame[domain.NeighbourhoodChange], error) {
		change, err := watch.Next(ctx)
		return frame[domain.NeighbourhoodChange]{name: string(change.Type), data: change}, err
	}}, err
}
