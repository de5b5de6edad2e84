package gateway

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/danielgtaylor/huma/v2"
	"github.com/muster/muster/domain"
)

// result is how a [domain.Result] looks in JSON.
type result struct {
	Winner  *int     `json:"winner,omitempty" nullable:"true" minimum:"0" doc:"A team's index, or null for a draw. Give one of winner, ranks and outcome."`
	Ranks   []int    `json:"ranks,omitempty" nullable:"false" minItems:"1" doc:"One for each team: 1 is the best, and equal ranks tie."`
	Outcome string   `json:"outcome,omitempty" enum:"void,loss" doc:"void, or loss in a one-team queue."`
	Leavers []string `json:"leavers,omitempty" doc:"Players who are rated as losing, whatever happened."`
}

func newSchemas() huma.Registry {
	names := map[string]string{"TicketView": "Ticket"}
	schemas := huma.NewMapRegistry("#/components/schemas/", func(t reflect.Type, hint string) string {
		name := huma.DefaultSchemaNamer(t, hint)
		return cmp.Or(names[name], name)
	})
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Result](), reflect.TypeFor[result]())
	return schemas
}

func (g *Gateway) schema(t reflect.Type) *huma.Schema {
	return g.spec.Components.Schemas.Schema(t, true, "")
}

// refine says what the Go types cannot.
func (g *Gateway) refine() {
	schemas := g.spec.Components.Schemas.Map()
	schemas["Ticket"].Required = append(schemas["Ticket"].Required, "id", "queue") // only a request may leave them out
	schemas["Event"].Properties["data"].OneOf = []*huma.Schema{g.schema(reflect.TypeFor[ticketView]()), g.schema(reflect.TypeFor[domain.Match]())}
	schemas["StreamEnd"].Description = "The event stream.ended: the last of a stream that the service cut off. Connect again."
	boundRequests(schemas)
	g.closeRequests()
	for _, schema := range schemas {
		schema.PrecomputeMessages()
	}
}

// boundRequests adds the limits that hold under any rules.
func boundRequests(schemas map[string]*huma.Schema) {
	ticket, player := schemas["TicketRequest"].Properties, schemas["Player"].Properties
	for _, id := range []*huma.Schema{ticket["id"], ticket["region"], player["id"], schemas["Answer"].Properties["player"], schemas["Answer"].Properties["match_id"]} {
		id.MinLength, id.MaxLength, id.Pattern = new(1), new(domain.MaxNameBytes), `^ *[^\x00-\x20\x7f-\x9f][^\x00-\x1f\x7f-\x9f]*$`
		id.Not = &huma.Schema{Enum: []any{"/", ".", ".."}}
	}
	for _, name := range []*huma.Schema{ticket["queue"], player["name"], player["primary_role"], player["secondary_role"]} {
		name.MaxLength = new(domain.MaxNameBytes)
	}
	within(player["mmr"], 0, domain.MaxMMR)
	within(player["latency_ms"], 0, domain.MaxLatencyMS)
	ticket["players"].Nullable, ticket["players"].MinItems, ticket["players"].MaxItems = false, new(1), new(domain.MaxTeamSize)
	schemas["Result"].Not = notExactlyOne("winner", "ranks", "outcome")
	schemas["Result"].Properties["ranks"].Items.Minimum = new(1.0)
}

func within(schema *huma.Schema, least, most float64) *huma.Schema {
	schema.Minimum, schema.Maximum = &least, &most
	return schema
}

// notExactlyOne fits an object with none or several of some fields. Put as
// oneOf, the rule would make generated clients turn the object into a union.
func notExactlyOne(fields ...string) *huma.Schema {
	one := new(huma.Schema)
	for _, field := range fields {
		has := &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{field: {}}, Required: []string{field}}
		one.OneOf = append(one.OneOf, has)
	}
	return &huma.Schema{Not: one}
}

// closeRequests has unknown fields refused in requests alone. Answers gain fields, so clients must not refuse those.
func (g *Gateway) closeRequests() {
	var answered []*huma.Schema
	g.eachOperation(func(op *huma.Operation) {
		for _, response := range op.Responses {
			for _, content := range response.Content {
				g.eachUse(content.Schema, func(_, named *huma.Schema) {
					named.AdditionalProperties, answered = nil, append(answered, named)
				})
			}
		}
	})
	g.eachOperation(func(op *huma.Operation) {
		if op.RequestBody == nil {
			return
		}
		for _, content := range op.RequestBody.Content {
			g.eachUse(content.Schema, func(use, named *huma.Schema) {
				if slices.Contains(answered, named) && !g.usedIn(answered, use) {
					use.Extensions = map[string]any{"unevaluatedProperties": false}
				}
			})
		}
	})
}

// usedIn reports whether a reference is part of one of some schemas.
func (g *Gateway) usedIn(schemas []*huma.Schema, reference *huma.Schema) (used bool) {
	for _, schema := range schemas {
		g.eachUse(schema, func(use, _ *huma.Schema) { used = used || use == reference })
	}
	return used
}

// eachUse visits every reference in a schema's reach, and the schema that it names.
func (g *Gateway) eachUse(schema *huma.Schema, visit func(use, named *huma.Schema)) {
	if schema == nil {
		return
	}
	if schema.Ref != "" {
		named := g.spec.Components.Schemas.SchemaFromRef(schema.Ref)
		visit(schema, named)
		schema = named
	}
	values, _ := schema.AdditionalProperties.(*huma.Schema)
	for _, inner := range append([]*huma.Schema{schema.Items, values}, schema.OneOf...) {
		g.eachUse(inner, visit)
	}
	for _, inner := range schema.Properties {
		g.eachUse(inner, visit)
	}
}

func (g *Gateway) eachOperation(visit func(*huma.Operation)) {
	for _, item := range g.spec.Paths {
		for _, op := range []*huma.Operation{item.Get, item.Post, item.Put, item.Delete} {
			if op != nil {
				visit(op)
			}
		}
	}
}
