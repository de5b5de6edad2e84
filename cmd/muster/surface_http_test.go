//go:build !race

package main

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/gateway"
)

// These are the parts of OpenAPI that a client depends on.
type (
	openAPI struct {
		Paths      map[string]map[string]apiOperation
		Components struct{ Schemas map[string]*apiSchema }
	}
	apiOperation struct {
		OperationID string
		Parameters  []struct {
			Name, In string
			Required bool
			Schema   *apiSchema
		}
		RequestBody apiBody
		Responses   map[string]apiBody
		Security    []map[string][]string
	}
	apiBody struct {
		Content map[string]struct{ Schema *apiSchema }
	}
	apiSchema struct {
		Ref                  string `json:"$ref"`
		Type                 json.RawMessage
		Required             []string
		Properties           map[string]*apiSchema
		Items                *apiSchema
		OneOf                []*apiSchema
		AdditionalProperties *apiSchema
	}
)

// UnmarshalJSON also takes false, the schema that nothing fits.
func (s *apiSchema) UnmarshalJSON(text []byte) error {
	type plain apiSchema
	if string(text) == "false" {
		return nil
	}
	return json.Unmarshal(text, (*plain)(s))
}

func (s surface) addHTTP(t *testing.T) {
	engine, err := actors.Start(t.Context(), actors.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer engine.Close()
	answer := httptest.NewRecorder()
	gateway.New(engine, gateway.Options{}).ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://localhost/openapi.json", nil))
	var api openAPI
	if err := json.Unmarshal(answer.Body.Bytes(), &api); err != nil || len(api.Paths) == 0 {
		t.Fatalf("no routes: %v", err)
	}
	for route, methods := range api.Paths {
		for method, op := range methods {
			s.addOperation("http "+strings.ToUpper(method)+" "+route, op, api.Components.Schemas)
		}
	}
}

func (s surface) addOperation(name string, op apiOperation, schemas map[string]*apiSchema) {
	var required []string
	for _, p := range op.Parameters {
		if s.add("%s takes %s %s %s", name, p.In, p.Name, typeOf(p.Schema)); p.Required {
			required = append(required, p.Name)
		}
	}
	s.add("%s is %s, and requires %v, and is open: %v", name, op.OperationID, required, len(op.Security) == 0)
	for _, way := range op.Security {
		for scheme := range way {
			s.add("%s admits a %s", name, scheme)
		}
	}
	for media, content := range op.RequestBody.Content {
		s.add("%s takes %s %s", name, media, typeOf(content.Schema))
		s.addSchema(content.Schema, schemas, true)
	}
	for status, response := range op.Responses {
		for media, content := range response.Content {
			s.add("%s answers %s %s %s", name, status, media, typeOf(content.Schema))
			s.addSchema(content.Schema, schemas, false)
		}
	}
}

// addSchema adds the fields of every named schema in reach. A request may not come to require more, nor an answer to promise less.
func (s surface) addSchema(schema *apiSchema, schemas map[string]*apiSchema, request bool) {
	if schema == nil {
		return
	}
	for _, inner := range append([]*apiSchema{schema.Items, schema.AdditionalProperties}, schema.OneOf...) {
		s.addSchema(inner, schemas, request)
	}
	name := path.Base(schema.Ref)
	named := schemas[name]
	if named == nil {
		return
	}
	if request {
		s.add("schema %s requires %v", name, slices.Sorted(slices.Values(named.Required)))
	}
	others := maps.Clone(schemas) // a schema may contain itself
	delete(others, name)
	for field, inner := range named.Properties {
		if s.add("schema %s.%s %s", name, field, typeOf(inner)); !request && slices.Contains(slices.Concat(named.Required, schema.Required), field) {
			s.add("schema %s.%s is always there", name, field)
		}
		s.addSchema(inner, others, request)
	}
}

func typeOf(schema *apiSchema) string {
	switch {
	case schema.Ref != "":
		return path.Base(schema.Ref)
	case schema.Items != nil:
		return "list of " + typeOf(schema.Items)
	case schema.AdditionalProperties != nil:
		return "map of " + typeOf(schema.AdditionalProperties)
	case schema.OneOf != nil:
		var names []string
		for _, one := range schema.OneOf {
			names = append(names, typeOf(one))
		}
		return strings.Join(names, " or ")
	case schema.Type == nil:
		return "any"
	}
	return strings.Join(strings.Fields(strings.ReplaceAll(string(schema.Type), `"`, "")), "")
}
