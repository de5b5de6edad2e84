package domain

import (
	"maps"
	"slices"
)

// The ways in which an overlap chooses among the values that everyone shares.
const (
	ChooseFirst  = "first"
	ChooseRandom = "random"
)

const (
	maxWeights = 1000
	maxWeight  = 1e6
)

// ChoicesKept is how many of a player's last matches the queue's overlaps look back over.
func (q *Queue) ChoicesKept() (matches int) {
	for i := range q.Constraints {
		matches = max(matches, q.Constraints[i].AvoidLast)
	}
	return matches
}

// TagKey returns what a value of a tag is compared by.
func (q *Queue) TagKey(tag, value string) string { return tagKey(value, q.IsExact(tag)) }

func (c Constraint) choiceKey() string {
	switch {
	case c.Choose != "":
		return "choose"
	case len(c.Weights) > 0:
		return "weights"
	case c.AvoidLast != 0:
		return "avoid_last"
	}
	return ""
}

func (q *Queue) checkChoice(c Constraint, earlier []Constraint) *Error {
	choosesToo := func(other Constraint) bool { return Fold(other.Overlap) == Fold(c.Overlap) && other.choiceKey() != "" }
	switch key := c.choiceKey(); {
	case key == "":
		return nil
	case c.Overlap == "":
		return ErrInvalid.Errorf("belongs to overlap, not to %s", c.kind().name).In(key)
	case slices.ContainsFunc(earlier, choosesToo):
		return ErrInvalid.Errorf("another constraint says how to choose among %s already", c.Overlap).In(key)
	case len(c.Weights) > 0 && c.Choose != ChooseRandom:
		return ErrInvalid.Errorf("needs choose: random").In("weights")
	}
	return q.checkWeights(c).in("weights")
}

func (q *Queue) checkWeights(c Constraint) *Error {
	if len(c.Weights) > maxWeights {
		return tooMany(len(c.Weights), maxWeights)
	}
	spelled := map[string]string{}
	for _, value := range slices.Sorted(maps.Keys(c.Weights)) {
		key, weight := q.TagKey(c.Overlap, value), c.Weights[value]
		switch {
		case checkName(value) != nil:
			return ErrInvalid.Errorf("a value %s", checkName(value).Message)
		case spelled[key] != "":
			return ErrInvalid.Errorf("%q and %q are the same value", spelled[key], value)
		case !(weight >= 0 && weight <= maxWeight):
			return ErrInvalid.Errorf("%v is not from 0 to 1e6", weight).In(value)
		}
		spelled[key] = value
	}
	return nil
}

// Chooser returns the constraint whose keys say how a value of an overlap's tag is chosen.
func (q *Queue) Chooser(overlap Constraint) Constraint {
	at := slices.IndexFunc(q.Constraints, func(c Constraint) bool {
		return Fold(c.Overlap) == Fold(overlap.Overlap) && c.choiceKey() != ""
	})
	if at < 0 {
		return overlap
	}
	return q.Constraints[at]
}
