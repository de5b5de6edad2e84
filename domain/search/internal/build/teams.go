package build

import (
	"cmp"
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
)

// A choice is a team that a ticket may join.
type choice struct {
	team int
	cost float64
	// crowding decides between equal costs.
	crowding int
}

// teamsFor pushes the teams that have room for a candidate, the most fitting first.
// Of empty teams that are twins, one stands for all.
func (b *Builder) teamsFor(candidate int) []choice {
	d := b.draft
	first, emptyTwin := len(b.choices), -1
	for team, free := range d.Free {
		empty := free == b.shape.Teams[team].Size
		if free < int(d.Candidates[candidate].Size) || empty && b.rules.Twins[team] == emptyTwin {
			continue
		}
		if empty {
			emptyTwin = b.rules.Twins[team]
		}
		b.choices = append(b.choices, choice{team: team})
	}
	choices := b.choices[first:]
	b.steps.Spend(len(d.Free))
	if len(choices) > 1 {
		for i := range choices {
			b.weigh(&choices[i], &d.Candidates[candidate])
		}
		slices.SortStableFunc(choices, compareChoices)
	}
	return choices
}

func compareChoices(a, b choice) int {
	const sameCost = 1e-6
	if a.cost < b.cost-sameCost || a.cost > b.cost+sameCost {
		return cmp.Compare(a.cost, b.cost)
	}
	return a.crowding - b.crowding
}

// weigh has a ticket join the team that has its roles open, and then the emptiest.
// A party of a full match first of all joins the team that has least of its seats in parties.
func (b *Builder) weigh(c *choice, candidate *draft.Candidate) {
	d, team := b.draft, &b.shape.Teams[c.team]
	c.crowding = -d.Free[c.team]
	open := d.OpenRoles(c.team)
	for i := range candidate.Entry.Players {
		_, cost := d.Market.Cheapest(candidate.Entry.Players[i].Picks, open)
		c.cost += cost
	}
	b.steps.Spend(team.Size)
	if candidate.Size == 1 || d.Want < b.shape.Seats {
		return
	}
	inParties, seats := int(candidate.Size), d.Team(c.team)
	for i := range seats {
		if seats[i].Size > 1 {
			inParties++
		}
	}
	c.cost += max(b.price.Parties(1, 0), 1) * float64(inParties*b.shape.Seats) / float64(team.Size)
	if b.shape.Mirrored() {
		c.crowding = d.Free[c.team] // the fuller, which leaves more roles open to its rival
	}
}
