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
	ID   uint64    `json:"id" doc:"The cursor. On /v1/events it counts without gaps, but at a restore."`
	Type string    `json:"type" doc:"ticket.STATE, ticket.match_aborted, match.STATE or match.updated."`
	At   time.Time `json:"at"`
	Data any       `json:"data" doc:"The ticket or the match."`

	OtherQueues []otherQueue `json:"other_queues,omitempty" doc:"A searching ticket as each of its other queues took it."`
}

type eventPage struct {
	Events []event `json:"events"`
	Next   string  `json:"next" doc:"The after of the next page. An empty page has one too."`
}

var secretsParam = param{
	name: "secrets", kind: "boolean",
	summary: "With true, the API key gets player_connections too. With false, only what the read key would.",
}

// eventRoutes are the backend's two ways to read every change.
func (g *Gateway) eventRoutes() {
	serveStream(g, route{
		id: "streamEvents", pattern: "GET /v1/events",
		summary: "Stream every change to tickets and matches, in order and at least once.",
		params: []param{
			{
				name: "Last-Event-ID", kind: "string", header: true, pattern: "^[0-9]{1,19}$",
				summary: "The cursor to resume after. Without one, the stream starts now.",
			},
			{name: "after", kind: "integer", most: 1 << 53, summary: "The same, for a client that cannot set the header."},
			secretsParam,
		},
		refusals: []domain.Code{domain.ErrCursorExpired},
	}, g.openEvents)
	serveJSON(g, route{
		id: "listEvents", pattern: "GET /v1/events/page",
		summary: "Get the events after a cursor, and perhaps wait for the first.",
		params: []param{
			{
				name: "after", kind: "string", pattern: "^[0-9]{1,19}$",
				summary: "The next of the page before, or an event's id. Without one, the page starts now.",
			},
			limitParam, waitParam, secretsParam,
		},
		refusals: []domain.Code{domain.ErrCursorExpired, domain.ErrFellBehind},
	}, g.listEvents)
}

func (r *request) eventOf(e domain.Event) event {
	out := event{ID: e.Cursor, Type: e.Type(), At: e.At}
	if e.Match != nil {
		out.Data = r.viewMatch(*e.Match)
	} else {
		out.Data = r.viewTicket(*e.Ticket)
		out.OtherQueues = r.viewOtherQueues(e.OtherQueues)
	}
	return out
}

// eventsViewer returns the request as from the audience that the API key asks to be.
// The request's own caller still decides what it is told of a failure.
func (r *request) eventsViewer(q *query) *request {
	audience := view.ReadKey
	switch {
	case !q.Has("secrets"):
		audience = view.Events
	case q.flag("secrets", false):
		audience = view.EventsWithSecrets
	}
	viewer := *r
	if r.full {
		viewer.caller = caller{audience: audience}
	}
	return &viewer
}

// cursorOf reads the cursor that a client gave in a field. With none it returns the latest.
func (r *request) cursorOf(field, text string) (uint64, error) {
	if text == "" {
		_, latest, err := r.engine.Cursors(r.Context())
		return latest, err
	}
	cursor, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, domain.ErrInvalid.Errorf("%.40q is not an event's id", text).In(field)
	}
	return cursor, nil
}

func (g *Gateway) openEvents(r *request) (none source[event], err error) {
	q := r.query()
	viewer := r.eventsViewer(q)
	if q.err != nil {
		return none, q.err
	}
	after, err := r.cursorOf("Last-Event-ID", cmp.Or(r.Header.Get("Last-Event-ID"), q.Get("after")))
	if err != nil {
		return none, err
	}
	events, err := g.engine.Subscribe(r.Context(), after)
	next := func(ctx context.Context) (frame[event], error) {
		e, err := events.Next(ctx)
		return viewer.frameOf(e, events.Buffered() > 0), err
	}
	return source[event]{id: strconv.FormatUint(after, 10), next: next, close: func() {}}, err
}

func (g *Gateway) listEvents(r *request) (none eventPage, err error) {
	q := r.query()
	viewer := r.eventsViewer(q)
	limit := q.count("limit", 1)
	wait := q.wait()
	if q.err != nil {
		return none, q.err
	}
	cursor, err := r.cursorOf("after", q.Get("after"))
	if err != nil {
		return none, err
	}
	events, err := g.engine.Events(r.Context(), cursor, limit)
	if err == nil && len(events) == 0 && wait > 0 {
		events, err = g.awaitEvents(r, cursor, limit, wait)
	}
	if len(events) > 0 {
		cursor = events[len(events)-1].Cursor
	}
	return eventPage{each(events, viewer.eventOf), strconv.FormatUint(cursor, 10)}, err
}

func (g *Gateway) awaitEvents(r *request, after uint64, limit int, wait time.Duration) ([]domain.Event, error) {
	err := g.holdBack(r, wait, func(waiting context.Context) error {
		events, err := g.engine.Subscribe(r.Context(), after)
		if err == nil {
			_, err = events.Next(waiting)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return g.engine.Events(r.Context(), after, limit)
}
