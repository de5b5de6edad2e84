package ticket

import (
	"fmt"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/expression"
)

// ProgramOf returns the compiled expression of a constraint, which must be of rules that were checked.
func ProgramOf(c domain.Constraint) *expression.Program {
	kind, _ := c.Kind()
	program, err := expression.Compile(expression.Kind(kind), c.Expression(), domain.Fold)
	if err != nil {
		panic(fmt.Sprintf("the rules were not checked: %v", err))
	}
	return program
}

// viewsOf returns a ticket's resolved player as each constraint sees them, or nil if none is an expression.
func viewsOf(q *domain.Queue, t *domain.TicketRequest, p *domain.Player) (views []expression.View) {
	for i := range q.Constraints {
		c := &q.Constraints[i]
		if c.Expression() == "" {
			continue
		}
		if views == nil {
			views = make([]expression.View, len(q.Constraints))
		}
		seen := expression.Player{ID: p.ID, Ticket: t.ID, MMR: *p.MMR, PartySize: len(t.Players)}
		views[i] = ProgramOf(*c).View(seen, func(name string) any { return p.Tags[name].Compared() })
	}
	return views
}
