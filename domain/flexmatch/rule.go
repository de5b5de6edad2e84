package flexmatch

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// A demand is a formula that every match must keep, and the rule that it comes from.
type demand struct {
	*formula
	name string
}

// rules translates each rule, or names all that it cannot.
func (t *translation) rules() error {
	demands, refusals := t.demands()
	// Rules on sizes go first, since they decide how far apart the teams' means may be.
	slices.SortStableFunc(demands, func(a, b demand) int { return cmp.Compare(a.turn(), b.turn()) })
	for _, d := range demands {
		before := *t.queue
		if err := cmp.Or(t.bind(d), t.check()); err != nil {
			*t.queue = before
			refusals = append(refusals, refusal(d.name, err))
		}
	}
	if len(refusals) > 0 {
		return invalid("%s", strings.Join(refusals, "\n"))
	}
	return nil
}

func refusal(name string, err error) string {
	return fmt.Sprintf("rule %.64q cannot be imported: %v", name, err)
}

func (d demand) turn() int {
	if d.clause != nil && d.clause.measured.ofTeams("count") {
		return 0
	}
	return 1
}

// demands reads the rules. Every compound rule binds, and so does each other rule that none of them names.
func (t *translation) demands() (demands []demand, refusals []string) {
	rules := slices.Clone(t.source.Rules)
	isCompound := func(r rule) bool { return r.Type == "compound" }
	simple := slices.DeleteFunc(slices.Clone(rules), isCompound)
	compounds := slices.DeleteFunc(rules, func(r rule) bool { return !isCompound(r) })

	formulas := map[string]*formula{}
	inCompound := map[string]bool{}
	named := func(name string) (*formula, error) {
		f := formulas[name]
		if f == nil {
			return nil, invalid("it names %.64q, which is not an earlier rule that a match can keep", name)
		}
		inCompound[name] = true
		return f, nil
	}
	var read []rule
	for i, r := range slices.Concat(simple, compounds) {
		r.Name = cmp.Or(r.Name, fmt.Sprint("unnamed ", i+1))
		if r.isSort() {
			t.note("%s is left out as a preference: it only orders candidates", r.subject())
			continue
		}
		f, err := t.formulaOf(r, named)
		if formulas[r.Name] != nil {
			err = invalid("another rule has that name")
		}
		if err != nil {
			refusals = append(refusals, refusal(r.Name, err))
			continue
		}
		formulas[r.Name] = f
		read = append(read, r)
	}
	for _, r := range read {
		if isCompound(r) || !inCompound[r.Name] {
			demands = appendParts(demands, demand{formulas[r.Name], r.Name})
		}
	}
	return demands, refusals
}

func (t *translation) formulaOf(r rule, named func(string) (*formula, error)) (*formula, error) {
	if r.Type == "compound" {
		return parseStatement(r.Statement, named)
	}
	clauses, err := t.clauses(r)
	if err != nil {
		return nil, err
	}
	var parts []*formula
	for _, c := range clauses {
		parts = append(parts, &formula{clause: c, terms: 1})
	}
	return operation("and", parts...), nil
}

// appendParts adds each part of a conjunction by itself, and once, so that it may become a built-in constraint.
func appendParts(demands []demand, d demand) []demand {
	if d.operator == "and" {
		for _, part := range d.operands {
			demands = appendParts(demands, demand{part, d.name})
		}
		return demands
	}
	if slices.ContainsFunc(demands, func(other demand) bool { return other.formula == d.formula }) {
		return demands
	}
	if d.clause != nil {
		d.name = d.clause.Name
	}
	return append(demands, d)
}

// bind makes the queue keep a demand.
func (t *translation) bind(d demand) error {
	var limits []*limit
	d.walk(sense{holds: true}, func(c *clause, s sense) {
		t.noteReadings(c, s)
		limits = append(limits, c.limits()...)
		if c.Type == "latency" {
			t.useSites()
		}
	})
	c := d.clause
	if c != nil && t.builtIn(c) {
		return nil
	}
	return t.addStages(d.name, waitsOf(limits...), func(wait time.Duration) domain.Constraint {
		w := wording{translation: t, wait: wait}
		if c != nil {
			return w.constraint(c)
		}
		return domain.Constraint{Check: w.formula(d.formula).text}
	})
}

// builtIn adds the built-in constraints that follow from a clause, and reports whether they say all of it.
func (t *translation) builtIn(c *clause) (whole bool) {
	switch {
	case slices.ContainsFunc(c.properties(), property.mayLackValue):
		return false
	case c.Type == "latency":
		return t.latency(c)
	case c.Type == "batchDistance" && c.isRange():
		return t.near(c, c.Name, c.measured, c.maxDistance.schedule())
	case c.Type == "batchDistance":
		return t.same(c)
	case c.Type == "distance":
		return c.maxDistance != nil && t.distance(c, c.maxDistance.schedule())
	case c.Type == "comparison":
		return t.comparison(c)
	}
	return t.collection(c)
}

// isRange reports whether a batchDistance rule bounds a number. Any other wants one value of everyone.
func (c *clause) isRange() bool { return c.maxDistance != nil && c.measured.isOf(typeNumber) }

// maxWaits bounds the waits at which one expression may change.
const maxWaits = 64

// addStages adds the expression that holds from each of some waits, until the next at which it is another.
// None has a start, so the later ones hold from the first moment too. One without any text is left out.
func (t *translation) addStages(name string, waits []time.Duration, from func(time.Duration) domain.Constraint) error {
	if len(waits) > maxWaits {
		return invalid("it changes at more than %d waits", maxWaits)
	}
	stages := make([]domain.Constraint, len(waits))
	for i, wait := range waits {
		stages[i] = from(wait)
	}
	for i, stage := range stages {
		last := i == len(stages)-1
		switch {
		case stage.Each+stage.Check == "":
		case last:
			t.add(name, stage)
		case stage.Each != stages[i+1].Each || stage.Check != stages[i+1].Check:
			stage.Until = waits[i+1]
			t.add(fmt.Sprint(name, " until ", stage.Until), stage)
		}
	}
	return nil
}
