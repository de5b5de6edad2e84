package flexmatch_test

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// This file evaluates FlexMatch's rules over a match, as AWS's guide describes
// them. It shares nothing with the importer, which evaluates no expression.

type source struct {
	PlayerAttributes []struct{ Name, Type string }
	Algorithm        struct{ ExpansionAgeSelection string }
	Teams            []struct {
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
	Name, Type, Operation, BatchAttribute       string
	Measurements                                []string
	ReferenceValue                              json.RawMessage
	MaxDistance, MinCount, MaxCount, MaxLatency *float64
}

// A value is a number, a string or a list of values.
type value struct {
	number float64
	text   string
	items  []value
}

func listOf[T any](all []T, f func(T) value) value {
	v := value{items: []value{}}
	for _, one := range all {
		v.items = append(v.items, f(one))
	}
	return v
}

func (v value) leaves() (all []value) {
	if v.items == nil {
		return []value{v}
	}
	for _, item := range v.items {
		all = append(all, item.leaves()...)
	}
	return all
}

func (v value) is(other value) bool {
	return v.text == other.text && math.Abs(v.number-other.number) < slack
}

const slack = 1e-6

// A trial holds one match to one rule set.
type trial struct {
	source
	match *domain.Match
	// attributes are by player id and name.
	attributes map[string]map[string]value
	// partyMeans counts each number as its party's mean, which is FlexMatch's default.
	partyMeans bool
}

// limit returns a property after its expansions.
func (t trial) limit(target string, first float64) float64 {
	var waits []float64
	for _, seat := range t.match.Seats {
		waits = append(waits, seat.WaitS)
	}
	age := slices.Min(waits)
	if t.Algorithm.ExpansionAgeSelection == "oldest" {
		age = slices.Max(waits)
	}
	for _, e := range t.Expansions {
		for _, step := range e.Steps {
			if e.Target == target && step.WaitTimeSeconds <= age+slack {
				first = step.Value
			}
		}
	}
	return first
}

func (t trial) attribute(seat domain.Seat, name string) value {
	own := t.attributes[seat.ID][name]
	if !t.partyMeans || own.items != nil || own.text != "" {
		return own
	}
	sum, n := 0.0, 0.0
	for _, mate := range t.match.Seats {
		if mate.Ticket == seat.Ticket {
			sum, n = sum+t.attributes[mate.ID][name].number, n+1
		}
	}
	return value{number: sum / n}
}

func (t trial) evaluate(expression string) value {
	if function, inner, ok := strings.Cut(expression, "("); ok {
		return apply(function, t.evaluate(strings.TrimSuffix(inner, ")")))
	}
	side, property, _ := strings.Cut(strings.TrimPrefix(expression, "teams["), "].players")
	teams := slices.DeleteFunc(slices.Clone(t.match.Teams), func(team domain.Team) bool { return side != "*" && team.Name != side })
	all := listOf(teams, func(team domain.Team) value {
		return listOf(team.Players, func(seat domain.Seat) value {
			if name, ok := strings.CutPrefix(property, ".attributes["); ok {
				return t.attribute(seat, strings.TrimSuffix(name, "]"))
			}
			return value{text: seat.ID}
		})
	})
	if side != "*" && len(teams) == 1 {
		return all.items[0]
	}
	return all
}

func apply(function string, v value) value {
	if function == "flatten" {
		flat := value{}
		for _, team := range v.items {
			flat.items = append(flat.items, team.items...)
		}
		return flat
	}
	if v.items[0].items != nil {
		return listOf(v.items, func(team value) value { return apply(function, team) })
	}
	low, high, sum := math.Inf(1), math.Inf(-1), 0.0
	for _, item := range v.items {
		low, high, sum = min(low, item.number), max(high, item.number), sum+item.number
	}
	n := float64(len(v.items))
	return value{number: map[string]float64{"min": low, "max": high, "avg": sum / n, "count": n}[function]}
}

func (t trial) reference(r sourceRule) (v value) {
	if json.Unmarshal(r.ReferenceValue, &v.number) != nil && json.Unmarshal(r.ReferenceValue, &v.text) == nil && strings.Contains(v.text, "teams[") {
		return t.evaluate(v.text)
	}
	return v
}

// breach names a team or a rule that the match breaks.
func (t trial) breach() string {
	for _, side := range t.Teams {
		teams := 0.0
		for _, team := range t.match.Teams {
			if size := float64(len(team.Players)); team.Name == side.Name {
				teams++
				least := t.limit("teams["+side.Name+"].minPlayers", side.MinPlayers)
				if size < least || size > t.limit("teams["+side.Name+"].maxPlayers", side.MaxPlayers) {
					return fmt.Sprintf("%s has %v players", side.Name, size)
				}
			}
		}
		if teams != max(side.Quantity, 1) {
			return fmt.Sprintf("there are %v of %s", teams, side.Name)
		}
	}
	for _, r := range t.Rules {
		if !t.keeps(r) {
			return r.Name
		}
	}
	return ""
}

func (t trial) keeps(r sourceRule) bool {
	under := func(n float64, property string, limit *float64) bool {
		return limit == nil || n <= t.limit("rules["+r.Name+"]."+property, *limit)+slack
	}
	switch r.Type {
	case "latency":
		for _, seat := range t.match.Seats {
			if t.match.Site == "" || !under(t.attributes[seat.ID][t.match.Site].number, "maxLatency", r.MaxLatency) {
				return false
			}
		}
	case "distance", "batchDistance":
		t.partyMeans = true
		measured := t.evaluate(slices.Concat(r.Measurements, []string{"teams[*].players.attributes[" + r.BatchAttribute + "]"})[0])
		against := measured
		if r.Type == "distance" {
			against = t.reference(r)
		}
		return every(measured.leaves(), func(a value) bool {
			return every(against.leaves(), func(b value) bool {
				return a.text == b.text && under(math.Abs(a.number-b.number), "maxDistance", r.MaxDistance)
			})
		})
	case "comparison":
		return every(t.groups(r), func(group value) bool { return t.compares(r, group.leaves()) })
	case "collection":
		return every(t.groups(r), func(group value) bool {
			return every(t.counts(r, group.items), func(n int) bool {
				return under(float64(n), "maxCount", r.MaxCount) && (r.MinCount == nil || float64(n) >= t.limit("rules["+r.Name+"].minCount", *r.MinCount))
			})
		})
	}
	return true
}

// groups returns the measurement of each team, or else the one.
// Players who are compared with each other are taken all together, which is the stricter reading.
func (t trial) groups(r sourceRule) []value {
	measured := t.evaluate(r.Measurements[0])
	byTeam := strings.HasPrefix(r.Measurements[0], "teams[*]")
	if byTeam && r.ReferenceValue == nil {
		return []value{apply("flatten", measured)}
	} else if byTeam {
		return measured.items
	}
	return []value{measured}
}

func (t trial) compares(r sourceRule, values []value) bool {
	for i, a := range values {
		others := values[:i]
		if r.ReferenceValue != nil {
			others = t.reference(r).leaves()
		}
		if !every(others, func(b value) bool { return a.is(b) == (r.Operation == "=") }) {
			return false
		}
	}
	return true
}

func (t trial) counts(r sourceRule, lists []value) []int {
	count := func(all []value, keep func(value) bool) int {
		return len(slices.DeleteFunc(slices.Clone(all), func(v value) bool { return !keep(v) }))
	}
	has := func(list, v value) bool { return slices.ContainsFunc(list.leaves(), v.is) }
	switch r.Operation {
	case "contains":
		return []int{count(lists, func(list value) bool { return has(list, t.reference(r)) })}
	case "intersection":
		return []int{count(lists[0].items, func(v value) bool { return every(lists, func(list value) bool { return has(list, v) }) })}
	}
	var each []int
	for _, list := range lists {
		each = append(each, count(list.items, func(v value) bool { return has(t.reference(r), v) }))
	}
	return each
}

func every[T any](all []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(all, func(one T) bool { return !holds(one) })
}
