package flexmatch

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// noLimit is the highest value that a schedule may have.
const noLimit = 1e9

// A target is the property of a team or a rule that an expansion changes.
type target struct{ list, name, property string }

var targetForm = regexp.MustCompile(`^\s*(teams|rules)\[([^\]]*)\]\.(\w+)\s*$`)

func (t *translation) expansions() error {
	t.steps = map[target][]domain.Step{}
	for _, e := range t.source.Expansions {
		if err := t.expansion(e); err != nil {
			return invalid("the expansion of %.128q: %v", e.Target, err)
		}
	}
	return nil
}

func (t *translation) expansion(e expansion) error {
	parts := targetForm.FindStringSubmatch(e.Target)
	if parts == nil {
		return invalid("a target is such as rules[NAME].maxDistance or teams[NAME].minPlayers")
	}
	if e.doubled {
		t.note("the expansion of %q has two targets in one object; only the last is read, so make it two", e.Target)
	}
	if len(e.Steps) > maxParts {
		return invalid("has more than %d steps", maxParts)
	}
	var steps []domain.Step
	for _, s := range e.Steps {
		if s.WaitTimeSeconds == nil || s.Value == nil || *s.WaitTimeSeconds < 0 {
			return invalid("each step needs a waitTimeSeconds from 0 up, and a value")
		}
		steps = append(steps, domain.Step{At: s.WaitTimeSeconds.seconds(), Value: float64(*s.Value)})
		// No ticket is to time out before the last step has had its chance.
		t.queue.Timeout = max(t.queue.Timeout, min(2*s.WaitTimeSeconds.seconds(), 168*time.Hour))
	}
	slices.SortStableFunc(steps, func(a, b domain.Step) int { return cmp.Compare(a.At, b.At) })
	names, err := t.targeted(parts[1], parts[2], parts[3])
	for _, name := range names {
		key := target{parts[1], name, parts[3]}
		if _, twice := t.steps[key]; twice {
			return invalid("another expansion has that target")
		}
		t.steps[key] = steps
	}
	return err
}

func (t *translation) targeted(list, names, property string) ([]string, error) {
	if list == "teams" {
		if property != "minPlayers" && property != "maxPlayers" {
			return nil, invalid("of a team, only minPlayers and maxPlayers can change")
		}
		return t.teamNames(names)
	}
	if names = strings.TrimSpace(names); !slices.ContainsFunc(t.source.Rules, func(r rule) bool { return r.Name == names }) {
		return nil, invalid("there is no such rule")
	}
	return []string{names}, nil
}

// maximum returns a property with its expansion, or nil if it has neither.
func (t *translation) maximum(subject string, key target, first *number) *domain.Schedule {
	return t.schedule(subject, key, first, noLimit, func(a, b float64) float64 { return min(a, b) })
}

func (t *translation) minimum(subject string, key target, first *number) *domain.Schedule {
	return t.schedule(subject, key, first, 0, func(a, b float64) float64 { return max(a, b) })
}

// schedule only loosens, as Muster's must: a step that tightens holds from the start.
func (t *translation) schedule(subject string, key target, first *number, none number, stricter func(a, b float64) float64) *domain.Schedule {
	later := t.steps[key]
	if delete(t.steps, key); first == nil && len(later) == 0 {
		return nil
	}
	values := map[time.Duration]float64{0: float64(*cmp.Or(first, &none))}
	for _, step := range later {
		values[step.At] = step.Value
	}
	var steps []domain.Step
	bound := float64(none)
	for _, at := range slices.Backward(slices.Sorted(maps.Keys(values))) {
		if bound = stricter(bound, values[at]); bound != min(values[at], noLimit) {
			t.note("%s is stricter: limits only loosen, so an expansion that tightens %s holds from the start", subject, key.property)
		}
		steps = append(steps, domain.Step{At: at, Value: bound})
	}
	slices.Reverse(steps)
	return new(shortest(steps))
}

// shortest leaves out the steps, given in order, that change nothing.
func shortest(steps []domain.Step) domain.Schedule {
	if steps = slices.CompactFunc(steps, func(a, b domain.Step) bool { return a.Value == b.Value }); len(steps) == 1 {
		return domain.Fixed(steps[0].Value)
	}
	return domain.Stepped(steps...)
}

func stepsOf(s domain.Schedule) []domain.Step {
	if s.Steps.IsZero() {
		return []domain.Step{{Value: s.Start}}
	}
	return slices.Collect(s.Steps.All())
}

// each returns a schedule with f of each of its values.
func each(s domain.Schedule, f func(float64) float64) domain.Schedule {
	steps := stepsOf(s)
	for i := range steps {
		steps[i].Value = f(steps[i].Value)
	}
	return shortest(steps)
}

// lower returns the lower of two maximums at every wait. The first may be nil, for none.
func lower(a *domain.Schedule, b domain.Schedule) *domain.Schedule {
	if a == nil {
		return &b
	}
	steps := slices.Concat(stepsOf(*a), stepsOf(b))
	slices.SortFunc(steps, func(a, b domain.Step) int { return cmp.Compare(a.At, b.At) })
	for i, step := range steps {
		steps[i].Value = min(a.After(step.At.Seconds()), b.After(step.At.Seconds()))
	}
	return new(shortest(steps))
}
