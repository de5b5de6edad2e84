package estimate

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// saved is what an estimator has learned, with the spans and roles that give it its meaning.
type saved struct {
	Ends  []int64  `json:"ends"`
	Roles []string `json:"roles"`
	Table *table   `json:"table"`
}

// Save returns what has been learned, in a few kilobytes of JSON. It has nothing of any one ticket.
func (e *Estimator) Save() []byte {
	text, _ := json.Marshal(saved{e.ends, e.roles, &e.table}) // its numbers are finite
	return text
}

// Restore replaces what has been learned by what was saved. If that is damaged, or
// was learned under another tick, timeout or roles, it changes nothing and says so.
func (e *Estimator) Restore(text []byte) error {
	s := saved{Table: new(table)}
	if err := json.Unmarshal(text, &s); err != nil {
		return fmt.Errorf("saved estimates: %w", err)
	}
	if !slices.Equal(s.Ends, e.ends) || !slices.Equal(s.Roles, e.roles) {
		return errors.New("the saved estimates are for another tick, timeout or roles")
	}
	if s.Table == nil || !s.Table.sound(len(e.ends)) {
		return errors.New("the saved estimates are damaged")
	}
	e.table = *s.Table
	return nil
}

func (t *table) sound(spans int) bool {
	unsound := func(t tally) bool { return min(t[matches], t[basis]) < 0 || max(t[matches], t[basis]) > 1e15 }
	unsoundCell := func(c *cell) bool {
		if c == nil {
			return false
		}
		extremes := tally{slices.Min(c.Value[:]), slices.Max(c.Value[:])}
		return slices.ContainsFunc(c.Seen[:], unsound) || unsound(extremes)
	}
	for _, factor := range t.Factors {
		if slices.ContainsFunc(factor, unsoundCell) {
			return false
		}
	}
	if len(t.Spans) != spans || len(t.Phase) != spans {
		return false
	}
	if t.Narrowed < 0 || t.Narrowed > 1-reachPrior(mostHalvings)/2 {
		return false
	}
	return slices.Max(t.Phase) < phases && !slices.ContainsFunc(t.Spans, unsound)
}
