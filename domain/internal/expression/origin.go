package expression

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// An origin is all that a value may have come from.
type origin struct {
	tags   uint64 // by their places in Reads.Tags
	fields Fields
	texts  []*ast.StringNode
	// numbers are literals too.
	numbers  []float64
	isTag    bool // it is a tag itself
	people   bool // it may hold players or teams
	keyed    bool // it may hold a map
	computed bool // it may hold any string
}

const (
	// mostTags is how many an origin can tell apart, and more than a player may have.
	mostTags = 64
	// mostLiterals keeps the origins of variables that are made of each other from doubling.
	mostLiterals = 256
)

// with returns the origin of a value that may come from either, and so is no tag itself.
func (o origin) with(other origin) origin {
	return origin{
		tags:     o.tags | other.tags,
		fields:   o.fields | other.fields,
		texts:    joined(o.texts, other.texts),
		numbers:  joined(o.numbers, other.numbers),
		people:   o.people || other.people,
		keyed:    o.keyed || other.keyed,
		computed: o.computed || other.computed,
	}
}

// part returns the origin of one of a value's items.
func (o origin) part() origin { return o.with(origin{}) }

func joined[T any](a, b []T) []T {
	both := slices.Concat(a, b)
	return both[:min(len(both), mostLiterals)]
}
