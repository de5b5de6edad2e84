package flexmatch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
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
	if q.RelaxBy != domain.RelaxByNewest && q.MaxPing.Settled() > 0 {
		t.note("%s is stricter: max_ping follows each ticket's own wait, and not the oldest's", c.subject)
	}
	if q.MaxPing.Final() > domain.MaxLatencyMS {
		t.note("%s is stricter: each player needs some ping of at most %d ms", c.subject, domain.MaxLatencyMS)
	}
	return nil
}

func (t *translation) comparison(c clause) error {
	m := c.measured
	switch {
	case c.Operation != "=" && c.Operation != "!=":
		return invalid("constraints say that values are the same, distinct or near, and none has the operation %.16q", c.Operation)
	case c.Operation == "=" && (c.reference != nil || c.ReferenceValue == nil && m.functions != ""):
		// Equal is at no distance, from the reference or from each other.
		c.maxDistance, c.reference = new(domain.Fixed(0)), cmp.Or(c.reference, m)
		if c.ReferenceValue == nil && (m.within != domain.WithinTeam || !m.is("avg", "count")) {
			return errShape
		}
		return t.distance(c)
	case c.reference != nil || m.functions != "" || m.attribute == nil || m.attribute.Type == typeList:
		return errShape
	case c.ReferenceValue == nil && c.Operation == "=":
		return t.same(c)
	case c.ReferenceValue == nil:
		t.playerByPlayer(c)
		return t.add(c, domain.Constraint{Distinct: m.attribute.Name})
	case c.Operation == "!=":
		t.playerByPlayer(c)
		return t.add(c, domain.Constraint{Count: m.attribute.Name, Is: c.value(), Max: new(domain.Fixed(0))})
	}
	// All have the value if all have one, and one has that. This holds in a short team too.
	return cmp.Or(t.add(c, domain.Constraint{Count: m.attribute.Name, Is: c.value(), Min: new(domain.Fixed(1))}), t.same(c))
}

// value is the rule's literal reference, as a tag of the measured attribute would have it.
func (c clause) value() string {
	n, err := strconv.ParseFloat(strings.TrimSpace(string(*c.ReferenceValue)), 64)
	if err == nil && c.measured.attribute.Type == typeNumber {
		return domain.Tag{Number: &n}.Keys()[0]
	}
	return string(*c.ReferenceValue)
}

func (t *translation) same(c clause) error {
	switch a := c.measured.attribute; {
	case a == nil || a.Type == typeList:
		return errShape
	case a.Name == t.mmr:
		return t.near(c, domain.Fixed(0))
	case a.Type == typeNumber && t.queue.MaxParty > 1:
		t.note("%s is stricter for parties: it holds for each player, and not for their party's mean", c.subject)
	}
	return t.add(c, domain.Constraint{Same: c.measured.attribute.Name})
}

func (t *translation) collection(c clause) error {
	m := c.measured
	switch {
	case m.functions != "" || m.attribute == nil:
		return errShape
	case c.minCount == nil && c.maxCount == nil:
		return invalid("it needs minCount or maxCount")
	case c.Operation == "contains" && c.ReferenceValue != nil && c.reference == nil:
		t.playerByPlayer(c)
		return t.add(c, domain.Constraint{Count: m.attribute.Name, Is: c.value(), Min: c.minCount, Max: c.maxCount})
	case c.Operation == "intersection" && c.maxCount != nil:
		return invalid("overlap has a least number of shared values, and no maxCount")
	case c.Operation == "intersection" && c.ReferenceValue == nil && m.attribute.Type != typeNumber:
		if t.queue.MaxParty > 1 && c.PartyAggregation != "intersection" {
			t.note("%s is stricter for parties: it holds for each player's list, and not for the union of their party's", c.subject)
		}
		return t.add(c, domain.Constraint{Overlap: m.attribute.Name, Min: c.minCount})
	case c.Operation == "reference_intersection_count" && c.reference != nil && c.reference.ids && c.reference.functions == "":
		return t.blockList(c)
	}
	return errShape
}

// blockList translates a rule that nobody's list has the id of another player.
func (t *translation) blockList(c clause) error {
	m, avoid := c.measured, &t.queue.Avoid
	switch {
	case c.maxCount == nil || c.minCount != nil && c.minCount.After(0) > 0 || m.attribute.Type == typeNumber:
		return errShape
	case avoid.Tag != "":
		return invalid("a queue has one list of ids to avoid, and %q is it; join the two", avoid.Tag)
	case m.within != domain.WithinMatch || c.reference.within != domain.WithinMatch:
		t.note("%s is stricter: every player's list holds for the whole match", c.subject)
	}
	avoid.Tag = m.attribute.Name
	for _, step := range stepsOf(*c.maxCount) {
		if step.Value >= float64(min(t.queue.MatchSeats(), domain.MaxTagValues)) && step.At > 0 && avoid.Until == 0 {
			avoid.Until = step.At
		} else if step.Value >= 1 && avoid.Until == 0 {
			t.note("%s is stricter: a match has nobody from a list, though maxCount allows some", c.subject)
		}
	}
	return nil
}

// playerByPlayer is for the rules in which one value for a whole party has no clear meaning.
func (t *translation) playerByPlayer(c clause) {
	if t.queue.MaxParty > 1 && c.measured.attribute.Type != typeString {
		t.note("%s counts each player of a party by their own value; to count as partyAggregation does, give the party one value in the ticket's tags", c.subject)
	}
}

// add gives a constraint its rule's name and scope, and adds it to the queue.
func (t *translation) add(c clause, constraint domain.Constraint) error {
	if c.measured.attribute.Name == t.mmr {
		return invalid("it needs %q as a tag, so --mmr cannot name that", t.mmr)
	}
	constraint.Name = c.Name
	for n := 2; slices.ContainsFunc(t.queue.Constraints, func(other domain.Constraint) bool { return domain.Fold(other.Name) == domain.Fold(constraint.Name) }); n++ {
		constraint.Name = fmt.Sprint(c.Name, " ", n)
	}
	if constraint.Level == "" && c.measured.within != domain.WithinMatch {
		constraint.Within = c.measured.within
	}
	t.queue.Constraints = append(t.queue.Constraints, constraint)
	return nil
}
