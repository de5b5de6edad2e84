package estimate

import (
	"math"
	"slices"
	"time"
)

const (
	// A tally fades by time, but only down to so many observations, so that a quiet region keeps enough.
	spanMemory   = 60 * time.Second
	spanFloor    = 150
	factorMemory = 10 * time.Minute
	factorFloor  = 100
	ageEvery     = 2 * time.Second
	// priorMatches is the number of matches that a factor must see before it is half believed.
	priorMatches = 10
	// narrowedMemory is how many tickets the usual reach is a mean of.
	narrowedMemory = 100
	// A factor has a value for each phase of a wait, since what delays a
	// ticket at first matters less once its windows and credit have grown.
	phases = 3
)

// A tally sets the matches that were seen against what they are measured by.
type tally [2]float64

const matches, basis = 0, 1

func (t *tally) add(matched, weight float64) {
	t[matches] += matched
	t[basis] += weight
}

func (t *tally) fade(by, floor float64) {
	if t[basis] > floor {
		by = max(by, floor/t[basis])
		t[matches] *= by
		t[basis] *= by
	}
}

// A cell is one key of one factor.
type cell struct {
	Seen [phases]tally `json:"seen"` // the basis is matches expected
	// Value moves only when the table ages, so a tick's matches and its survivors are measured alike.
	Value [phases]float64 `json:"value"`
}

func (c *cell) matched() bool {
	return slices.ContainsFunc(c.Seen[:], func(t tally) bool { return t[matches] >= 1 })
}

// A table is all that an estimator has learned. Its fields are stored under these names.
type table struct {
	Spans   []tally          `json:"spans"`   // the basis is tickets at risk
	Phase   []uint8          `json:"phase"`   // of each span
	Factors [factors][]*cell `json:"factors"` // by key, and nil until it is seen
	// Narrowed is the mean of what reachPrior takes from tickets, which the spans already have in them.
	Narrowed  float64 `json:"narrowed,omitempty"`
	SeenMatch bool    `json:"seen_match"`
	AgedAt    int64   `json:"aged_at"`
}

func newTable(spans int) table {
	return table{Spans: make([]tally, spans), Phase: make([]uint8, spans)}
}

// age fades the tallies, and draws the phases where 40% and 80% of tickets have been matched.
func (t *table) age(now int64) {
	passed := float64(now - t.AgedAt)
	if passed < float64(ageEvery) {
		return
	}
	t.AgedAt = now
	waiting := 1.0
	by := math.Exp(-passed / float64(spanMemory))
	for span := range t.Spans {
		t.Phase[span] = uint8(min((1-waiting)/0.4, phases-1))
		t.Spans[span].fade(by, spanFloor)
		waiting *= 1 - t.chance(span, 1, 0)
	}
	by = math.Exp(-passed / float64(factorMemory))
	for f, factor := range t.Factors {
		revalue(factor, by, f < byCell)
	}
}

// revalue works out a factor's values. Relative ones are set against the factor's whole, so that
// an error that all tickets share is corrected once, by byCell, and not by each.
// What a cell saw in one phase is shrunk toward what it saw in all, and that toward 1.
func revalue(factor []*cell, fade float64, relative bool) {
	var whole [phases]tally
	for _, c := range factor {
		if c == nil {
			continue
		}
		for phase := range phases {
			c.Seen[phase].fade(fade, factorFloor)
			whole[phase].add(c.Seen[phase][matches], c.Seen[phase][basis])
		}
	}
	for _, c := range factor {
		if c == nil {
			continue
		}
		seen := c.Seen
		all := tally{priorMatches, priorMatches}
		for phase := range seen {
			if relative {
				seen[phase][basis] *= (whole[phase][matches] + 1) / (whole[phase][basis] + 1)
			}
			all.add(seen[phase][matches], seen[phase][basis])
		}
		for phase, own := range seen {
			c.Value[phase] = (own[matches] + priorMatches*all[matches]/all[basis]) / (own[basis] + priorMatches)
		}
	}
}

// chance is that of a match in a span, for a ticket of some scale. With little data it leans on a guess.
func (t *table) chance(span int, scale, guess float64) float64 {
	s := t.Spans[span]
	return min((s[matches]*scale+guess)/(s[basis]+1), 1)
}

// reachPrior is how likely a match is for a reach that is halved so often, against a whole one, until the table has
// learned better. It falls more slowly than the reach, since a search takes worse matches where there are fewer.
func reachPrior(halvings uint8) float64 { return reachPriors[halvings] }

var reachPriors = [mostHalvings + 1]float64{1, 0.75, 0.55, 0.4, 0.27, 0.17, 0.1, 0.06, 0.03}

// noteArrival counts a ticket's reach toward the usual one.
func (t *table) noteArrival(k keys) {
	t.Narrowed += (1 - reachPrior(k[byReach]) - t.Narrowed) / narrowedMemory
}

// prior is how much likelier than others a ticket is to be matched, by its reach alone.
func (t *table) prior(k keys) float64 { return reachPrior(k[byReach]) / (1 - t.Narrowed) }

// scale is how much likelier than others a ticket is to be matched in a phase.
func (t *table) scale(k keys, phase uint8) float64 {
	scale := t.prior(k)
	for f, key := range k {
		if factor := t.Factors[f]; int(key) < len(factor) && factor[key] != nil {
			scale *= factor[key].Value[phase]
		}
	}
	return scale
}

func (t *table) cell(f int, key uint8) *cell {
	if more := int(key) + 1 - len(t.Factors[f]); more > 0 {
		t.Factors[f] = append(t.Factors[f], make([]*cell, more)...)
	}
	if t.Factors[f][key] == nil {
		t.Factors[f][key] = &cell{Value: [phases]float64{1, 1, 1}}
	}
	return t.Factors[f][key]
}

// record notes that a ticket was at risk for some share of a span, and whether it was matched (1) or not (0).
func (t *table) record(k keys, span int, share, matched float64) {
	t.SeenMatch = t.SeenMatch || matched > 0
	t.Spans[span].add(matched, share)
	expected := t.chance(span, 1, 0) * share
	phase := t.Phase[span]
	for f, key := range k {
		if f == byReach {
			expected *= t.prior(k)
		}
		c := t.cell(f, key)
		c.Seen[phase].add(matched, expected)
		expected *= c.Value[phase]
	}
}
