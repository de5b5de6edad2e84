package gateway

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/muster/muster/domain"
)

// result is how a [domain.Result] looks in JSON.
type result struct {
	Winner  *int     `json:"winner,omitempty" nullable:"true" minimum:"0" doc:"A team's index, or null for a draw. Give one of winner, ranks and outcome, or else scores."`
	Ranks   []int    `json:"ranks,omitempty" nullable:"false" minItems:"1" doc:"One for each team: 1 is the best, and equal ranks tie."`
	Outcome string   `json:"outcome,omitempty" enum:"void,loss" doc:"void, or loss in a one-team queue."`
	Leavers []string `json:"leavers,omitempty" doc:"Players who are rated as losing, whatever happened."`

	Scores      []float64          `json:"scores,omitempty" nullable:"false" minItems:"1" doc:"One for each team, the highest best. Alone they decide the result; beside winner or ranks they give its margin."`
	Performance map[string]float64 `json:"performance,omitempty" doc:"A figure of the game's own for some players or all, the higher the better."`
	Weight      *float64           `json:"weight,omitempty" minimum:"0" maximum:"1" doc:"How much the game counts. The default is 1."`
}

// tag is how a [domain.Tag] looks in JSON.
type tag struct{}

func (tag) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{OneOf: []*huma.Schema{name(), names(), within(&huma.Schema{Type: huma.TypeNumber}, -1e15, 1e15)}}
}

func name() *huma.Schema {
	return &huma.Schema{
		Type:      huma.TypeString,
		MinLength: new(1),
		MaxLength: new(domain.MaxNameBytes),
		Pattern:   `^ *[^\x00-\x20\x7f-\x9f][^\x00-\x1f\x7f-\x9f]*$`,
	}
}

func names() *huma.Schema {
	return &huma.Schema{Type: huma.TypeArray, Items: name(), MaxItems: new(domain.MaxTagValues)}
}

func newSchemas() huma.Registry {
	renamed := map[string]string{"TicketView": "Ticket", "MatchView": "Match"}
	schemas := huma.NewMapRegistry("#/components/schemas/", func(t reflect.Type, hint string) string {
		name := huma.DefaultSchemaNamer(t, hint)
		return cmp.Or(renamed[name], name)
	})
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Result](), reflect.TypeFor[result]())
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Match](), reflect.TypeFor[matchView]())
	schemas.RegisterTypeAlias(reflect.TypeFor[domain.Tag](), reflect.TypeFor[tag]())
	schemas.RegisterTypeAlias(reflect.TypeFor[time.Duration](), reflect.TypeFor[string]())
	return schemas
}

func (g *Gateway) schema(t reflect.Type) *huma.Schema {
	return g.spec.Components.Schemas.Schema(t, true, "")
}

// refine says what the Go types cannot.
func (g *Gateway) refine() {
	schemas := g.spec.Components.Schemas.Map()
	schemas["Ticket"].Required = append(schemas["Ticket"].Required, "id", "queue") // only a request may leave them out
	schemas["Event"].Properties["data"].OneOf = []*huma.Schema{
		g.schema(reflect.TypeFor[ticketView]()),
		g.schema(reflect.TypeFor[domain.Match]()),
	}
	schemas["Explanation"].Required = []string{"summary", "reason"} // which is all that a token gets
	schemas["StreamEnd"].Description = "The event stream.ended: the last of a stream that the service cut off. " +
		"Connect again."
	delete(schemas["Ticket"].Properties, "avoid_tags") // the engine's own
	delete(schemas["TicketRequest"].Properties, "avoid_tags")
	delete(schemas["OtherQueue"].Properties, "avoid_tags")
	boundRequests(schemas)
	g.closeRequests()
	for _, schema := range schemas {
		schema.PrecomputeMessages()
	}
}

// boundRequests adds the limits that hold under any rules.
func boundRequests(schemas map[string]*huma.Schema) {
	ticket := schemas["TicketRequest"].Properties
	player := schemas["Player"].Properties
	answer := schemas["Answer"].Properties
	for _, id := range []*huma.Schema{ticket["id"], ticket["region"], player["id"], answer["player"], answer["match_id"]} {
		*id = *name()
		id.Not = &huma.Schema{Enum: []any{"/", ".", ".."}}
	}
	texts := []*huma.Schema{ticket["queue"], player["name"], player["primary_role"], player["secondary_role"]}
	for _, text := range texts {
		text.MaxLength = new(domain.MaxNameBytes)
	}
	queues := ticket["queues"]
	queues.MinItems, queues.MaxItems = new(1), new(domain.MaxTicketQueues)
	queues.UniqueItems = true
	for _, owner := range []map[string]*huma.Schema{ticket, player} {
		values := names()
		values.MinItems = new(1)
		owner["requires"].AdditionalProperties = values
		owner["avoid"] = names()
		owner["requires"].MaxProperties = new(domain.MaxTags)
		owner["tags"].MaxProperties = new(domain.MaxTags)
	}
	within(player["mmr"], 0, domain.MaxMMR)
	within(player["role_mmr"].AdditionalProperties.(*huma.Schema), 0, domain.MaxMMR)
	within(player["latency_ms"], 0, domain.MaxLatencyMS)
	player["pings"].MinProperties, player["pings"].MaxProperties = new(1), new(domain.MaxSites)
	player["pings"].AdditionalProperties.(*huma.Schema).Minimum = new(0.0)

	// In a queue with sites, a request has pings in place of latency_ms, and needs no region. Answers have both.
	schemas["TicketRequest"].Required, schemas["Player"].Required = []string{"players"}, []string{"id"}
	schemas["MatchRequest"].Required = []string{"teams"}
	schemas["GivenPlayer"].Required = []string{"id"}
	schemas["Ticket"].Properties["players"].Items.Required = []string{"latency_ms"}
	for _, players := range []*huma.Schema{ticket["players"], schemas["Party"].Properties["players"]} {
		players.Nullable = false
		players.MinItems, players.MaxItems = new(1), new(domain.MaxPartySize)
		players.Items.Not = &huma.Schema{Not: &huma.Schema{AnyOf: having("latency_ms", "pings")}}
	}
	schemas["TicketRequest"].Not = &huma.Schema{Not: &huma.Schema{AnyOf: append(having("region"), &huma.Schema{
		Type:       huma.TypeObject,
		Properties: map[string]*huma.Schema{"players": {Type: huma.TypeArray, Items: having("pings")[0]}},
	})}}

	orders := having("winner", "ranks", "outcome")
	scoresAlone := having("scores")[0]
	scoresAlone.Not = &huma.Schema{AnyOf: orders}
	schemas["Result"].Not = &huma.Schema{Not: &huma.Schema{OneOf: append(orders, scoresAlone)}}
	schemas["Result"].Properties["ranks"].Items.Minimum = new(1.0)
}

func within(schema *huma.Schema, least, most float64) *huma.Schema {
	schema.Minimum, schema.Maximum = &least, &most
	return schema
}

// having returns a schema for an object with each field. Callers negate their
// choice among these twice, or generated clients would turn the object into a union.
func having(fields ...string) []*huma.Schema {
	return each(fields, func(field string) *huma.Schema {
		return &huma.Schema{Type: huma.TypeObject, Properties: map[string]*huma.Schema{field: {}}, Required: []string{field}}
	})
}

// closeRequests has unknown fields refused in requests alone. Answers gain fields, so clients must not refuse those.
func (g *Gateway) closeRequests() {
	var answered []*huma.Schema
	g.eachOperation(func(op *huma.Operation) {
		for _, response := range op.Responses {
			for _, content := range response.Content {
				g.eachUse(content.Schema, func(_, named *huma.Schema) {
					named.AdditionalProperties = nil
					answered = append(answered, named)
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
// Within has those that are being walked, since one may contain itself.
func (g *Gateway) eachUse(schema *huma.Schema, visit func(use, named *huma.Schema), within ...*huma.Schema) {
	if schema == nil || slices.Contains(within, schema) {
		return
	}
	within = append(within, schema)
	if schema.Ref != "" {
		named := g.spec.Components.Schemas.SchemaFromRef(schema.Ref)
		visit(schema, named)
		schema = named
	}
	values, _ := schema.AdditionalProperties.(*huma.Schema)
	for _, inner := range append([]*huma.Schema{schema.Items, values}, schema.OneOf...) {
		g.eachUse(inner, visit, within...)
	}
	for _, inner := range schema.Properties {
		g.eachUse(inner, visit, within...)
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
