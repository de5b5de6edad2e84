package flexmatch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

var errShape = errors.New("Muster has no rule of this shape") //nolint:staticcheck // it starts with a name

// rules translates each rule, or names all that it cannot.
func (t *translation) rules() error {
	var refusals []string
	rules := slices.Clone(t.source.Rules)
	// Rules on sizes go first, since they decide how far apart the teams' means may be.
	slices.SortStableFunc(rules, func(a, b rule) int { return cmp.Compare(a.turn(), b.turn()) })
	optional := map[string]bool{}
	for i, r := range rules {
		before, err := *t.queue, error(nil)
		r.Name = cmp.Or(r.Name, fmt.Sprint("unnamed ", i+1))
		switch {
		case r.Type == "compound":
			err = t.compound(r, optional)
		case !optional[r.Name]:
			err = t.rule(r)
		}
		if err != nil {
			*t.queue, refusals = before, append(refusals, fmt.Sprintf("rule %.64q cannot be imported: %v", r.Name, err))
		}
	}
	if len(refusals) > 0 {
		return invalid("%s", strings.Join(refusals, "\n"))
	}
	return nil
}

func (r rule) turn() int {
	switch {
	case r.Type == "compound":
		return 0
	case slices.ContainsFunc(r.Measurements, func(m string) bool { return strings.Contains(m, "count") }):
		return 1
	}
	return 2
}

var operators = regexp.MustCompile(`([^\s(),]+)\s*\(`)

// compound takes a conjunction, whose parts then bind each by itself. It marks the parts of any other as optional.
func (t *translation) compound(r rule, optional map[string]bool) (err error) {
	for _, operator := range operators.FindAllStringSubmatch(r.Statement, -1) {
		if operator[1] != "and" {
			err = invalid("every constraint binds, so there is no %.16q; make a queue for each case", operator[1])
			break
		}
	}
	for _, name := range strings.FieldsFunc(operators.ReplaceAllString(r.Statement, ","), func(c rune) bool { return c == ',' || c == ')' }) {
		name = strings.TrimSpace(name)
		if err != nil {
			optional[name] = true
		} else if name != "" && !slices.ContainsFunc(t.source.Rules, func(r rule) bool { return r.Name == name }) {
			return invalid("there is no rule %.64q", name)
		}
	}
	return err
}

// A clause is a rule with its expressions read, and its limits joined to their expansions.
type clause struct {
	rule
	subject string
	// reference is nil unless the rule's is an expression.
	measured, reference                         *expression
	maxDistance, maxLatency, minCount, maxCount *domain.Schedule
}

func (t *translation) rule(r rule) error {
	c := clause{rule: r, subject: fmt.Sprintf("rule %q", r.Name)}
	if r.Type == "distanceSort" || r.Type == "absoluteSort" {
		t.note("%s is left out as a preference: it only orders candidates", c.subject)
		return nil
	}
	c.maxDistance = t.maximum(c.subject, target{"rules", r.Name, "maxDistance"}, r.MaxDistance)
	c.maxLatency = t.maximum(c.subject, target{"rules", r.Name, "maxLatency"}, r.MaxLatency)
	c.maxCount = t.maximum(c.subject, target{"rules", r.Name, "maxCount"}, r.MaxCount)
	c.minCount = t.minimum(c.subject, target{"rules", r.Name, "minCount"}, r.MinCount)
	if least := t.minimum(c.subject, target{"rules", r.Name, "minDistance"}, r.MinDistance); least != nil && least.After(0) > 0 {
		return invalid("Muster keeps values together, and has no minDistance")
	}
	for key := range t.steps {
		if key.list == "rules" && key.name == r.Name {
			return invalid("an expansion changes a property that is not one of its limits")
		}
	}
	switch r.Type {
	case "latency":
		return cmp.Or(t.latency(c), t.check())
	case "batchDistance":
		r.Measurements = measurements{"flatten(teams[*].players.attributes[" + r.BatchAttribute + "])"}
	case "distance", "comparison", "collection":
	default:
		return invalid("%.64q is not a type of rule", r.Type)
	}
	// Against a reference each measurement stands alone. Without one they are pooled.
	if n := len(r.Measurements); n == 0 || n > domain.MaxConstraints || n > 1 && (r.Type == "collection" || r.ReferenceValue == nil) {
		return invalid("it has %d measurements, and needs one", n)
	}
	for _, text := range r.Measurements {
		if err := cmp.Or(t.measure(c, text), t.check()); err != nil {
			return err
		}
	}
	return nil
}

func (t *translation) measure(c clause, text string) error {
	measured, err := t.expression(text)
	if c.measured = &measured; err == nil && c.ReferenceValue != nil && isExpression(*c.ReferenceValue) {
		c.reference = new(expression)
		*c.reference, err = t.expression(string(*c.ReferenceValue))
	}
	switch {
	case err != nil:
	case c.Type == "batchDistance" && c.maxDistance != nil && measured.attribute != nil && measured.attribute.Type == typeNumber:
		err = t.near(c, *c.maxDistance)
	case c.Type == "batchDistance":
		err = t.same(c)
	case c.Type == "distance":
		err = t.distance(c)
	case c.Type == "comparison":
		err = t.comparison(c)
	default:
		err = t.collection(c)
	}
	if errors.Is(err, errShape) && c.ReferenceValue != nil {
		return fmt.Errorf("%w: %.200q against %.200q", err, text, *c.ReferenceValue)
	} else if errors.Is(err, errShape) {
		return fmt.Errorf("%w: %.200q", err, text)
	}
	return err
}

func (t *translation) latency(c clause) error {
	switch {
	case c.maxDistance != nil && (c.maxLatency == nil || *lower(c.maxDistance, *c.maxLatency) != *c.maxLatency):
		return invalid("Muster bounds each ticket's ping, and not the distance between players' pings; leave out maxDistance, and see extra_ping")
	case c.maxLatency == nil:
		return invalid("it needs maxLatency")
	}
	q := t.queue
	if len(q.Sites) > 0 {
		c.maxLatency = lower(&q.MaxPing, *c.maxLatency)
	}
	q.Sites, q.MaxPing, q.LatencyWindow = []string{domain.AnySite}, *c.maxLatency, domain.DefaultQueue().LatencyWindow
	q.ExtraPing = domain.Fixed(max(q.MaxPing.Final(), domain.MaxLatencyMS))
	if q.MaxParty > 1 && c.PartyAggregation != "max" {
		t.note("%s is stricter for parties: a ticket's ping is its worst player's", c.subject)
	}
	if q.RelaxBy != domain.RelaxByNewest && q.MaxPing.SettledAfterS() > 0 {
		t.note("%s is stricter: max_ping follows each ticket's own wait, and not the oldest's", c.subject)
	}
	if q.MaxPing.Final() > domain.MaxLatencyMS {
		t.note("%s is stricter: each player needs some ping of at most %d ms", c.subject, domain.MaxLatencyMS)
	}
	return nil
}
