package gateway

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// Header values, shared to spare each answer their allocation.
var (
	plainJSON   = []string{"application/json"}
	problemJSON = []string{"application/problem+json"}
	noSniff     = []string{"nosniff"}
	noStore     = []string{"no-store"}
)

// A route is served and documented from this one description.
type route struct {
	id, pattern, summary string
	access               access
	params               []param
	body                 reflect.Type
	// optionalBody is set if no body stands for {}.
	optionalBody bool
	// bulk is set if the body may have 1 MiB.
	bulk bool
	// file is set if it takes or gives a rules file, which may be YAML and has an ETag.
	file bool
	// creates is set if it may answer 201.
	creates bool
	// decides is set for a player's accept, decline or cancel, which a token's limits let through once.
	decides bool
	// ends is set for a stream with a last event.
	ends     bool
	refusals []domain.Code
}

// inAPI is false for the dashboard and the probes, to whose URLs browsers and monitors add what they like.
func (rt *route) inAPI() bool { return strings.Contains(rt.pattern, " /v1/") }

// A param is in the query, unless it is a header.
type param struct {
	name, kind, summary string
	required, header    bool
	// repeats is set if it may be given more than once.
	repeats bool
	// What it takes: a number from least to most, one of some words, or text of a pattern or format.
	least, most     float64
	oneOf           []string
	pattern, format string
}

// A request has passed its route's access check. Its context ends at the gateway's deadline.
type request struct {
	*http.Request
	caller
	route  *route
	engine *actors.Engine
	w      http.ResponseWriter
	// connected lasts for as long as the client stays.
	connected context.Context
	cancel    context.CancelFunc // of its own context
	status    int
}

// renewDeadline gives the request a context that ends after so long.
func (r *request) renewDeadline(after time.Duration) {
	if r.cancel != nil {
		r.cancel()
	}
	ctx, cancel := context.WithTimeout(r.connected, after)
	r.Request, r.cancel = r.WithContext(ctx), cancel
}

// serve adds a route whose handler writes its own answer, unless it returns an error.
func (g *Gateway) serve(rt route, handler func(*request) error) {
	g.handle(rt, handler, g.refuseRequest)
}

func (g *Gateway) handle(rt route, handler func(*request) error, refuse func(*request, error)) {
	g.access[rt.pattern] = rt.access
	g.mux.HandleFunc(rt.pattern, func(w http.ResponseWriter, raw *http.Request) {
		r := &request{Request: raw, route: &rt, engine: g.engine, w: w, connected: raw.Context(), status: http.StatusOK}
		r.renewDeadline(g.deadline)
		defer func() { r.cancel() }()
		var err error
		r.caller, err = g.authorise(r.Request, &rt)
		if err == nil && rt.inAPI() {
			err = rt.checkQuery(r.URL.RawQuery)
		}
		if err == nil {
			err = handler(r)
		}
		if rt.decides && r.token != "" {
			err = g.allowances.settle(r.caller, err)
		}
		if err != nil {
			refuse(r, r.tell(err))
		}
	})
}

// serveJSON adds and documents a route that answers with an Out.
func serveJSON[Out any](g *Gateway, rt route, handler func(*request) (Out, error)) {
	g.document(rt, plainJSON[0], reflect.TypeFor[Out]())
	g.serve(rt, answerWith(handler))
}

func answerWith[Out any](handler func(*request) (Out, error)) func(*request) error {
	return func(r *request) error {
		out, err := handler(r)
		if err == nil {
			send(r.w, r.status, plainJSON, &out)
		}
		return err
	}
}

func send[T any](w http.ResponseWriter, status int, contentType []string, body T) {
	w.Header()["Content-Type"] = contentType
	w.Header()["Cache-Control"] = noStore
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has gone
}

// patternOf returns the route that a request would reach with a method.
func (g *Gateway) patternOf(r *http.Request, method string) string {
	other := *r
	other.Method = method
	_, pattern := g.mux.Handler(&other)
	return pattern
}
