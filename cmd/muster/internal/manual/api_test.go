package manual

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"
)

// A description is the part of openapi.json that the pages repeat. The gateway's tests keep that file current.
type description struct {
	Paths map[string]map[string]struct {
		Parameters []struct{ Name, In string }
	}
	Components struct {
		Schemas map[string]struct{ Properties map[string]json.RawMessage }
	}
}

func readDescription(t *testing.T) (d description) {
	t.Helper()
	if err := json.Unmarshal([]byte(read(t, "docs/openapi.json")), &d); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d description) fields(schema string) []string {
	return slices.Sorted(maps.Keys(d.Components.Schemas[schema].Properties))
}

func TestTheRoutesAndTheirParametersAreListed(t *testing.T) {
	var served, listed []string
	for path, operations := range readDescription(t).Paths {
		for method, operation := range operations {
			route := strings.ToUpper(method) + " " + path
			served = append(served, route)
			for _, parameter := range operation.Parameters {
				if parameter.In == "query" {
					served = append(served, route+"?"+parameter.Name)
				}
			}
		}
	}
	api := readPage(t, "api.md")
	for _, r := range api.rows("route") {
		route := strings.Trim(r["route"], "`")
		listed = append(listed, route)
		for _, parameter := range codeIn(r["query"]) {
			listed = append(listed, route+"?"+parameter)
		}
	}
	api.agree(t, listed, served)
}

func TestTheFieldsAreListed(t *testing.T) {
	d := readDescription(t)
	added := slices.DeleteFunc(d.fields("Ticket"), func(field string) bool {
		return slices.Contains(d.fields("TicketRequest"), field)
	})
	for _, table := range []struct {
		page, heading, column string
		fields                []string
	}{
		{"api.md", "The fields of a request", "field", d.fields("TicketRequest")},
		{"api.md", "The fields of a player", "field", d.fields("Player")},
		{"api.md", "What an answer adds", "field", added},
		{"api.md", "The fields of a match", "field", d.fields("Match")},
		{"api.md", "The fields of a team", "field", d.fields("Team")},
		{"api.md", "The fields of a seat", "field", d.fields("Seat")},
		{"api.md", "Players", "field", d.fields("Profile")},
		{"api.md", "Offering seats", "field", d.fields("BackfillRequest")},
		{"api.md", "Aborting a match", "field", d.fields("AbortRequest")},
		{"ratings.md", "Results", "field", d.fields("Result")},
		{"ratings.md", "What a pool learns", "constant", d.fields("LearnedConstants")},
	} {
		section := readPage(t, table.page).section(t, table.heading)
		section.agree(t, section.listed(table.column), table.fields)
	}
}

func TestThePartsOfAPriceAreListed(t *testing.T) {
	section := readPage(t, "rules.md").section(t, "The parts of a price")
	section.agree(t, captures("(?m)^- \\*\\*`(\\w+)`", section.text), readDescription(t).fields("Cost"))
}

// constants returns the values of those that package domain declares with a type.
func constants(t *testing.T, typeName string) []string {
	return captures(`\w+ +`+typeName+` += "(\w+)"`, source(t, "domain/*.go"))
}

func TestTheStatesAreListed(t *testing.T) {
	for heading, typeName := range map[string]string{"A ticket's states": "TicketState", "A match's states": "MatchState"} {
		section := readPage(t, "api.md").section(t, heading)
		section.agree(t, section.listed("state"), constants(t, typeName))
	}
}

func TestTheReasonsAreListed(t *testing.T) {
	reasons := readPage(t, "api.md").section(t, "Reasons")
	reasons.name += " or waiting.md"
	reasons.text += "\n\n" + readPage(t, "waiting.md").text
	reasons.agree(t, reasons.listed("reason"), constants(t, "Reason"))
}
