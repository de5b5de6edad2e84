package domain

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"
)

// A Tag is a string, a list of strings or a number, and is written as one in JSON and YAML.
type Tag struct {
	Values []string // one, unless it is a list or a number
	Number *float64
	List   bool
	// Exact keeps the letter case of its keys. It follows from the rules: see [Queue.ResolvedPlayer].
	Exact bool
}

// Keys returns what a tag is compared by: its strings in their order, folded unless it is exact, or its number as text.
func (t Tag) Keys() []string {
	if t.Number != nil {
		return []string{formatNumber(*t.Number)}
	}
	keys := make([]string, len(t.Values))
	for i, value := range t.Values {
		keys[i] = tagKey(value, t.Exact)
	}
	return keys
}

func (t Tag) isList() bool { return t.Number == nil && (t.List || len(t.Values) != 1) }

func (t Tag) bare() any {
	switch {
	case t.Number != nil:
		return *t.Number
	case t.isList():
		return append([]string{}, t.Values...)
	}
	return t.Values[0]
}

// MarshalJSON writes a string, a list of strings or a number.
func (t Tag) MarshalJSON() ([]byte, error) { return json.Marshal(t.bare()) }

// UnmarshalJSON reads a string, a list of strings or a number.
func (t *Tag) UnmarshalJSON(text []byte) error {
	*t = Tag{}
	switch {
	case len(text) > 0 && text[0] == '"':
		t.Values = make([]string, 1)
		return json.Unmarshal(text, &t.Values[0])
	case len(text) > 0 && text[0] == '[':
		t.List = true
		return json.Unmarshal(text, &t.Values)
	}
	return json.Unmarshal(text, &t.Number)
}

// ResolvedPlayer returns player i of a normalised ticket as the search is to see them:
// with each tag and requirement that they lack taken from the ticket or else the
// queue, and with the lists that avoid.tag and AvoidTags name moved from Tags into Avoid.
// The tags of exact_tags are marked as exact, and what they require is given as those tags' keys.
// Those of party_tags have the party's value.
func (q *Queue) ResolvedPlayer(t *TicketRequest, i int) Player {
	p := t.Players[i]
	p.Tags = q.withPartyTags(q.givenTags(t, i), t)
	p.Requires = q.requiredKeys(withDefaults(p.Requires, t.Requires))
	if len(p.Avoid) == 0 {
		p.Avoid = t.Avoid
	}
	for _, name := range q.avoidTags(t) {
		p.Avoid = slices.Concat(p.Avoid, p.Tags[name].Values)
		p.Tags = withoutTags(p.Tags, name)
	}
	return p
}

// SeatTags returns the tags that player i of a normalised ticket shows in a match:
// their own and their defaults, without the lists of ids to avoid.
func (q *Queue) SeatTags(t *TicketRequest, i int) map[string]Tag {
	tags := q.givenTags(t, i)
	for _, name := range q.avoidTags(t) {
		tags = withoutTags(tags, name)
	}
	return tags
}

// givenTags returns a player's tags, with those that they lack taken from the ticket or else the queue.
func (q *Queue) givenTags(t *TicketRequest, i int) map[string]Tag {
	return q.markExact(withDefaults(withDefaults(t.Players[i].Tags, t.Tags), q.Tags))
}

// withDefaults returns own itself if there is nothing to add to it.
func withDefaults[V any](own, defaults map[string]V) map[string]V {
	if len(defaults) == 0 {
		return own
	}
	all := make(map[string]V, len(own)+len(defaults))
	for name, value := range defaults {
		all[Fold(name)] = value
	}
	maps.Copy(all, own)
	return all
}

// normaliseCriteria normalises the three fields that a player and a ticket both have, and counts their bytes.
func (q *Queue) normaliseCriteria(
	tags *map[string]Tag, requires *map[string][]string, avoid *[]string,
) (size int, err *Error) {
	switch {
	case q.Search != SearchCredit && len(*requires) > 0:
		return 0, q.errBaseline().In("requires")
	case q.Search != SearchCredit && len(*avoid) > 0:
		return 0, q.errBaseline().In("avoid")
	case len(*avoid) == 0:
		*avoid = nil
	}
	if err := checkValues(*avoid); err != nil {
		return 0, err.In("avoid")
	}
	*tags, err = normaliseNamed(*tags, normaliseTag)
	if err != nil {
		return 0, err.In("tags")
	}
	*requires, err = normaliseNamed(*requires, normaliseRequirement)
	if err != nil {
		return 0, err.In("requires")
	}
	size = bytesOf(*avoid)
	for _, tag := range *tags {
		size += bytesOf(tag.Values)
	}
	for _, values := range *requires {
		size += bytesOf(values)
	}
	return size, nil
}

// normaliseNamed returns a new map with its names folded and its values normalised, or nil for an empty one.
func normaliseNamed[V any](given map[string]V, normalise func(V) (V, *Error)) (map[string]V, *Error) {
	if len(given) == 0 {
		return nil, nil
	}
	if len(given) > MaxTags {
		return nil, tooMany(len(given), MaxTags)
	}
	names := slices.AppendSeq(make([]string, 0, MaxTags), maps.Keys(given))
	slices.Sort(names)
	normal := make(map[string]V, len(given))
	for _, name := range names {
		if err := checkTagName(name); err != nil {
			return nil, err
		}
		value, err := normalise(given[name])
		if _, twice := normal[Fold(name)]; twice {
			err = ErrInvalid.Errorf("is given twice")
		}
		if err != nil {
			return nil, err.In(name)
		}
		normal[Fold(name)] = value
	}
	return normal, nil
}

func checkTagName(name string) *Error {
	if err := cmp.Or(checkName(name), checkName(Fold(name))); err != nil {
		return ErrInvalid.Errorf("a tag's name %s", err.Message)
	}
	return nil
}

func normaliseTag(t Tag) (Tag, *Error) {
	switch {
	case t.Number == nil:
		return Tag{Values: trimmed(t.Values), List: t.isList()}, checkValues(t.Values)
	case len(t.Values) > 0 || t.List:
		return t, ErrInvalid.Errorf("is a number and has strings too")
	case !(math.Abs(*t.Number) <= maxTagNumber):
		return t, ErrInvalid.Errorf("%v is not from -1e15 to 1e15; give it as a string", *t.Number)
	}
	return Tag{Number: t.Number}, nil
}

// maxTagNumber keeps whole numbers exact, so that two ids never count as one, and sums finite.
const maxTagNumber = 1e15

func normaliseRequirement(values []string) ([]string, *Error) {
	if len(values) == 0 {
		return nil, ErrInvalid.Errorf("lists no value, so nobody could meet it")
	}
	return trimmed(values), checkValues(values)
}

func checkValues(values []string) *Error {
	if len(values) > MaxTagValues {
		return tooMany(len(values), MaxTagValues)
	}
	for _, value := range values {
		if err := checkName(value); err != nil {
			return ErrInvalid.Errorf("a value %s", err.Message)
		}
	}
	return nil
}

// trimmed copies values only if one has outer spaces.
func trimmed(values []string) []string {
	if len(values) == 0 {
		return nil
	}
	if slices.ContainsFunc(values, func(value string) bool { return value != strings.TrimSpace(value) }) {
		values = slices.Clone(values)
		trimAll(values)
	}
	return values
}

func bytesOf(values []string) (size int) {
	for _, value := range values {
		size += len(value)
	}
	return size
}
