package flexmatch

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/domain"
)

// noLimit is the highest value that a schedule may have.
const noLimit = 1e9

// A bound is the way in which a limit binds.
type bound int

const (
	atMost bound = iota
	atLeast
	// exactly is for a value that is no looser for being higher or lower.
	exactly
)

func (b bound) loosest() float64 {
	if b == atMost {
		return noLimit
	}
	return 0
}

// A limit is a number of a rule or a team, as its expansion changes it. Unlike a schedule, it may tighten.
type limit struct {
	name  string
	bound bound
	// steps are in order, and the first is at 0s.
	steps []domain.Step
}

func (l *limit) at(wait time.Duration) (value float64) {
	for _, step := range l.steps {
		if step.At <= wait {
			value = step.Value
		}
	}
	return value
}

// changes reports whether any step loosens the limit, and whether any tightens it.
func (l *limit) changes() (loosens, tightens bool) {
	var rises, falls bool
	for i, step := range l.steps[1:] {
		rises = rises || step.Value > l.steps[i].Value
		falls = falls || step.Value < l.steps[i].Value
	}
	switch l.bound {
	case atMost:
		return rises, falls
	case atLeast:
		return falls, rises
	}
	return rises || falls, rises || falls
}

// schedule only loosens, as Muster's must: a step that tightens holds from the start. It is nil for a nil limit.
func (l *limit) schedule() *domain.Schedule {
	if l == nil {
		return nil
	}
	steps := slices.Clone(l.steps)
	strictest := l.bound.loosest()
	for i := range slices.Backward(steps) {
		if l.bound == atMost {
			strictest = min(strictest, steps[i].Value)
		} else {
			strictest = max(strictest, steps[i].Value)
		}
		steps[i].Value = strictest
	}
	return shortest(steps)
}

// waitsOf returns 0s and the waits at which any of some limits changes, in order. Some may be nil.
func waitsOf(limits ...*limit) []time.Duration {
	waits := []time.Duration{0}
	for _, l := range limits {
		if l == nil {
			continue
		}
		for _, step := range l.steps {
			waits = append(waits, step.At)
		}
	}
	slices.Sort(waits)
	return slices.Compact(waits)
}

// shortest leaves out the steps, given in order, that change nothing.
func shortest(steps []domain.Step) *domain.Schedule {
	steps = slices.CompactFunc(steps, func(a, b domain.Step) bool { return a.Value == b.Value })
	if len(steps) == 1 {
		return new(domain.Fixed(steps[0].Value))
	}
	return new(domain.Stepped(steps...))
}

func stepsOf(s *domain.Schedule) []domain.Step {
	if s.Steps.IsZero() {
		return []domain.Step{{Value: s.Start}}
	}
	return slices.Collect(s.Steps.All())
}

// mapped returns a schedule with f of each of its values.
func mapped(s *domain.Schedule, f func(float64) float64) *domain.Schedule {
	steps := stepsOf(s)
	for i := range steps {
		steps[i].Value = f(steps[i].Value)
	}
	return shortest(steps)
}

func doubled(s *domain.Schedule) *domain.Schedule {
	return mapped(s, func(value float64) float64 { return min(2*value, noLimit) })
}

// lower returns the lower of two maximums at every wait. The first may be nil, for none.
func lower(a, b *domain.Schedule) *domain.Schedule { return merged(a, b, math.Min) }

// higher is lower for minimums.
func higher(a, b *domain.Schedule) *domain.Schedule { return merged(a, b, math.Max) }

func merged(a, b *domain.Schedule, pick func(a, b float64) float64) *domain.Schedule {
	if a == nil {
		return b
	}
	steps := slices.Concat(stepsOf(a), stepsOf(b))
	slices.SortFunc(steps, func(a, b domain.Step) int { return cmp.Compare(a.At, b.At) })
	for i, step := range steps {
		steps[i].Value = pick(a.After(step.At.Seconds()), b.After(step.At.Seconds()))
	}
	return shortest(steps)
}
