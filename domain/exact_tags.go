package domain

import (
	"maps"
	"slices"
	"strings"
)

// IsExact reports whether the values of a tag keep their letter case in this queue.
func (q *Queue) IsExact(tag string) bool {
	return slices.ContainsFunc(q.ExactTags, func(name string) bool { return Fold(name) == Fold(tag) })
}

// Counted returns the value that a count looks for, as [Tag.Keys] has it for a resolved player.
func (q *Queue) Counted(c Constraint) string { return tagKey(c.Is, q.IsExact(c.Count)) }

// tagKey returns what one of a tag's strings is compared by.
func tagKey(value string, exact bool) string {
	if exact {
		return strings.TrimSpace(value)
	}
	return Fold(value)
}

// markExact returns tags, whose names are folded, with Exact set on those that the queue lists.
func (q *Queue) markExact(tags map[string]Tag) map[string]Tag {
	if len(q.ExactTags) == 0 {
		return tags
	}
	marked := maps.Clone(tags)
	for _, name := range q.ExactTags {
		if tag, ok := marked[Fold(name)]; ok {
			tag.Exact = true
			marked[Fold(name)] = tag
		}
	}
	return marked
}

// requiredKeys returns requirements with each value as its tag's key.
func (q *Queue) requiredKeys(requires map[string][]string) map[string][]string {
	keys := maps.Clone(requires)
	for name, values := range requires {
		keys[name] = Tag{Values: values, Exact: q.IsExact(name)}.Keys()
	}
	return keys
}

func (q *Queue) checkExactTags() *Error {
	if len(q.ExactTags) > MaxTags {
		return tooMany(len(q.ExactTags), MaxTags).In("exact_tags")
	}
	return checkNames(q.ExactTags, false).in("exact_tags")
}
