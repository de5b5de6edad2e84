package gateway

import (
	"context"
	"net/http"
	"net/url"
	"reflect"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/decode"
)

type ticketPage struct {
	Tickets []ticketView `json:"tickets"`
	Next    string       `json:"next,omitempty" doc:"The after of the next page, if there is one."`
}

type party struct {
	Players []domain.Player `json:"players"`
}

type answer struct {
	Player  string `json:"player"`
	MatchID string `json:"match_id"`
}

// A playersExplanation is what a token gets of an explanation.
type playersExplanation struct {
	Summary string               `json:"summary"`
	Reason  domain.Reason        `json:"reason"`
	Queue   string               `json:"queue,omitempty"`
	Queues  []playersExplanation `json:"queues,omitempty"`
}

func playersExplanationOf(why domain.Explanation) playersExplanation {
	told := playersExplanation{Summary: why.Summary, Reason: why.Reason, Queue: why.Queue}
	for _, in := range why.Queues {
		told.Queues = append(told.Queues, playersExplanationOf(in))
	}
	return told
}

var ticketStates = []string{"searching", "accepting", "placing", "matched", "cancelled", "timed_out"}

func listParams(states ...string) []param {
	return []param{
		{name: "state", kind: "string", oneOf: states}, {name: "queue", kind: "string"}, {name: "region", kind: "string"},
		afterParam, limitParam,
	}
}

var (
	afterParam = param{name: "after", kind: "string", summary: "The next of the page before."}
	limitParam = param{name: "limit", kind: "integer", least: 1, most: 1000, summary: "The default is 100."}
)

func (g *Gateway) ticketRoutes() {
	serveJSON(g, route{
		id: "createTicket", pattern: "POST /v1/tickets",
		summary: "Queue a ticket. The same id and body again give the same ticket.",
		body:    reflect.TypeFor[domain.TicketRequest](), creates: true,
		refusals: []domain.Code{domain.ErrTicketConflict, domain.ErrPlayerBusy, domain.ErrPenalised, domain.ErrQueueClosed},
	}, g.createTicket)
	serveJSON(g, route{
		id: "listTickets", pattern: "GET /v1/tickets", summary: "List tickets, by id.",
		params: append(listParams(ticketStates...),
			param{name: "player", kind: "string", summary: "Only those that this player is on, ended ones too."}),
	}, g.listTickets)
	serveJSON(g, route{
		id: "getTicket", pattern: "GET /v1/tickets/{id}", summary: "Get a ticket, with its current estimate.",
		access: keyOrToken, refusals: []domain.Code{domain.ErrNotFound},
		params: []param{waitParam, {
			name: "while", kind: "string", oneOf: ticketStates,
			summary: "With wait, the answer is held back while the ticket is in this state. The default is its present one.",
		}},
	}, g.getTicket)
	serveJSON(g, route{
		id: "cancelTicket", pattern: "DELETE /v1/tickets/{id}",
		summary: "Cancel a ticket. In a ready check that is declining.",
		access:  keyOrToken, decides: true, refusals: []domain.Code{domain.ErrNotFound, domain.ErrAlreadyMatched},
	}, func(r *request) (ticketView, error) {
		t, err := g.engine.CancelTicketAs(r.Context(), r.PathValue("id"), r.player)
		return r.showTicket(t), err
	})
	explain := route{
		id: "explainTicket", pattern: "GET /v1/tickets/{id}/explain",
		summary: "Say why a ticket is still searching. A token gets only the reason and the summary.",
		access:  keyOrToken, refusals: []domain.Code{domain.ErrNotFound, domain.ErrWrongState},
	}
	g.document(explain, plainJSON[0], reflect.TypeFor[domain.Explanation]())
	g.serve(explain, func(r *request) error {
		if r.player != "" {
			return answerWith(g.explainToPlayer)(r)
		}
		return answerWith(g.explain)(r)
	})
	serveJSON(g, route{
		id: "setPlayers", pattern: "PUT /v1/tickets/{id}/players",
		summary:  "Replace a searching ticket's players. It keeps its place.",
		body:     reflect.TypeFor[party](),
		refusals: []domain.Code{domain.ErrNotFound, domain.ErrWrongState, domain.ErrPlayerBusy, domain.ErrPenalised},
	}, g.setPlayers)
	g.answerRoute("accept", "Say yes in a ready check.", (*actors.Engine).Accept)
	g.answerRoute("decline", "Say no in a ready check, which earns a cooldown.", (*actors.Engine).Decline)
}

func (g *Gateway) createTicket(r *request) (ticketView, error) {
	body, err := readBody(r, (*decode.Decoder).Ticket)
	if err != nil {
		return ticketView{}, err
	}
	t, created, err := g.engine.CreateTicket(r.Context(), body)
	if created {
		r.status = http.StatusCreated
		r.w.Header()["Location"] = []string{"/v1/tickets/" + url.PathEscape(t.ID)}
	}
	return r.showTicket(t), err
}

func (g *Gateway) getTicket(r *request) (ticketView, error) {
	q := r.query()
	wait := q.wait()
	state := domain.TicketState(q.word("while", ticketStates...))
	if q.err != nil {
		return ticketView{}, q.err
	}
	t, err := g.ticketAfter(r, state, wait)
	if err != nil {
		return ticketView{}, err
	}
	return r.showTicket(t), r.checkPresent(&t)
}

func (g *Gateway) explain(r *request) (domain.Explanation, error) {
	return g.engine.Explain(r.Context(), r.PathValue("id"))
}

func (g *Gateway) explainToPlayer(r *request) (playersExplanation, error) {
	why, err := g.engine.ExplainToPlayer(r.Context(), r.PathValue("id"))
	return playersExplanationOf(why), err
}

func (g *Gateway) setPlayers(r *request) (ticketView, error) {
	body, err := readJSON[party](r)
	if err != nil {
		return ticketView{}, err
	}
	t, err := g.engine.SetPlayers(r.Context(), r.PathValue("id"), body.Players)
	return r.showTicket(t), err
}

func (q *query) filter() actors.Filter {
	return actors.Filter{
		State:  q.Get("state"),
		Queue:  q.Get("queue"),
		Region: q.Get("region"),
		After:  q.Get("after"),
		Limit:  q.count("limit", 1),
	}
}

func (g *Gateway) listTickets(r *request) (ticketPage, error) {
	q := r.query()
	filter := q.filter()
	filter.Player = q.Get("player")
	if q.err != nil {
		return ticketPage{}, q.err
	}
	tickets, next, err := g.engine.Tickets(r.Context(), filter)
	return ticketPage{each(tickets, r.showTicket), next}, err
}

func (g *Gateway) answerRoute(
	verb, summary string, give func(*actors.Engine, context.Context, string, string, string) (domain.Ticket, error),
) {
	serveJSON(g, route{
		id: verb + "Match", pattern: "POST /v1/tickets/{id}/" + verb, summary: summary,
		access: keyOrToken, decides: true, body: reflect.TypeFor[answer](),
		refusals: []domain.Code{domain.ErrNotFound, domain.ErrStaleMatch},
	}, func(r *request) (ticketView, error) {
		body, err := readJSON[answer](r)
		if err != nil {
			return ticketView{}, err
		} else if r.player != "" && body.Player != r.player {
			return ticketView{}, errForbidden.Errorf("this token answers only for %q", r.player).In("player")
		}
		t, err := give(g.engine, r.Context(), r.PathValue("id"), body.Player, body.MatchID)
		return r.showTicket(t), err
	})
}
