package flexmatch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// A wording puts formulas into Muster's expressions, with the limits of one moment.
//
// AWS's guide leaves some rules open to two readings. As a rule the wording is true only if both hold. Under a not
// it is lenient, and true if either may, so that the whole is never looser than any reading.
type wording struct {
	*translation
	wait    time.Duration
	lenient bool
	// sample takes stddev as a sample's, and not a population's.
	sample bool
}

func (w wording) opposite() wording {
	w.lenient = !w.lenient
	return w
}

// constraint words a clause that binds by itself. One that asks the same of each player becomes an each.
func (w wording) constraint(c *clause) domain.Constraint {
	fixed := c.ReferenceValue != nil && c.reference == nil && (c.Type == "comparison" || c.Type == "distance")
	if fixed && c.measured.isPlain() && !w.needsParty(c.measured, c.party) {
		if within, ok := c.measured.scopeOfEach(); ok {
			value := "player" + w.field(c.measured, c.party)
			return domain.Constraint{Each: w.test(c, value, w.fixed(c)).text, Within: within}
		}
	}
	return domain.Constraint{Check: w.clause(c).text}
}

func (w wording) formula(f *formula) phrase {
	switch f.operator {
	case "":
		return w.clause(f.clause)
	case "not":
		return w.opposite().formula(f.operands[0]).not()
	case "xor":
		return w.either(f.operands[0], f.operands[1])
	}
	parts := make([]phrase, len(f.operands))
	for i, operand := range f.operands {
		parts[i] = w.formula(operand)
	}
	if f.operator == "or" {
		return anyOf(parts...)
	}
	return allOf(parts...)
}

// either says that just one of two formulas holds.
func (w wording) either(first, second *formula) phrase {
	a, b := w.formula(first), w.formula(second)
	otherA, otherB := w.opposite().formula(first), w.opposite().formula(second)
	if a == otherA && b == otherB {
		return say("(%s) != (%s)", a, b)
	}
	return anyOf(allOf(a, otherB.not()), allOf(otherA.not(), b))
}

func (w wording) clause(c *clause) phrase {
	ofSample := w
	ofSample.sample = true
	readings := []phrase{w.reading(c), ofSample.reading(c)}
	var present, absent []phrase
	for _, p := range c.properties() {
		if p.mayLackValue() {
			present = append(present, say("any(teams, %s)", p.namesTeam()))
			absent = append(absent, say("none(teams, %s)", p.namesTeam()))
		}
	}
	if w.lenient {
		return anyOf(slices.Concat(absent, readings)...)
	}
	return allOf(slices.Concat(present, readings)...)
}

func (w wording) reading(c *clause) phrase {
	switch {
	case c.Type == "latency":
		return w.pings(c)
	case c.Type == "collection":
		return w.counts(c)
	case c.Type == "batchDistance" && c.isRange():
		values := w.values(c, c.measured).list()
		return w.between(fmt.Sprintf("max(%s) - min(%[1]s)", values), nil, c.maxDistance)
	case c.Type == "batchDistance" || c.ReferenceValue == nil:
		return w.acrossPlayers(c)
	}
	return w.againstReference(c)
}

// needsParty reports whether an expression has to work a party's value out for itself. Only tags have party_tags.
func (w wording) needsParty(p property, asked domain.Aggregation) bool {
	return p.attribute != nil && p.attribute.isMMR && p.feels(w.aggregationOf(p, asked))
}

// field reads a player's value of a property, in a loop over players.
func (w wording) field(p property, asked domain.Aggregation) string {
	switch {
	case p.ids:
		return ".id"
	case p.attribute == nil:
		return itself
	case w.needsParty(p, asked):
		return ofParty(asked, ".mmr")
	case p.attribute.isMMR:
		return ".mmr"
	}
	return tagField(w.tagOf(p, asked))
}

// ofParty aggregates a field over a player's party.
func ofParty(by domain.Aggregation, field string) string {
	return fmt.Sprintf("(let party = .ticket; %s(map(filter(players, .ticket == party), %s)))", by, field)
}

// values returns one of a clause's properties, whose functions were checked when it was read.
func (w wording) values(c *clause, p property) series {
	s, _ := p.series(w.field(p, c.party), w.sample)
	return s
}

// fixed is a reference that is one number or one string.
func (w wording) fixed(c *clause) string {
	if c.number != nil {
		return numeral(c.number.at(w.wait))
	}
	return strconv.Quote(c.texts[0])
}

// between bounds a figure that is never below 0. Either limit may be nil.
func (w wording) between(figure string, least, most *limit) phrase {
	var bounds []phrase
	if least != nil && least.at(w.wait) > 0 {
		bounds = append(bounds, say("%s >= %s", figure, numeral(least.at(w.wait))))
	}
	if most != nil && most.at(w.wait) != noLimit {
		bounds = append(bounds, say("%s <= %s", figure, numeral(most.at(w.wait))))
	}
	return allOf(bounds...)
}

// test holds one value of a comparison or a distance rule to one of its reference.
func (w wording) test(c *clause, value, reference string) phrase {
	switch {
	case c.Type == "distance":
		return w.between(fmt.Sprintf("abs(%s - %s)", value, reference), c.minDistance, c.maxDistance)
	case c.Operation == "=":
		return say("%s == %s", value, reference)
	}
	return say("%s %s %s", value, c.Operation, reference)
}

// againstReference holds every measured value to every value of the reference.
func (w wording) againstReference(c *clause) phrase {
	measured := w.values(c, c.measured)
	against := func(reference string) phrase {
		return measured.every(func(value string) phrase { return w.test(c, value, reference) })
	}
	if c.reference == nil {
		return against(w.fixed(c))
	}
	reference := w.values(c, *c.reference)
	if len(reference.loops) == 0 && !c.measured.isPlain() {
		return against(reference.item)
	}
	// A variable spares each player from working the reference out again.
	return reference.every(func(value string) phrase { return against("reference").where("reference", value) })
}

// acrossPlayers says that the measured values are all the same, or all different.
func (w wording) acrossPlayers(c *clause) phrase {
	test := func(list string) phrase {
		if c.Operation == "!=" && c.Type == "comparison" {
			return say("len(uniq(%s)) == len(%[1]s)", list)
		}
		return say("len(uniq(%s)) <= 1", list)
	}
	var lists []string
	var apart []phrase
	for _, p := range c.properties() {
		s := w.values(c, p)
		if len(s.loops) > 0 {
			apart = append(apart, s.reduced(s.innermost()).every(test))
		}
		if p.isPlain() {
			s = w.values(c, p.asPooled())
		}
		lists = append(lists, s.list())
	}
	switch {
	case w.lenient && len(apart) == len(lists):
		return allOf(apart...)
	case len(lists) == 1:
		return test(lists[0])
	}
	return test("concat(" + strings.Join(lists, ", ") + ")")
}

// counts words a collection rule.
func (w wording) counts(c *clause) phrase {
	leastPooled, mostPooled := c.pooling()
	if w.lenient && leastPooled != mostPooled {
		leastPooled, mostPooled = mostPooled, leastPooled
	}
	least := w.count(c, leastPooled).every(func(n string) phrase { return w.between(n, c.minCount, nil) })
	most := w.count(c, mostPooled).every(func(n string) phrase { return w.between(n, nil, c.maxCount) })
	if c.reference == nil {
		return allOf(least, most)
	}
	return allOf(least, most).where("reference", w.values(c, *c.reference).list())
}

// count returns what a collection rule counts, with its collections pooled or apart.
func (w wording) count(c *clause, pooled bool) series {
	p := c.measured
	if pooled && c.Operation != referenceIntersection && p.isPlain() {
		p = p.asPooled()
	}
	s := w.values(c, p)
	single := p.isPlain() && !p.isOf(typeList) // each player has one value, and not a list
	switch {
	case single && c.Operation == "contains":
		return s.countedIf(s.item + " == " + w.fixed(c))
	case single && (c.Operation == "intersection" || !pooled):
		s.loops = append(s.loops, "["+s.item+"]")
		s.item = itself
	case len(s.loops) == 1 && c.Operation != referenceIntersection:
		s = series{loops: []string{"[" + s.innermost() + "]", itself}, item: itself}
	}
	switch {
	case c.Operation == "intersection":
		return s.intersected().counted()
	case c.Operation == "contains":
		lists := s.reduced(s.innermost())
		return lists.countedIf(w.fixed(c) + " in " + lists.item)
	case c.reference != nil:
		return s.countedIf(s.item + " in reference")
	case c.number != nil:
		return s.countedIf(s.item + " == " + w.fixed(c))
	}
	return s.countedIf(s.item + " in " + quotedList(c.texts))
}
