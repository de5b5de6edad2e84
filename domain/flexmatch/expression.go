package flexmatch

import (
	"regexp"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// An expression is a property expression, cut down to what tells its shape:
// max(avg(teams[*].players.attributes[skill])) is "max avg" of skill, by team.
type expression struct {
	// functions are those around the players, outermost first, without flatten.
	functions string
	// within is the scope that the innermost function, or the rule, sees at a time.
	within string
	// side names the teams, unless they are all of them.
	side string
	// attribute is nil for the players themselves, and for their ids.
	attribute *attribute
	ids       bool
}

var expressionForm = regexp.MustCompile(`^((?:\w+\s*\(\s*)*)teams?\[([^\]]*)\]\.players(?:(\[player[iI]d\])|\.attributes\[([^\]]*)\])?((?:\s*\))*)$`)

func isExpression(text literal) bool { return strings.Contains(string(text), "].players") }

func (t *translation) expression(text string) (e expression, err error) {
	parts := expressionForm.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || strings.Count(parts[1], "(") != strings.Count(parts[5], ")") {
		return e, invalid("%.200q is not a property expression", text)
	}
	functions := strings.Fields(strings.ReplaceAll(parts[1], "(", " "))
	flat := len(functions) > 0 && functions[len(functions)-1] == "flatten"
	if flat {
		functions = functions[:len(functions)-1]
	}
	e.functions, e.ids = strings.Join(functions, " "), parts[3] != ""
	if name := strings.TrimSpace(parts[4]); name != "" {
		e.attribute = t.attributeNamed(name)
		if e.attribute == nil {
			return e, invalid("playerAttributes lacks %.64q", name)
		}
		if e.attribute.Type == typeMap {
			return e, invalid("%.64q is a map, which a tag cannot be", name)
		}
	}
	names, err := t.teamNames(parts[2])
	switch {
	case err != nil:
		return e, err
	case len(names) == len(t.queue.Sides) && (flat || t.queue.Teams == 1):
		e.within = domain.WithinMatch
	case len(names) == len(t.queue.Sides):
		e.within = domain.WithinTeam
	case len(names) > 1 || flat && t.sideNamed(names[0]).Count > 1:
		return e, invalid("%.200q pools some teams and not others, and a constraint holds in a match, in each team or in each of a side", text)
	case domain.Fold(names[0]) == domain.WithinMatch || domain.Fold(names[0]) == domain.WithinTeam:
		return e, invalid("within: %s means something else in Muster; rename that team", names[0])
	default:
		e.within, e.side = names[0], names[0]
	}
	return e, nil
}

// teamNames reads what stands in teams[…]: a star, or names with commas between.
func (t *translation) teamNames(list string) (names []string, err error) {
	for _, team := range t.source.Teams {
		names = append(names, team.Name)
	}
	if strings.TrimSpace(list) == "*" {
		return names, nil
	}
	var chosen []string
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); !slices.Contains(names, name) {
			return nil, invalid("%.64q is not one of the teams; those of one quantity cannot be told apart", name)
		} else if !slices.Contains(chosen, name) {
			chosen = append(chosen, name)
		}
	}
	return chosen, nil
}

func (t *translation) sideNamed(name string) domain.Side {
	return t.queue.Sides[slices.IndexFunc(t.queue.Sides, func(s domain.Side) bool { return s.Name == name })]
}

// seats is the most players that a scope holds at a time.
func (t *translation) seats(within string) int {
	switch within {
	case domain.WithinMatch:
		return t.queue.MatchSeats()
	case domain.WithinTeam:
		return t.queue.Seats()
	}
	return t.sideNamed(within).TeamSize
}

// is reports whether the functions are one of the given chains.
func (e expression) is(chains ...string) bool { return slices.Contains(chains, e.functions) }

// ofTeams reports whether the expression is f of each team, or the highest or lowest of those.
func (e expression) ofTeams(f string) bool {
	return e.within != domain.WithinMatch && e.is(f, "max "+f, "min "+f)
}
