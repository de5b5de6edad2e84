package flexmatch

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// A side is the like teams that one of the rule set's definitions makes.
type side struct {
	name       string
	definition team
	count      int
	// seats is the most players of one team, and least the fewest, which may be 0.
	seats int
	least *domain.Schedule
}

func (s *side) mayBeEmpty() bool { return s.least.Final() < 1 }

// sides are those that a property or an expansion names.
type sides []*side

func (all sides) names() (names []string) {
	for _, s := range all {
		names = append(names, s.name)
	}
	return names
}

func (all sides) teams() (teams int) {
	for _, s := range all {
		teams += s.count
	}
	return teams
}

// sizes returns the fewest and the most players that any of the teams may have.
func (all sides) sizes() (smallest, largest int) {
	smallest = domain.MaxSeats
	for _, s := range all {
		smallest = min(smallest, int(s.least.Final()))
		largest = max(largest, s.seats)
	}
	return smallest, largest
}

func (all sides) someMayBeEmpty() bool { return slices.ContainsFunc(all, (*side).mayBeEmpty) }

// required counts the teams that need a player after some wait.
func (all sides) required(wait time.Duration) (teams int) {
	for _, s := range all {
		if s.least.After(wait.Seconds()) >= 1 {
			teams += s.count
		}
	}
	return teams
}

// nameSides makes a side of each definition. FlexMatch calls the teams of a quantity NAME_1, NAME_2 and so on, and
// where the rule set speaks of one by that name, each is a side of its own.
func (t *translation) nameSides() error {
	mentioned := t.source.teamsMentioned()
	for _, team := range t.source.Teams {
		quantity := cmp.Or(team.Quantity, new(number(1)))
		whole := team.MaxPlayers.isCount(1) && team.MinPlayers.isCount(0) && quantity.isCount(1)
		if !whole || *team.MinPlayers > *team.MaxPlayers {
			return invalid("team %.64q: needs minPlayers, up to maxPlayers; they and any quantity are whole numbers up to %d",
				team.Name, domain.MaxSeats)
		}
		var numbered sides
		for n := range int(*quantity) {
			numbered = append(numbered, &side{name: fmt.Sprint(team.Name, "_", n+1), definition: team, count: 1})
		}
		if *quantity > 1 && slices.ContainsFunc(numbered, func(s *side) bool { return mentioned[s.name] }) {
			t.sides = append(t.sides, numbered...)
		} else {
			t.sides = append(t.sides, &side{name: team.Name, definition: team, count: int(*quantity)})
		}
		if t.sides.teams() > domain.MaxSeats {
			return invalid("teams: the limit is %d", domain.MaxSeats)
		}
	}
	return nil
}

var teamsForm = regexp.MustCompile(`teams?\[([^\]]*)\]`)

// teamsMentioned returns the names that stand in teams[…], in any rule or expansion.
func (set *ruleSet) teamsMentioned() map[string]bool {
	var texts []string
	for _, r := range set.Rules {
		texts = append(texts, r.Measurements...)
		if r.ReferenceValue != nil {
			texts = append(texts, string(*r.ReferenceValue))
		}
	}
	for _, e := range set.Expansions {
		texts = append(texts, e.Target)
	}
	mentioned := map[string]bool{}
	for _, text := range texts {
		if parts := teamsForm.FindStringSubmatch(text); parts != nil {
			for name := range strings.SplitSeq(parts[1], ",") {
				mentioned[strings.TrimSpace(name)] = true
			}
		}
	}
	return mentioned
}

// sidesNamed reads what stands in teams[…]: a star, or names with commas between. They come in the queue's order.
func (t *translation) sidesNamed(list string) (sides, error) {
	if strings.TrimSpace(list) == "*" {
		return t.sides, nil
	}
	chosen := map[*side]bool{}
	for name := range strings.SplitSeq(list, ",") {
		name = strings.TrimSpace(name)
		found := false
		for _, s := range t.sides {
			if s.name == name || s.definition.Name == name {
				chosen[s] = true
				found = true
			}
		}
		if !found {
			return nil, invalid("%.64q is not one of the teams", name)
		}
	}
	return slices.DeleteFunc(slices.Clone(t.sides), func(s *side) bool { return !chosen[s] }), nil
}

func (t *translation) teams() error {
	q := t.queue
	q.Roles = nil
	q.Teams = t.sides.teams()
	var limits []*limit
	var earliest time.Duration
	for _, s := range t.sides {
		least := t.limitOf(target{"teams", s.name, "minPlayers"}, s.definition.MinPlayers, atLeast)
		most := t.limitOf(target{"teams", s.name, "maxPlayers"}, s.definition.MaxPlayers, atMost)
		from, err := t.side(s, least, most)
		if err != nil {
			return invalid("team %.64q: %v", s.name, err)
		}
		earliest = max(earliest, from)
		limits = append(limits, least)
	}
	q.MaxParty = min(q.Seats(), domain.MaxPartySize)
	if earliest > 0 {
		t.add("minPlayers", domain.Constraint{Check: "false", Until: earliest})
	}
	if err := cmp.Or(t.emptyTeams(waitsOf(limits...)), t.check()); err != nil {
		return invalid("teams: %v", err)
	}
	return nil
}

// side sizes a side, adds it to the queue, and returns the wait before which its teams cannot start.
func (t *translation) side(s *side, least, most *limit) (from time.Duration, err error) {
	subject := fmt.Sprintf("team %q", s.name)
	t.noteTightening(subject, least)
	t.noteTightening(subject, most)
	s.seats = int(most.schedule().After(0))
	s.least = least.schedule()
	if t.queue.Teams == 1 {
		s.least = higher(s.least, new(domain.Fixed(1)))
	}
	size, steps := float64(s.seats), stepsOf(s.least)
	fits := slices.IndexFunc(steps, func(s domain.Step) bool { return s.Value <= size })
	if fits < 0 || s.seats < 1 {
		return 0, invalid("no one size suits all its steps: minPlayers ends at %v, and maxPlayers is at times %v",
			s.least.Final(), size)
	}
	from = steps[fits].At
	if from > 0 {
		t.note("%s is stricter: it always has at most %v players, "+
			"so no match starts before minPlayers allows that, at %v; "+
			"take out the expansion of maxPlayers to start larger ones sooner", subject, size, from)
	}
	if most.schedule().SettledAfterS() > 0 {
		t.note("%s is stricter: it keeps to %d players, since a team's size does not grow", subject, s.seats)
	}
	made := domain.Side{Name: s.name, TeamSize: s.seats}
	if s.least.Final() != size && s.seats > 1 {
		made.MinTeamSize = mapped(s.least, func(n float64) float64 { return max(min(n, size), 1) })
	}
	if s.count > 1 {
		made.Count = s.count
	}
	t.queue.Sides = append(t.queue.Sides, made)
	return from, nil
}

// emptyTeams lets a match leave out the teams that need no player. The waits are those at which that can change.
func (t *translation) emptyTeams(waits []time.Duration) error {
	if !t.sides.someMayBeEmpty() {
		return nil
	}
	var steps []domain.Step
	for _, wait := range waits {
		steps = append(steps, domain.Step{At: wait, Value: float64(max(t.sides.required(wait), 1))})
	}
	t.queue.MinTeams = shortest(steps)

	// That says how many teams play, and not which.
	return t.addStages("minPlayers", waits, func(wait time.Duration) domain.Constraint {
		var present []phrase
		for _, s := range t.sides {
			required := sides{s}.required(wait) > 0
			if required && t.sides.required(wait) < t.queue.Teams {
				present = append(present, say("count(teams, .name == %s) == %d", strconv.Quote(s.name), s.count))
			}
		}
		return domain.Constraint{Check: allOf(present...).text}
	})
}

func (t *translation) mayStartShort() bool {
	return slices.ContainsFunc(t.sides, func(s *side) bool { return s.least.Final() < float64(s.seats) })
}
