// Package tagged is how a constraint sees players: each by one tag. It lets admission
// and the search ask the same question of a kind of constraint, without that becoming public.
package tagged

import (
	"slices"
	"strings"
)

// A Tag is one of a player's, as rules compare it.
type Tag struct {
	Given  []string // in the player's order and spelling
	Values []string // folded and sorted
	Key    string   // the same for equal tags
	Number float64
}

// NewTag takes a tag's strings as they were given and folded, or its number and that as text.
func NewTag(given, folded []string, number *float64) *Tag {
	t := &Tag{Given: given, Values: slices.Compact(slices.Sorted(slices.Values(folded)))}
	if t.Key = strings.Join(t.Values, "\x00"); number != nil {
		t.Number, t.Given = *number, folded
	}
	return t
}

// Has reports whether a folded value is among the tag's.
func (t *Tag) Has(value string) bool {
	_, found := slices.BinarySearch(t.Values, value)
	return found
}

// A Player is one of a group. Teammates are next to each other.
type Player struct {
	*Tag
	Team uint8
	// Settled is set for those who are known to keep the rule among themselves.
	Settled bool
}

// A Group is the players that a constraint is asked about, and its terms at their wait.
type Group struct {
	Players []Player
	Room    int    // seats that may still be filled
	Is      string // folded
	Min     int
	Max     float64 // infinite if there is none
}

// A Demand is what a line-up asks of the players in reach.
type Demand struct {
	// Seats are those that the rule covers, in so many scopes: the teams that it holds within, or the one match.
	Seats, Scopes int
	// Full is set if no scope can be left out or short.
	Full bool
}

// A Rule is what a kind of constraint means.
type Rule struct {
	// About completes "the rule that …" in a player's words. {who}, {tag} and {is} are filled in.
	About string
	// Strain is 0 if a group keeps the rule, or still could. Otherwise it is at
	// least 1, and grows with the breach. A lower Min or a higher Max never raises it.
	Strain func(*Group) float64
	// Supplies, if set, reports whether a group that is larger than a match may hold enough who keep the rule. A no must be certain.
	Supplies func(*Group, Demand) bool
	// Least stands in for a min that is not given.
	Least int
	// Across is set if it compares teams, and so can judge only a whole line-up.
	Across bool
	// Divides is set if just those with equal tags keep it, so that the others can be searched apart.
	Divides bool
}

// Rounding is more than the error of any measure.
const Rounding = 1e-6

// Over is the strain of a measure that has a maximum.
func Over(measure, most float64) float64 {
	if measure > most+Rounding {
		return 1 + (measure-most)/(1+most)
	}
	return 0
}
