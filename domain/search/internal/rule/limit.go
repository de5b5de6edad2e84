package rule

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/shape"
)

// A limit is what the rules on how far teams may differ have in common.
type limit struct {
	Terms
	most *domain.Schedule
}

// registerLimit has a rule made for each queue that gives a schedule for the key of some name.
func registerLimit(name, about string, schedule func(*domain.Queue) *domain.Schedule, rule func(limit) Rule) {
	Register(func(q *domain.Queue, _ *shape.Shape) []Rule {
		most := schedule(q)
		if most == nil {
			return nil
		}
		terms := Terms{Name: name, About: about, Scope: Sides, Schedules: []*domain.Schedule{most}}
		return []Rule{rule(limit{terms, most})}
	})
}
