package population

import (
	"math"
	"slices"
	"strconv"

	"github.com/muster/muster/domain"
)

// usesOf joins, by tag, what a queue's expressions take each for.
func usesOf(q *domain.Queue) map[string]domain.TagUse {
	uses := map[string]domain.TagUse{}
	for _, c := range q.Constraints {
		for _, use := range c.TagUses() {
			earlier := uses[use.Name]
			use.List = use.List || earlier.List
			use.Number = use.Number || earlier.Number
			use.Strings = append(use.Strings, earlier.Strings...)
			use.Numbers = append(use.Numbers, earlier.Numbers...)
			uses[use.Name] = use
		}
	}
	return uses
}

// tagForUse makes up a tag that only expressions read.
func tagForUse(use domain.TagUse, q *domain.Queue) Tag {
	if use.Number && !use.List {
		return numberAround(use.Numbers)
	}
	tag, others := Tag{Values: map[string]float64{}}, 2
	switch {
	case use.List:
		tag.Lengths = []float64{3, 2, 1}
		tag.Shared = true
		others = 4
	case len(use.Strings) == 0:
		// Players are compared with each other. A few common values and many rare ones let them agree or differ.
		others = 4 * q.MatchSeats()
	}
	for i := range others {
		tag.Values[use.Name+strconv.Itoa(i+1)] = 2 / float64(i+2)
	}
	return withStrings(tag, use)
}

// numberAround draws numbers on both sides of those that an expression compares with.
func numberAround(literals []float64) Tag {
	if len(literals) == 0 {
		return Tag{Mean: 50, Deviation: 15}
	}
	low, high := slices.Min(literals), slices.Max(literals)
	mean := (low + high) / 2
	return Tag{Mean: mean, Deviation: max((high-low)/2, math.Abs(mean)/3, 1)}
}

// withStrings adds to a tag that is no number the values which expressions look for.
func withStrings(tag Tag, use domain.TagUse) Tag {
	for _, value := range use.Strings {
		if len(tag.Values) > 0 && domain.CheckID("", value) == nil {
			tag.Values[value] = 1
		}
	}
	return tag
}
