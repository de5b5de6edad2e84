package rule

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/internal/tagged"
	"github.com/muster/muster/domain/search/internal/shape"
)

// A constraint is what the rules on tags have in common.
type constraint struct {
	Terms
	given domain.Constraint
	tag   tagged.Name
}

// registerConstraint has a rule made of each of a queue's constraints of one kind.
func registerConstraint(kind domain.ConstraintKind, rule func(*domain.Queue, constraint) Rule) {
	Register(func(q *domain.Queue, s *shape.Shape) (rules []Rule) {
		for _, c := range q.Constraints {
			if itsKind, tag := c.Kind(); itsKind == kind {
				rules = append(rules, rule(q, constraint{termsOf(c, s), c, tagged.NameOf(tag)}))
			}
		}
		return rules
	})
}

func termsOf(c domain.Constraint, s *shape.Shape) Terms {
	terms := Terms{
		Name: c.Label(), About: c.About(), UntilS: c.Until.Seconds(), Cost: c.Cost,
		Schedules: []*domain.Schedule{c.Min, c.Max},
	}
	return terms.within(c.Within, s)
}

// least is the constraint's minimum after a wait, if it has one.
func (c *constraint) least(waitS float64, otherwise int) int {
	if c.given.Min == nil {
		return otherwise
	}
	return int(math.Round(c.given.Min.After(waitS)))
}

// most is its maximum, which is infinite if it has none.
func (c *constraint) most(waitS float64) float64 {
	if c.given.Max == nil {
		return math.Inf(1)
	}
	return c.given.Max.After(waitS)
}

// appendValues appends a key for each of a tag's values.
func appendValues(keys []Key, values *tagged.Set) []Key {
	for _, value := range values.Words {
		keys = append(keys, Key(value.Hash))
	}
	return keys
}
