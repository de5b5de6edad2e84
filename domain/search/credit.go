package search

import "github.com/muster/muster/domain/search/internal/pace"

// credit is the default search. Each line-up has a price, each player has a
// credit that grows with their wait, and a line-up starts when the credits cover its price.
type credit struct {
	*pipeline
	turns []turn // one an anchor
}

// Run gives the anchors their turns. The tickets of a line-up are gone for later ones.
func (c *credit) Run(b Batch) Outcome {
	c.load(b)
	defer c.pool.Release()
	out := Outcome{Restless: make([]*Entry, 0, len(b.Anchors))}
	c.turns = append(c.turns[:0], make([]turn, len(b.Anchors))...)
	take := func(i int, allowance pace.Allowance) {
		c.turns[i] = c.takeTurn(b.Anchors[i], allowance)
		if lineup := c.turns[i].lineup; lineup != nil {
			out.Lineups = append(out.Lineups, *lineup)
		}
	}

	var stuck []*Entry
	var stuckTurns []int
	for i := range c.budget.Turns(b.Tickets, b.Anchors) {
		at := b.Anchors[i]
		if c.pool.Taken(at) || !c.budget.Grants(b.Tickets[at]) {
			continue
		}
		take(i, c.budget.Usual(b.Tickets[at]))
		if c.turns[i].stuck && !c.turns[i].cut {
			stuck, stuckTurns = append(stuck, b.Tickets[at]), append(stuckTurns, i)
		}
	}
	for n, allowance := range c.budget.SecondTries(stuck) {
		if i := stuckTurns[n]; !c.pool.Taken(b.Anchors[i]) {
			take(i, allowance)
		}
	}

	for i, at := range b.Anchors {
		if !c.pool.Taken(at) {
			c.settle(at, &c.turns[i], &out)
		}
	}
	clear(c.turns)
	out.Failures = c.rules.TakeFailures()
	return out
}
