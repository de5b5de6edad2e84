package flexmatch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/muster/muster/domain"
)

func (t *translation) teams() error {
	q := t.queue
	q.Roles, q.Teams = nil, 0
	for _, team := range t.source.Teams {
		side, err := t.side(team)
		if err != nil {
			return invalid("team %.64q: %v", team.Name, err)
		}
		q.Sides, q.Teams = append(q.Sides, side), q.Teams+max(side.Count, 1)
	}
	q.MaxParty = min(q.Seats(), domain.MaxPartySize)
	t.holdBack()
	if err := t.check(); err != nil {
		return invalid("teams: %v", err)
	}
	return nil
}

func (t *translation) side(team team) (domain.Side, error) {
	subject, quantity := fmt.Sprintf("team %q", team.Name), cmp.Or(team.Quantity, new(number(1)))
	whole := team.MaxPlayers.isCount(1) && team.MinPlayers.isCount(0) && quantity.isCount(1)
	if !whole || *team.MinPlayers > *team.MaxPlayers {
		return domain.Side{}, invalid(
			"needs minPlayers, up to maxPlayers; they and any quantity are whole numbers up to %d", domain.MaxSeats)
	}
	most := t.maximum(subject, target{"teams", team.Name, "maxPlayers"}, team.MaxPlayers)
	least := t.minimum(subject, target{"teams", team.Name, "minPlayers"}, team.MinPlayers)
	side := domain.Side{Name: team.Name, TeamSize: int(most.After(0))}
	size, steps := float64(side.TeamSize), stepsOf(*least)
	fits := slices.IndexFunc(steps, func(s domain.Step) bool { return s.Value <= size })
	if fits < 0 {
		return side, invalid("no one size suits all its steps: minPlayers ends at %v, and maxPlayers is at times %v",
			least.Final(), size)
	}
	if from := steps[fits].At; from > 0 {
		t.earliest = max(t.earliest, from)
		t.note("%s is stricter: it always has at most %v players, "+
			"so no match starts before minPlayers allows that, at %v; "+
			"take out the expansion of maxPlayers to start larger ones sooner", subject, size, from)
	}
	if most.SettledAfterS() > 0 {
		t.note("%s is stricter: it keeps to %d players, since a team's size does not grow", subject, side.TeamSize)
	}
	if least.Final() < 1 {
		t.note("%s is stricter: it needs at least one player", subject)
	}
	if least.Final() != size && side.TeamSize > 1 {
		side.MinTeamSize = new(each(*least, func(n float64) float64 { return max(min(n, size), 1) }))
	}
	if *quantity > 1 {
		side.Count = int(*quantity)
	}
	return side, nil
}

// holdBack keeps every match from starting before the earliest wait. A queue has no key for
// that, so everyone gets a tag by default, which a constraint allows nobody to have until then.
func (t *translation) holdBack() {
	if t.earliest == 0 {
		return
	}
	tag := "expansion"
	for t.hasAttribute(tag) {
		tag += "_"
	}
	t.queue.Tags[tag] = domain.Tag{Values: []string{"pending"}}
	t.queue.Constraints = append(t.queue.Constraints, domain.Constraint{
		Name: "minPlayers", Count: tag, Is: "pending", Max: new(domain.Fixed(0)), Until: t.earliest,
	})
}

func (t *translation) hasAttribute(name string) bool {
	return slices.ContainsFunc(t.source.PlayerAttributes, func(a attribute) bool {
		return domain.Fold(a.Name) == domain.Fold(name)
	})
}

// balance has the teams' means of the balanced attribute made as even as they can be. Those of mmr always are.
func (t *translation) balance() error {
	name := t.source.Algorithm.BalancedAttribute
	if name == "" || name == t.mmr || t.queue.Teams == 1 {
		return nil
	}
	a := t.attributeNamed(name)
	if a == nil || a.Type != typeNumber {
		return invalid("algorithm.balancedAttribute: playerAttributes has no number %.64q", name)
	}
	preference := clause{rule: rule{Name: "balancedAttribute"}, measured: &expression{attribute: a}}
	err := t.add(preference, domain.Constraint{Level: name, Max: new(domain.Fixed(0)), Cost: 1})
	if err = cmp.Or(err, t.check()); err != nil {
		return invalid("algorithm.balancedAttribute: %v", err)
	}
	return nil
}
