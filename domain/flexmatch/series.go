package flexmatch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// A series is a property in the words of Muster's expressions: an item inside some loops. Each loop is a list, and
// reads an element of the loop before it. A function of FlexMatch's takes the place of the innermost loop, so
// teams[*].players.attributes[skill] is .tags.skill in .players in teams, and its avg is one mean in teams.
type series struct {
	loops []string
	item  string
	// of is the type of the item: typeNumber, typeString, or empty for a player.
	of string
	// allTeams is set while the first loop is over teams of which some may be empty, and so left out.
	// It is how many there are with those.
	allTeams int
}

// itself is the item that is the innermost loop's element.
const itself = "#"

// series returns the property's values, given the text that reads a player's.
func (p property) series(field string, sample bool) (s series, err error) {
	s = p.players()
	s.item = field
	switch {
	case p.isOf(typeList):
		s.loops = append(s.loops, field)
		s.item = itself
		s.of = typeString
	case p.attribute != nil:
		s.of = p.attribute.Type
	case p.ids:
		s.of = typeString
	}
	for _, function := range p.functions {
		s, err = s.apply(function, sample)
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

// players returns the loops that reach the property's players.
func (p property) players() series {
	teams := "teams"
	if !p.everyone {
		teams = fmt.Sprintf("filter(teams, %s)", p.namesTeam())
	}
	switch {
	case !p.pooled && p.sides.someMayBeEmpty():
		return series{loops: []string{teams, ".players"}, allTeams: p.sides.teams()}
	case !p.pooled:
		return series{loops: []string{teams, ".players"}}
	case p.everyone:
		return series{loops: []string{"players"}}
	case p.sides.teams() == 1 && !p.sides.someMayBeEmpty():
		return series{loops: []string{fmt.Sprintf("find(teams, %s).players", p.namesTeam())}}
	}
	return series{loops: []string{fmt.Sprintf("flatten(map(%s, .players))", teams)}}
}

// namesTeam tests whether a team is one of the property's.
func (p property) namesTeam() string {
	if len(p.sides) == 1 {
		return ".name == " + strconv.Quote(p.sides[0].name)
	}
	return ".name in " + quotedList(p.sides.names())
}

var aggregates = map[string]string{"min": "min", "max": "max", "avg": "mean", "median": "median", "sum": "sum"}

func (s series) apply(function string, sample bool) (series, error) {
	aggregate, isAggregate := aggregates[function]
	switch {
	case (isAggregate || function == "stddev") && s.of != typeNumber:
		return s, invalid("%s needs numbers", function)
	case isAggregate && len(s.loops) == 0, function == "flatten" && len(s.loops) == 1:
		return s, nil
	case function == "sum":
		return s.reduced("sum(" + s.innermost() + ")").withEmptyTeams(), nil
	case isAggregate:
		return s.reduced(aggregate + "(" + s.innermost() + ")"), nil
	case len(s.loops) == 0:
		return s, invalid("%.64s needs a list", function)
	case function == "count":
		return s.counted(), nil
	case function == "stddev":
		return s.reduced(deviation(s.innermost(), sample)), nil
	case function == "flatten":
		flat := fmt.Sprintf("flatten(map(%s, %s))", s.loops[0], s.loops[1])
		return series{loops: append([]string{flat}, s.loops[2:]...), item: s.item, of: s.of}, nil
	case function == "set_intersection" && (s.of != typeString || len(s.loops) < 2):
		return s, invalid("set_intersection needs lists of strings")
	case function == "set_intersection":
		return s.intersected(), nil
	}
	return s, invalid("there is no function %.64q", function)
}

// innermost is the list of the items of the innermost loop.
func (s series) innermost() string {
	loop := s.loops[len(s.loops)-1]
	if s.item == itself {
		return loop
	}
	return fmt.Sprintf("map(%s, %s)", loop, s.item)
}

// reduced puts a number in the place of the innermost loop.
func (s series) reduced(item string) series {
	s.loops = slices.Clone(s.loops[:len(s.loops)-1])
	s.item = item
	s.of = typeNumber
	return s
}

func (s series) counted() series {
	return s.reduced("len(" + s.loops[len(s.loops)-1] + ")").withEmptyTeams()
}

// countedIf counts the items of the innermost loop that pass a test.
func (s series) countedIf(test string) series {
	return s.reduced(fmt.Sprintf("count(%s, %s)", s.loops[len(s.loops)-1], test)).withEmptyTeams()
}

// withEmptyTeams adds a 0 for each team that is left out, if the series has one number a team.
func (s series) withEmptyTeams() series {
	if s.allTeams == 0 || len(s.loops) != 1 {
		return s
	}
	padded := fmt.Sprintf("take(concat(%s, map(1..%d, 0)), %[2]d)", s.innermost(), s.allTeams)
	return series{loops: []string{padded}, item: itself, of: typeNumber}
}

// intersected puts the values that all the lists of the innermost loop share in the place of those lists.
func (s series) intersected() series {
	lists := s.reduced(s.innermost())
	shared := fmt.Sprintf("(let lists = %s; filter(uniq(lists[0]), let value = #; all(lists, value in #)))",
		lists.innermost())
	s = lists.reduced(itself)
	s.loops = append(s.loops, shared)
	s.of = typeString
	return s
}

// deviation is the standard deviation of a list of numbers, as of a sample or of a population.
func deviation(list string, sample bool) string {
	divisor := "len(numbers)"
	if sample {
		divisor = "max(len(numbers) - 1, 1)"
	}
	return fmt.Sprintf("(let numbers = %s; let middle = mean(numbers); (sum(numbers, (# - middle) ** 2) / %s) ** 0.5)",
		list, divisor)
}

// list is all the items, as one list.
func (s series) list() string {
	switch len(s.loops) {
	case 0:
		return "[" + s.item + "]"
	case 1:
		return s.innermost()
	}
	for len(s.loops) > 1 {
		s = s.reduced(s.innermost())
	}
	return "flatten(" + s.innermost() + ")"
}

// every says that a test holds of each item.
func (s series) every(test func(item string) phrase) phrase {
	p := test(cmp.Or(s.item, itself))
	if p.text == "" {
		return p
	}
	for _, loop := range slices.Backward(s.loops) {
		p = say("all(%s, %s)", loop, p)
	}
	return p
}
