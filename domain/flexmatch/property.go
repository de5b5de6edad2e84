package flexmatch

import (
	"regexp"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// maxFunctions bounds how deeply a property nests. Four take any list down to one number.
const maxFunctions = 8

// A property is one of FlexMatch's property expressions, taken apart:
// max(avg(teams[*].players.attributes[skill])) is avg and then max of skill, over all sides, team by team.
type property struct {
	sides sides
	// everyone is set if those are all the sides.
	everyone bool
	// pooled is set if their players are one list, and not a list for each team.
	pooled bool
	// attribute is nil for the players themselves, and for their ids.
	attribute *attribute
	ids       bool
	// functions are innermost first, without a flatten that only pools the teams.
	functions []string
}

var propertyForm = regexp.MustCompile(`^((?:\w+\s*\(\s*)*)` + // functions
	`teams?\[([^\]]*)\]\.players` +
	`(?:(\[player[iI]d\])|\.attributes\[([^\]]*)\])?` +
	`((?:\s*\))*)$`)

func (t *translation) property(text string) (p property, err error) {
	parts := propertyForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil {
		return p, invalid("%.200q is not a property expression", text)
	}
	opening, teams, ids, name, closing := parts[1], parts[2], parts[3], strings.TrimSpace(parts[4]), parts[5]
	p.functions = strings.Fields(strings.ReplaceAll(opening, "(", " "))
	if len(p.functions) != strings.Count(closing, ")") || len(p.functions) > maxFunctions {
		return p, invalid("%.200q is not a property expression", text)
	}
	slices.Reverse(p.functions)
	p.ids = ids != ""
	if name != "" {
		p.attribute = t.attributeNamed(name)
		if p.attribute == nil {
			return p, invalid("playerAttributes lacks %.64q", name)
		}
		if p.attribute.Type == typeMap {
			return p, invalid("%.64q is a map, which a tag cannot be", name)
		}
		p.attribute.readers++
	}
	p.sides, err = t.sidesNamed(teams)
	if err != nil {
		return p, err
	}
	p.everyone = len(p.sides) == len(t.sides)
	p.pooled = p.sides.teams() == 1
	oneTeamsLists := p.pooled && strings.TrimSpace(teams) != "*" && p.isOf(typeList)
	countsItems := oneTeamsLists && p.is("flatten count")
	if len(p.functions) > 0 && p.functions[0] == "flatten" && !countsItems {
		p.functions = p.functions[1:]
		p.pooled = true
	}
	if _, err := p.series("", false); err != nil {
		return p, invalid("%.200q: %v", text, err)
	}
	return p, nil
}

// is reports whether the functions, innermost first, are one of the given chains.
func (p property) is(chains ...string) bool {
	return slices.Contains(chains, strings.Join(p.functions, " "))
}

// isPlain reports whether the property is each player's value as it stands.
func (p property) isPlain() bool { return len(p.functions) == 0 }

func (p property) isOf(attributeType string) bool {
	return p.attribute != nil && p.attribute.Type == attributeType
}

// isTag reports whether built-in constraints can read the property's attribute.
func (p property) isTag() bool { return p.attribute != nil && !p.attribute.isMMR }

// only reports whether all its functions are among these.
func (p property) only(functions ...string) bool {
	return !slices.ContainsFunc(p.functions, func(f string) bool { return !slices.Contains(functions, f) })
}

// ofTeams reports whether the property is f of each team, or the highest or lowest of those.
func (p property) ofTeams(f string) bool {
	byTeam := !p.pooled || p.sides.teams() == 1
	return byTeam && p.is(f, f+" max", f+" min")
}

// feels reports whether the property depends on a party's being aggregated so.
// A team's mean is the same if each party counts at its own mean.
func (p property) feels(by domain.Aggregation) bool {
	addsUp := len(p.functions) > 0 && (p.functions[0] == "avg" || p.functions[0] == "sum")
	return by != ownValue && (by != domain.ByMean || !addsUp)
}

// mayLackValue reports whether the property takes such as a mean of teams that may all be empty.
func (p property) mayLackValue() bool {
	allMayBeEmpty := !slices.ContainsFunc(p.sides, func(s *side) bool { return !s.mayBeEmpty() })
	return !p.everyone && allMayBeEmpty && !p.only("count", "sum", "flatten")
}

func (p property) asPooled() property {
	p.pooled = true
	return p
}

// scope returns the within of a constraint that sees the players as the property groups them, if there is one.
func (p property) scope() (within string, ok bool) {
	switch {
	case p.everyone && p.pooled:
		return domain.WithinMatch, true
	case p.everyone:
		return domain.WithinTeam, true
	case len(p.sides) > 1 || p.pooled && p.sides.teams() > 1:
		return "", false
	}
	name := p.sides[0].name
	return name, domain.Fold(name) != domain.WithinMatch && domain.Fold(name) != domain.WithinTeam
}

// scopeOfEach is scope for a rule that asks the same of each player, however they are grouped.
func (p property) scopeOfEach() (within string, ok bool) {
	p.pooled = p.everyone
	return p.scope()
}

// gives returns the type of the property's values: typeNumber, typeString, or empty for players.
func (p property) gives() string {
	s, _ := p.series("", false)
	return s.of
}
