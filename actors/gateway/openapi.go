package gateway

import (
	"encoding/json"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/muster/muster/domain"
)

// result is how a [domain.Result] looks in JSON.
type result struct {
	Winner  *int     `json:"winner,omitempty" nullable:"true" doc:"A team's index, or null for a draw. Give this or outcome."`
	Outcome string   `json:"outcome,omitempty" doc:"void, or loss in a one-team queue."`
	Leavers []string `json:"leavers,omitempty" doc:"Players who are rated as losing, whatever happened."`
}

func newSpec() *huma.OpenAPI {
	schemas := huma.NewMapRegistry("#/components/schemas/", huma.DefaultSchemaNamer)
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Result](), reflect.TypeFor[result]())
	return &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title: "Muster", Version: "1",
			Description: "A matchmaker for team games. Ignore response fields, event types and reasons that you don't know.",
		},
		Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{
			"key":   {Type: "http", Scheme: "bearer", Description: "The API key, if the service has one."},
			"token": {Type: "http", Scheme: "bearer", Description: "A player's token, from their ticket. It may also be sent as ?token=."},
		}},
	}
}

func (g *Gateway) schema(t reflect.Type) *huma.Schema {
	return g.spec.Components.Schemas.Schema(t, true, "")
}

func (g *Gateway) content(mediaType string, t reflect.Type) map[string]*huma.MediaType {
	schema := g.schema(t)
	if mediaType == eventStream {
		schema = &huma.Schema{OneOf: []*huma.Schema{schema, g.schema(reflect.TypeFor[streamEnd]())}}
	}
	return map[string]*huma.MediaType{mediaType: {Schema: schema}}
}

// refine says what the Go types cannot.
func (g *Gateway) refine() {
	schemas := g.spec.Components.Schemas.Map()
	schemas["Ticket"].Required = append(schemas["Ticket"].Required, "id", "queue") // only a request may leave them out
	schemas["Event"].Properties["data"].OneOf = []*huma.Schema{g.schema(reflect.TypeFor[ticket]()), g.schema(reflect.TypeFor[domain.Match]())}
	schemas["StreamEnd"].Description = "The event stream.ended: the last of a stream that the service cut off. Connect again."
	for _, schema := range schemas {
		schema.AdditionalProperties = nil // answers gain fields, so clients must not refuse them
		schema.PrecomputeMessages()
	}
}

// document adds a route to the OpenAPI description. A stream's type is that of each event's data.
func (g *Gateway) document(rt route, mediaType string, answer reflect.Type) {
	method, path, _ := strings.Cut(rt.pattern, " ")
	op := &huma.Operation{
		OperationID: rt.id, Method: method, Path: path, Summary: rt.summary, Parameters: rt.parameters(path),
		Responses: map[string]*huma.Response{"200": {Description: "OK", Content: g.content(mediaType, answer)}},
	}
	if rt.creates {
		op.Responses["201"] = &huma.Response{Description: "Created", Content: g.content(mediaType, answer)}
	}
	refusals := slices.Clone(rt.refusals)
	if rt.body != nil {
		op.RequestBody = &huma.RequestBody{Required: true, Content: g.content(plainJSON[0], rt.body)}
		refusals = append(refusals, domain.ErrTooLarge)
	}
	if rt.body != nil || len(rt.params) > 0 {
		refusals = append(refusals, domain.ErrInvalid)
	}
	if rt.access != anyone {
		op.Security = []map[string][]string{{"key": {}}}
		refusals = append(refusals, errUnauthorized, errForbidden, domain.ErrOverloaded, domain.ErrUnavailable)
	}
	if rt.access == keyOrToken {
		op.Security = append(op.Security, map[string][]string{"token": {}})
	}
	for _, code := range refusals {
		if status := strconv.Itoa(statuses[code]); op.Responses[status] == nil {
			op.Responses[status] = &huma.Response{Description: string(code), Content: g.content(problemJSON[0], reflect.TypeFor[problem]())}
		} else {
			op.Responses[status].Description += ", " + string(code)
		}
	}
	g.spec.AddOperation(op)
}

func (rt route) parameters(path string) (all []*huma.Param) {
	for segment := range strings.SplitSeq(path, "/") {
		if name := strings.Trim(segment, "{}"); name != segment {
			all = append(all, &huma.Param{Name: name, In: "path", Required: true, Schema: &huma.Schema{Type: huma.TypeString}})
		}
	}
	for _, p := range rt.params {
		in := "query"
		if p.header {
			in = "header"
		}
		all = append(all, &huma.Param{Name: p.name, In: in, Description: p.summary, Required: p.required, Schema: &huma.Schema{Type: p.kind}})
	}
	return all
}

// serveSpec adds the description's own route. It comes last, once every other is documented.
func (g *Gateway) serveSpec() {
	g.refine()
	text, err := json.MarshalIndent(g.spec, "", " ")
	g.serve(route{pattern: "GET /openapi.json", access: anyone}, func(r *request) error {
		if err == nil {
			r.w.Header()["Content-Type"] = plainJSON
			r.w.WriteHeader(http.StatusOK)
			_, _ = r.w.Write(text) // fails only if the client has gone
		}
		return err
	})
}
