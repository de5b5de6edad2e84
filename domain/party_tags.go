package domain

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// A PartyTag has the rules see one value of a tag for all the players of a ticket.
type PartyTag struct {
	Tag string      `yaml:"tag"`
	By  Aggregation `yaml:"by" oneof:"mean,min,max,union,intersection"`
	// As, if it is set, names a new tag for the party's value, and Tag stays each player's own.
	As string `yaml:"as,omitempty"`
}

// An Aggregation is a way to make one value of a party's.
type Aggregation string

// The first three are for numbers, and the others for strings and lists.
const (
	ByMean         Aggregation = "mean"
	ByMin          Aggregation = "min"
	ByMax          Aggregation = "max"
	ByUnion        Aggregation = "union"
	ByIntersection Aggregation = "intersection"
)

// name is that of the tag which holds the party's value, folded.
func (p PartyTag) name() string { return Fold(cmp.Or(p.As, p.Tag)) }

// withPartyTags returns a player's own tags with their party's values put in. Where some
// player of the ticket lacks a tag or has another type, each keeps their own, for admission to judge.
func (q *Queue) withPartyTags(own map[string]Tag, t *TicketRequest) map[string]Tag {
	if len(q.PartyTags) == 0 || len(own) == 0 {
		return own
	}
	party := make([]map[string]Tag, len(t.Players))
	for i := range party {
		party[i] = q.givenTags(t, i)
	}
	tags := maps.Clone(own)
	for _, p := range q.PartyTags {
		source := Fold(p.Tag)
		value, ok := p.By.of(party, source)
		if !ok {
			value, ok = own[source]
		}
		if ok {
			tags[p.name()] = value
		} else {
			delete(tags, p.name())
		}
	}
	return tags
}

// of aggregates one tag of a party's players, if all have it and it is of the right type.
func (by Aggregation) of(party []map[string]Tag, name string) (Tag, bool) {
	ofStrings := by == ByUnion || by == ByIntersection
	members := make([]Tag, len(party))
	for i, tags := range party {
		tag, ok := tags[name]
		if !ok || ofStrings != (tag.Number == nil) {
			return Tag{}, false
		}
		members[i] = tag
	}
	if ofStrings {
		return by.ofStrings(members), true
	}
	return Tag{Number: new(by.ofNumbers(members))}, true
}

func (by Aggregation) ofNumbers(members []Tag) float64 {
	low, high := *members[0].Number, *members[0].Number
	var sum float64
	for _, tag := range members {
		low = min(low, *tag.Number)
		high = max(high, *tag.Number)
		sum += *tag.Number
	}
	switch {
	case by == ByMin || low == high: // the mean of equals is not to be rounded
		return low
	case by == ByMax:
		return high
	}
	return sum / float64(len(members))
}

// ofStrings keeps the values in the order in which they first come.
func (by Aggregation) ofStrings(members []Tag) Tag {
	type holders struct{ count, last int }
	held := map[string]holders{}
	var values []string
	for i, tag := range members {
		for _, value := range tag.Values {
			key := tagKey(value, tag.Exact)
			before, seen := held[key]
			if !seen {
				values = append(values, value)
			}
			if !seen || before.last != i {
				held[key] = holders{before.count + 1, i}
			}
		}
	}
	exact := members[0].Exact
	if by == ByIntersection {
		values = slices.DeleteFunc(values, func(value string) bool {
			return held[tagKey(value, exact)].count < len(members)
		})
	}
	return Tag{Values: values, List: true, Exact: exact}
}

func (q *Queue) checkPartyTags() *Error {
	if len(q.PartyTags) > MaxConstraints {
		return tooMany(len(q.PartyTags), MaxConstraints).In("party_tags")
	}
	for i, p := range q.PartyTags {
		if err := q.checkPartyTag(p, q.PartyTags[:i]); err != nil {
			return err.In(fmt.Sprintf("party_tags[%d]", i))
		}
	}
	return nil
}

func (q *Queue) checkPartyTag(p PartyTag, earlier []PartyTag) *Error {
	err := cmp.Or(checkTagName(p.Tag).in("tag"), checkTagName(p.name()).in("as"), checkBounds(reflect.ValueOf(p)))
	avoided := Fold(q.Avoid.Tag)
	switch {
	case err != nil:
		return err
	case Fold(p.Tag) == avoided || p.name() == avoided:
		return errReadsAvoids(avoided)
	case slices.ContainsFunc(earlier, func(other PartyTag) bool { return other.name() == p.name() }):
		return ErrInvalid.Errorf("%q has a party's value already; give this one another name with as", p.name())
	case q.IsExact(p.Tag) != q.IsExact(p.name()):
		return ErrInvalid.Errorf("exact_tags needs both of %q and %q, or neither", p.Tag, p.As).In("as")
	}
	return nil
}
