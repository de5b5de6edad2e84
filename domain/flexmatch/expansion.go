package flexmatch

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// longestTimeout is the most that a queue's timeout may be.
const longestTimeout = 168 * time.Hour

// A target is the property of a side or a rule that an expansion changes.
type target struct{ list, name, property string }

var targetForm = regexp.MustCompile(`^\s*(teams|rules)\[([^\]]*)\]\.(\w+)\s*$`)

// expandable lists the properties of each type of rule that an expansion may change.
var expandable = map[string][]string{
	"batchDistance": {"maxDistance"},
	"collection":    {"minCount", "maxCount"},
	"comparison":    {"referenceValue"},
	"distance":      {"minDistance", "maxDistance", "referenceValue"},
	"latency":       {"maxLatency", "maxDistance"},
}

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
		t.queue.Timeout = max(t.queue.Timeout, min(2*s.WaitTimeSeconds.seconds(), longestTimeout))
	}
	slices.SortStableFunc(steps, func(a, b domain.Step) int { return cmp.Compare(a.At, b.At) })
	list, property := parts[1], parts[3]
	names, err := t.targeted(list, parts[2], property)
	if err != nil {
		return err
	}
	for _, name := range names {
		key := target{list, name, property}
		if _, twice := t.steps[key]; twice {
			return invalid("another expansion has that target")
		}
		t.steps[key] = steps
	}
	return nil
}

// targeted returns the names of the sides, or the name of the rule, that an expansion changes.
func (t *translation) targeted(list, names, property string) ([]string, error) {
	if list == "teams" {
		if property != "minPlayers" && property != "maxPlayers" {
			return nil, invalid("of a team, only minPlayers and maxPlayers can change")
		}
		sides, err := t.sidesNamed(names)
		return sides.names(), err
	}
	name := strings.TrimSpace(names)
	i := slices.IndexFunc(t.source.Rules, func(r rule) bool { return r.Name == name })
	if i < 0 {
		return nil, invalid("there is no such rule")
	}
	if !slices.Contains(expandable[t.source.Rules[i].Type], property) {
		return nil, invalid("%.64s is not one of the limits of rule %.64q", property, name)
	}
	return []string{name}, nil
}

// limitOf joins a property's first value, which may be nil, to its expansion. The limit is nil if it has neither.
func (t *translation) limitOf(key target, first *number, b bound) *limit {
	later := t.steps[key]
	if first == nil && len(later) == 0 {
		return nil
	}
	start := domain.Step{Value: b.loosest()}
	if first != nil {
		start.Value = float64(*first)
	}
	l := &limit{name: key.property, bound: b, steps: []domain.Step{start}}
	for _, step := range later {
		l.steps = slices.DeleteFunc(l.steps, func(earlier domain.Step) bool { return earlier.At == step.At })
		l.steps = append(l.steps, step)
	}
	return l
}
