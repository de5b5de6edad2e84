package flexmatch_test

import (
	"math"
	"slices"
)

// A value is a number, a string or a list of values.
type value struct {
	number float64
	text   string
	items  []value
}

func listOf[T any](all []T, f func(T) value) value {
	v := value{items: []value{}}
	for _, one := range all {
		v.items = append(v.items, f(one))
	}
	return v
}

func textsOf(texts []string) value {
	return listOf(texts, func(text string) value { return value{text: text} })
}

func (v value) leaves() (all []value) {
	if v.items == nil {
		return []value{v}
	}
	for _, item := range v.items {
		all = append(all, item.leaves()...)
	}
	return all
}

func (v value) is(other value) bool {
	return v.text == other.text && math.Abs(v.number-other.number) < slack
}

func (v value) has(item value) bool { return slices.ContainsFunc(v.leaves(), item.is) }

func union(lists []value) value {
	all := textsOf(nil)
	for _, list := range lists {
		all.items = append(all.items, kept(list.leaves(), func(item value) bool { return !all.has(item) })...)
	}
	return all
}

func shared(lists []value) value {
	all := union(lists)
	all.items = kept(all.items, func(item value) bool {
		return every(lists, func(list value) bool { return list.has(item) })
	})
	return all
}

func kept[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(one T) bool { return !keep(one) })
}

func every[T any](all []T, holds func(T) bool) bool { return len(kept(all, holds)) == len(all) }

// everyPair is false where either has no value, such as the mean of an empty team.
func everyPair(a, b value, holds func(a, b value) bool) bool {
	return every(a.leaves(), func(a value) bool {
		return every(b.leaves(), func(b value) bool { return !math.IsNaN(a.number+b.number) && holds(a, b) })
	})
}
