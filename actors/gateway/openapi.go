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

func newSpec() *huma.OpenAPI {
	return &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info: &huma.Info{
			Title: "Muster", Version: "1",
			Description: "A matchmaker for team games. Ignore response fields, event types and reasons that you don't know. " +
				"A request that fits its schema can still get 422 for what the rules decide, " +
				"such as the names of queues and roles.",
		},
		Components: &huma.Components{Schemas: newSchemas(), SecuritySchemes: map[string]*huma.SecurityScheme{
			"key": {
				Type:        "http",
				Scheme:      "bearer",
				Description: "The API key, if the service has one. For GET, the read key will do.",
			},
			"token":       {Type: "http", Scheme: "bearer", Description: "A player's token, from their ticket."},
			"serverToken": {Type: "http", Scheme: "bearer", Description: "A game server's token, from its match."},
			"queryToken": {
				Type:        "apiKey",
				In:          "query",
				Name:        "token",
				Description: "The same as ?token=, for an EventSource, which cannot set a header.",
			},
		}},
	}
}

func (g *Gateway) content(mediaType string, t reflect.Type) map[string]*huma.MediaType {
	schema := g.schema(t)
	if mediaType == eventStream {
		schema = &huma.Schema{OneOf: []*huma.Schema{schema, g.schema(reflect.TypeFor[streamEnd]())}}
	}
	return map[string]*huma.MediaType{mediaType: {Schema: schema}}
}

var retryAfter = map[string]*huma.Param{
	"Retry-After": {Description: "Seconds to wait before trying again.", Schema: &huma.Schema{Type: huma.TypeInteger}},
}

// headers are those of an answer, by its status.
var headers = map[string]map[string]*huma.Param{
	"201": {"Location": {Description: "The path of what was created.", Schema: &huma.Schema{Type: huma.TypeString}}},
	"429": retryAfter, "503": retryAfter,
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
	if rt.ends {
		op.Responses["204"] = &huma.Response{
			Description: "Last-Event-ID says that the client has seen the stream's end. This stops an EventSource.",
		}
	}
	refusals := slices.Clone(rt.refusals)
	if rt.body != nil {
		op.RequestBody = &huma.RequestBody{Required: !rt.optionalBody, Content: g.content(plainJSON[0], rt.body)}
		refusals = append(refusals, domain.ErrTooLarge)
	}
	if rt.inAPI() && !slices.Contains(refusals, domain.ErrInvalid) {
		refusals = append(refusals, domain.ErrInvalid)
	}
	if rt.access != anyone {
		op.Security = []map[string][]string{{"key": {}}}
		refusals = append(refusals, errUnauthorized, errForbidden, domain.ErrOverloaded, domain.ErrUnavailable)
	}
	if rt.access == keyOrToken {
		op.Security = append(op.Security, map[string][]string{"token": {}}, map[string][]string{"queryToken": {}})
		refusals = append(refusals, errRateLimited)
	}
	if rt.access == keyOrServer {
		op.Security = append(op.Security, map[string][]string{"serverToken": {}})
	}
	for _, code := range refusals {
		if status := strconv.Itoa(statuses[code]); op.Responses[status] == nil {
			op.Responses[status] = &huma.Response{
				Description: string(code),
				Content:     g.content(problemJSON[0], reflect.TypeFor[problem]()),
			}
		} else {
			op.Responses[status].Description += ", " + string(code)
		}
	}
	for status, response := range op.Responses {
		response.Headers = headers[status]
	}
	if rt.file {
		documentFile(op)
	}
	g.spec.AddOperation(op)
}

func documentFile(op *huma.Operation) {
	content := op.Responses["200"].Content
	if op.RequestBody != nil {
		content = op.RequestBody.Content
	}
	content[plainYAML] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	op.Responses["200"].Headers = map[string]*huma.Param{
		"ETag": {Description: "The version of the rules in force.", Schema: &huma.Schema{Type: huma.TypeString}},
	}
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
		all = append(all, &huma.Param{Name: p.name, In: in, Description: p.summary, Required: p.required, Schema: p.schema()})
	}
	return all
}

func (p param) schema() *huma.Schema {
	schema := &huma.Schema{Type: p.kind, Pattern: p.pattern, Format: p.format}
	if p.most > 0 {
		within(schema, p.least, p.most)
	}
	for _, value := range p.oneOf {
		schema.Enum = append(schema.Enum, value)
	}
	return schema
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
