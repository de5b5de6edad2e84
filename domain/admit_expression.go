package domain

import (
	"cmp"
	"slices"

	"github.com/muster/muster/domain/internal/expression"
)

// CheckRated returns an error if a normalised ticket can never play, now that it has its id and its players' MMR.
func (q *Queue) CheckRated(t *TicketRequest) error {
	if slices.ContainsFunc(q.Constraints, func(c Constraint) bool { return c.Each != "" }) {
		if err := q.checkParty(t, true); err != nil {
			return err
		}
	}
	return q.CheckPartySpread(t.Players)
}

// admitToExpression is [Queue.checkOnSide] for one constraint that has an expression.
func (c Constraint) admitToExpression(ticket string, players []Player) (broken, err *Error) {
	program, compileErr := c.program()
	if compileErr != nil {
		return nil, ErrInvalid.Errorf("the constraint %q is wrong: %v", c.Label(), compileErr)
	}
	for i := range players {
		for _, use := range program.Tags {
			if _, ok := players[i].Tags[use.Name]; !ok {
				return nil, c.errMissing(i, use.Name)
			}
		}
	}
	awaitsID := ticket == "" && program.Fields&expression.Ticket != 0
	if c.Each == "" || !c.lasts() || awaitsID {
		return nil, nil
	}
	runner := program.NewRunner()
	for _, p := range players {
		if p.MMR == nil && program.Fields&expression.MMR != 0 {
			continue // until CheckRated
		}
		seen := expression.Player{ID: p.ID, Ticket: ticket, MMR: *cmp.Or(p.MMR, new(0.0)), PartySize: len(players)}
		view := program.View(seen, func(name string) any { return p.Tags[name].Compared() })
		switch verdict := runner.Each(&view); {
		case verdict.Err != nil:
			return ErrInvalid.Errorf("the constraint %q fails for %q: %v", c.Label(), p.ID, verdict.Err), nil
		case verdict.Breach > 0:
			return ErrInvalid.Errorf("%q does not keep the constraint %q: %.200s", p.ID, c.Label(), c.Each), nil
		}
	}
	return nil, nil
}
