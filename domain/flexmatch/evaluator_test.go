package flexmatch_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
)

// This file evaluates FlexMatch's rules over a line-up, as AWS's guide describes them.
// It shares nothing with the importer, which evaluates nothing.

type source struct {
	Algorithm struct{ ExpansionAgeSelection string }
	Teams     []struct {
		Name                             string
		MinPlayers, MaxPlayers, Quantity float64
	}
	Rules      []sourceRule
	Expansions []struct {
		Target string
		Steps  []struct{ WaitTimeSeconds, Value float64 }
	}
}

type sourceRule struct {
	Name, Type, Operation, BatchAttribute, Statement         string
	PartyAggregation, DistanceReference                      string
	Measurements                                             []string
	ReferenceValue                                           json.RawMessage
	MinDistance, MaxDistance, MinCount, MaxCount, MaxLatency *float64
}

// A player has their attributes by name, and their pings among them by site.
type player struct {
	id, ticket string
	attributes map[string]value
}

// A team may be empty. Those of a quantity share a side, and are numbered from 1.
type team struct {
	side    string
	number  int
	players []player
}

// A reading settles what the guide leaves open.
type reading struct {
	// pooled takes the teams together where a rule lacks flatten.
	pooled bool
	// sample takes stddev as a sample's.
	sample bool
}

var readings = []reading{{}, {pooled: true}, {sample: true}}

// A trial holds one line-up to one rule set.
type trial struct {
	source
	reading
	teams []team
	site  string
	ageS  float64
}

const slack = 1e-6

// limit returns a property after its expansions.
func (t trial) limit(target string, first float64) float64 {
	for _, e := range t.Expansions {
		for _, step := range e.Steps {
			if e.Target == target && step.WaitTimeSeconds <= t.ageS+slack {
				first = step.Value
			}
		}
	}
	return first
}

// breach names a team or a rule that the line-up breaks under some reading.
func (t trial) breach() string {
	for _, team := range t.teams {
		for _, side := range t.Teams {
			size := float64(len(team.players))
			least := t.limit("teams["+side.Name+"].minPlayers", side.MinPlayers)
			if side.Name == team.side && (size < least || size > side.MaxPlayers) {
				return fmt.Sprintf("%s has %v players", side.Name, size)
			}
		}
	}
	for _, t.reading = range readings {
		for _, r := range t.Rules {
			if t.binds(r) && !t.keeps(r) {
				return r.Name
			}
		}
	}
	return ""
}

func (t trial) binds(r sourceRule) bool {
	return r.Type == "compound" || !slices.ContainsFunc(t.Rules, func(other sourceRule) bool {
		words := strings.FieldsFunc(other.Statement, func(c rune) bool { return strings.ContainsRune("(), ", c) })
		return slices.Contains(words, r.Name)
	})
}

func (t trial) keeps(r sourceRule) bool {
	switch r.Type {
	case "compound":
		holds, _ := t.statement(strings.ReplaceAll(r.Statement, " ", ""))
		return holds
	case "latency":
		return t.keepsLatency(r)
	case "batchDistance":
		all := t.evaluate(r, "teams[*].players.attributes["+r.BatchAttribute+"]")
		return everyPair(all, all, func(a, b value) bool { return a.text == b.text && t.isNear(r, a, b) })
	case "distance":
		return everyPair(t.measured(r), t.reference(r), func(a, b value) bool { return t.isNear(r, a, b) })
	case "comparison":
		return every(t.groups(r), func(group value) bool { return t.compares(r, group) })
	}
	return every(t.groups(r), func(group value) bool {
		return every(t.counts(r, group.items), func(n int) bool {
			return t.within(r, float64(n), "Count", r.MinCount, r.MaxCount)
		})
	})
}

// statement evaluates the first term of a compound rule's text, and returns the rest.
func (t trial) statement(text string) (holds bool, rest string) {
	end := strings.IndexAny(text+",", "(),")
	word, rest := text[:end], text[end:]
	if !strings.HasPrefix(rest, "(") {
		return t.keeps(t.Rules[slices.IndexFunc(t.Rules, func(r sourceRule) bool { return r.Name == word })]), rest
	}
	held, terms := 0, 0
	for ; rest[0] != ')'; terms++ {
		holds, rest = t.statement(rest[1:])
		if holds {
			held++
		}
	}
	return map[string]bool{"and": held == terms, "or": held > 0, "not": held == 0, "xor": held == 1}[word], rest[1:]
}

func (t trial) within(r sourceRule, n float64, property string, least, most *float64) bool {
	if least != nil && n < t.limit("rules["+r.Name+"].min"+property, *least)-slack {
		return false
	}
	return most == nil || n <= t.limit("rules["+r.Name+"].max"+property, *most)+slack
}

func (t trial) isNear(r sourceRule, a, b value) bool {
	return t.within(r, math.Abs(a.number-b.number), "Distance", r.MinDistance, r.MaxDistance)
}

func (t trial) keepsLatency(r sourceRule) bool {
	pings := t.evaluate(r, "flatten(teams[*].players.attributes["+t.site+"])")
	return t.site != "" && every(pings.items, func(ping value) bool {
		near := r.MaxDistance == nil || t.isNear(r, ping, t.apply(r.DistanceReference, pings))
		return near && t.within(r, ping.number, "Latency", nil, r.MaxLatency)
	})
}

func (t trial) measured(r sourceRule) value {
	return listOf(r.Measurements, func(text string) value { return t.evaluate(r, text) })
}

func (t trial) reference(r sourceRule) (v value) {
	var texts []string
	switch {
	case json.Unmarshal(r.ReferenceValue, &v.number) == nil:
		v.number = t.limit("rules["+r.Name+"].referenceValue", v.number)
	case json.Unmarshal(r.ReferenceValue, &texts) == nil:
		return textsOf(texts)
	case json.Unmarshal(r.ReferenceValue, &v.text) == nil && strings.Contains(v.text, "teams["):
		return t.evaluate(r, v.text)
	}
	return v
}

// groups returns the measurement of each team, or else the one.
func (t trial) groups(r sourceRule) []value {
	if len(r.Measurements) > 1 {
		return []value{t.measured(r)}
	}
	text := r.Measurements[0]
	measured := t.evaluate(r, text)
	switch {
	case !strings.HasPrefix(text, "teams[") || len(t.teamsOf(text)) == 1:
		return []value{measured}
	case t.pooled:
		return []value{t.apply("flatten", measured)}
	}
	return measured.items
}

func (t trial) compares(r sourceRule, group value) bool {
	holds := func(a, b value) bool {
		below := a.number < b.number && !a.is(b)
		above := a.number > b.number && !a.is(b)
		return map[string]bool{"=": a.is(b), "!=": !a.is(b), "<": below, "<=": !above, ">": above, ">=": !below}[r.Operation]
	}
	if r.ReferenceValue != nil {
		return everyPair(group, t.reference(r), holds)
	}
	values := group.leaves()
	for i, a := range values {
		if !every(values[:i], func(b value) bool { return holds(a, b) }) {
			return false
		}
	}
	return true
}

func (t trial) counts(r sourceRule, lists []value) (counts []int) {
	switch r.Operation {
	case "contains":
		return []int{len(kept(lists, func(list value) bool { return list.has(t.reference(r)) }))}
	case "intersection":
		return []int{len(shared(lists).items)}
	}
	for _, list := range lists {
		counts = append(counts, len(kept(list.leaves(), t.reference(r).has)))
	}
	return counts
}

// teamsOf returns the teams that a property names.
func (t trial) teamsOf(property string) []team {
	list, _, _ := strings.Cut(strings.TrimPrefix(property, "teams["), "]")
	names := strings.Split(list, ",")
	return kept(t.teams, func(one team) bool {
		return list == "*" || slices.Contains(names, one.side) || slices.Contains(names, fmt.Sprint(one.side, "_", one.number))
	})
}

func (t trial) evaluate(r sourceRule, property string) value {
	if function, inner, ok := strings.Cut(property, "("); ok {
		return t.apply(function, t.evaluate(r, strings.TrimSuffix(inner, ")")))
	}
	_, name, isAttribute := strings.Cut(strings.TrimSuffix(property, "]"), ".attributes[")
	all := listOf(t.teamsOf(property), func(one team) value {
		return listOf(one.players, func(p player) value {
			if !isAttribute {
				return value{text: p.id}
			}
			return t.ofParty(r, p, one.players, name)
		})
	})
	if len(all.items) == 1 && !strings.HasPrefix(property, "teams[*]") {
		return all.items[0]
	}
	return all
}

// ofParty is a player's attribute as a rule's partyAggregation has it.
func (t trial) ofParty(r sourceRule, p player, mates []player, name string) value {
	mates = kept(mates, func(mate player) bool { return mate.ticket == p.ticket })
	party := listOf(mates, func(mate player) value { return mate.attributes[name] })
	switch own := p.attributes[name]; {
	case own.text != "" || own.items == nil && r.Type == "collection":
		return own
	case own.items == nil && r.PartyAggregation == "":
		return t.apply("avg", party)
	case own.items == nil:
		return t.apply(r.PartyAggregation, party)
	case r.PartyAggregation == "intersection":
		return shared(party.items)
	}
	return union(party.items)
}

func (t trial) apply(function string, v value) value {
	switch nested := len(v.items) > 0 && v.items[0].items != nil; {
	case function == "flatten":
		flat := textsOf(nil)
		for _, list := range v.items {
			flat.items = append(flat.items, list.items...)
		}
		return flat
	case function == "set_intersection":
		return shared(v.items)
	case nested:
		// An empty team has a count and a sum, and no other figure.
		lists := kept(v.items, func(list value) bool { return len(list.items) > 0 || function == "count" || function == "sum" })
		return listOf(lists, func(list value) value { return t.apply(function, list) })
	}
	return value{number: t.figure(function, v.items)}
}

// figure is NaN for an empty list that has none.
func (t trial) figure(function string, items []value) float64 {
	var numbers []float64
	var sum, squares float64
	for _, item := range items {
		numbers = append(numbers, item.number)
		sum += item.number
		squares += item.number * item.number
	}
	slices.Sort(numbers)
	n := float64(len(numbers))
	switch {
	case function == "count":
		return n
	case function == "sum":
		return sum
	case n == 0:
		return math.NaN()
	case function == "stddev" && t.sample:
		return math.Sqrt(max(squares-sum*sum/n, 0) / max(n-1, 1))
	}
	last := len(numbers) - 1
	return map[string]float64{
		"min": numbers[0], "max": numbers[last], "avg": sum / n,
		"median": (numbers[last/2] + numbers[(last+1)/2]) / 2, "stddev": math.Sqrt(max(squares-sum*sum/n, 0) / n),
	}[function]
}
