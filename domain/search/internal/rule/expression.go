package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/expression"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// An expressed rule is what each, pair and check have in common.
type expressed struct {
	Terms
	given   domain.Constraint
	program *expression.Program
	runner  *expression.Runner
	// place is the constraint's among the queue's, and so that of a player's view.
	place int
}

// registerExpression has a rule made of each of a queue's expressions of one kind.
func registerExpression(kind domain.ConstraintKind, rule func(*shape.Shape, expressed) Rule) {
	Register(func(q *domain.Queue, s *shape.Shape) (rules []Rule) {
		for i, c := range q.Constraints {
			if itsKind, _ := c.Kind(); itsKind == kind {
				program := ticket.ProgramOf(c)
				rules = append(rules, rule(s, expressed{termsOf(c, s), c, program, program.NewRunner(), i}))
			}
		}
		return rules
	})
}

func (r *expressed) view(s *draft.Seat) *expression.View { return &s.Player.Views[r.place] }

// slowness is about how many of the search's steps one of an expression takes as long as. See BenchmarkHopeless.
const slowness = 6

// freeSteps is so much of a verdict's cost as is not charged. Most verdicts are remembered,
// so that a plain expression costs about what a built-in rule does.
const freeSteps = 32

// breachOf charges for a verdict, and notes it if it is a failure.
func (r *expressed) breachOf(v *expression.Verdict, g *Group) float64 {
	if v.Steps > freeSteps {
		g.Steps.Spend(int(v.Steps - freeSteps))
	}
	if v.Err != nil {
		r.fail(v.Err)
	}
	return float64(v.Breach)
}
