package flexmatch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
)

// A clause is a rule with its properties read, and its limits joined to their expansions.
type clause struct {
	rule
	// measured is the zero property in a latency rule.
	measured property
	// others are further measurements, in a rule that compares all of them with each other.
	others []property
	// A rule's referenceValue is at most one of these three.
	reference *property
	number    *limit
	texts     []string

	minDistance, maxDistance, minCount, maxCount, maxLatency *limit

	party domain.Aggregation
}

func (r rule) subject() string { return fmt.Sprintf("rule %q", r.Name) }

func (r rule) isSort() bool { return r.Type == "distanceSort" || r.Type == "absoluteSort" }

// limits leaves out those that the rule lacks.
func (c *clause) limits() []*limit {
	all := []*limit{c.minDistance, c.maxDistance, c.minCount, c.maxCount, c.maxLatency, c.number}
	return slices.DeleteFunc(all, func(l *limit) bool { return l == nil })
}

func (c *clause) properties() []property {
	if c.Type == "latency" {
		return nil
	}
	all := append([]property{c.measured}, c.others...)
	if c.reference != nil {
		all = append(all, *c.reference)
	}
	return all
}

// clauses reads a rule. Where each of its measurements stands alone, each has a clause.
func (t *translation) clauses(r rule) (clauses []*clause, err error) {
	if _, known := expandable[r.Type]; !known {
		return nil, invalid("%.64q is not a type of rule", r.Type)
	}
	c := clause{rule: r}
	if err := t.readLimits(&c); err != nil {
		return nil, err
	}
	c.party, err = r.aggregation()
	if err != nil {
		return nil, err
	}
	if r.Type == "latency" {
		return []*clause{&c}, c.checkLatency()
	}
	measured, err := t.measurements(r)
	if err != nil {
		return nil, err
	}
	for i, p := range measured {
		one := c
		one.measured = p
		if r.Type == "comparison" && r.ReferenceValue == nil {
			one.others = measured[i+1:]
		}
		if err := t.complete(&one); err != nil {
			return nil, err
		}
		clauses = append(clauses, &one)
		if len(one.others) > 0 {
			break
		}
	}
	return clauses, nil
}

func (t *translation) readLimits(c *clause) (err error) {
	read := func(name string, first *number, b bound) *limit {
		if slices.Contains(expandable[c.Type], name) {
			return t.limitOf(target{"rules", c.Name, name}, first, b)
		}
		if first != nil {
			err = invalid("%s is not a limit of a %s rule", name, c.Type)
		}
		return nil
	}
	c.minDistance = read("minDistance", c.MinDistance, atLeast)
	c.maxDistance = read("maxDistance", c.MaxDistance, atMost)
	c.minCount = read("minCount", c.MinCount, atLeast)
	c.maxCount = read("maxCount", c.MaxCount, atMost)
	c.maxLatency = read("maxLatency", c.MaxLatency, atMost)
	return err
}

func (r rule) aggregation() (domain.Aggregation, error) {
	given := strings.ToLower(r.PartyAggregation)
	if r.Type == "collection" {
		by := domain.Aggregation(cmp.Or(given, "union"))
		if by != domain.ByUnion && by != domain.ByIntersection {
			return "", invalid("partyAggregation: %.64q is not union or intersection", r.PartyAggregation)
		}
		return by, nil
	}
	switch given {
	case "", "avg":
		return domain.ByMean, nil
	case "min", "max":
		return domain.Aggregation(given), nil
	}
	return "", invalid("partyAggregation: %.64q is not avg, min or max", r.PartyAggregation)
}

func (t *translation) measurements(r rule) (measured []property, err error) {
	texts := r.Measurements
	if r.Type == "batchDistance" {
		texts = []string{"flatten(teams[*].players.attributes[" + r.BatchAttribute + "])"}
	}
	if len(texts) == 0 || len(texts) > domain.MaxConstraints {
		return nil, invalid("it has %d measurements, and needs from 1 to %d", len(texts), domain.MaxConstraints)
	}
	for _, text := range texts {
		p, err := t.property(text)
		if err != nil {
			return nil, err
		}
		measured = append(measured, p)
	}
	if r.Type == "collection" && r.Operation != referenceIntersection {
		return t.together(measured)
	}
	return measured, nil
}

// together joins the measurements of one attribute in several teams into one.
func (t *translation) together(measured []property) ([]property, error) {
	if len(measured) == 1 {
		return measured, nil
	}
	p := property{attribute: measured[0].attribute}
	for _, one := range measured {
		if !one.isPlain() || one.attribute == nil || one.attribute != p.attribute {
			return nil, invalid("its measurements need to be one attribute, with no function but flatten")
		}
	}
	for _, s := range t.sides {
		if slices.ContainsFunc(measured, func(one property) bool { return slices.Contains(one.sides, s) }) {
			p.sides = append(p.sides, s)
		}
	}
	p.everyone = len(p.sides) == len(t.sides)
	p.pooled = p.sides.teams() == 1
	return []property{p}, nil
}

// complete reads a clause's reference, and checks that its parts suit each other.
func (t *translation) complete(c *clause) error {
	if err := t.readReference(c); err != nil {
		return err
	}
	for _, p := range c.properties() {
		if p.gives() == "" {
			return invalid("it measures players, and needs their count, their ids or an attribute")
		}
		if p.gives() != c.measured.gives() {
			return invalid("it compares numbers with strings")
		}
		// A collection of numbers has each player's own, so no other rule may aggregate that tag in place.
		if c.Type == "collection" && p.isOf(typeNumber) {
			p.attribute.tags[ownValue] = p.attribute.Name
		}
	}
	switch c.Type {
	case "batchDistance":
		return c.checkBatch()
	case "distance":
		return c.checkDistance()
	case "comparison":
		return c.checkComparison()
	}
	return c.checkCollection()
}

// comparisonBounds has the way in which each operation's reference binds.
var comparisonBounds = map[string]bound{
	"<": atMost, "<=": atMost, ">": atLeast, ">=": atLeast, "=": exactly, "!=": exactly,
}

func (t *translation) readReference(c *clause) error {
	key := target{"rules", c.Name, "referenceValue"}
	given := c.ReferenceValue
	switch {
	case given == nil || c.Type == "batchDistance":
	case given.isProperty():
		p, err := t.property(string(*given))
		if err != nil {
			return err
		}
		c.reference = &p
	case c.measured.gives() == typeNumber:
		first, err := given.number()
		if err != nil {
			return invalid("referenceValue: %v", err)
		}
		b := exactly
		if c.Type == "comparison" {
			b = comparisonBounds[c.Operation]
		}
		c.number = t.limitOf(key, first, b)
	default:
		for _, text := range given.strings() {
			c.texts = append(c.texts, strings.TrimSpace(text))
		}
	}
	if len(t.steps[key]) > 0 && c.number == nil {
		return invalid("an expansion changes its referenceValue, which is not a number")
	}
	return nil
}
