package estimate

import (
	"math"
	"time"

	"github.com/muster/muster/domain"
)

// The fixed grid, and how fast it forgets.
const (
	areaMMR       = 400
	cellMMR       = 100
	cellLatencyMS = 10

	// A tally fades by time, but only down to so many observations, so that a quiet region keeps enough.
	spanMemory   = 60 * time.Second
	spanFloor    = 150
	factorMemory = 10 * time.Minute
	factorFloor  = 100
	// doubt is the number of matches that a factor must see before it is half believed.
	doubt = 10
	// A factor has a value for each phase of a wait, since what delays a
	// ticket at first matters less once its windows and credit have grown.
	phases = 3
)

// The factors, widest first. Each is measured against the ones before it.
const (
	byArea = iota
	byKind
	bySecondaryRole
	byLatency
	byCell
	factors
)

// keys place a ticket in each factor.
type keys [factors]uint8

func keysOf(p Profile) keys {
	kind, second := p.Role+1, p.SecondaryRole+1
	if p.Players > 1 {
		kind = domain.MaxTeamSize + p.Players
		second = kind
	}
	return keys{uint8(p.MMR / areaMMR), uint8(kind), uint8(second), uint8(p.LatencyMS / cellLatencyMS), uint8(p.MMR / cellMMR)}
}

// A tally sets the matches that were seen against what they are measured by.
type tally struct{ matches, basis float64 }

func (t *tally) fade(by, floor float64) {
	if t.basis > floor {
		by = max(by, floor/t.basis)
		t.matches, t.basis = t.matches*by, t.basis*by
	}
}

type table struct {
	spans     []tally                  // the basis is tickets at risk
	phase     []uint8                  // of each span
	factors   [factors][][phases]tally // the basis is matches expected
	seenMatch bool
	agedAt    int64
}

func newTable(spans int) table {
	t := table{spans: make([]tally, spans), phase: make([]uint8, spans)}
	for f, highest := range keysOf(Profile{MMR: domain.MaxMMR, LatencyMS: domain.MaxLatencyMS, Players: domain.MaxTeamSize}) {
		t.factors[f] = make([][phases]tally, highest+1)
	}
	return t
}

// age fades the tallies, and draws the phases where 40% and 80% of tickets have been matched.
func (t *table) age(now int64) {
	passed := float64(now - t.agedAt)
	if passed < float64(5*time.Second) {
		return
	}
	t.agedAt = now
	waiting, by := 1.0, math.Exp(-passed/float64(spanMemory))
	for span := range t.spans {
		t.phase[span] = uint8(min((1-waiting)/0.4, phases-1))
		t.spans[span].fade(by, spanFloor)
		waiting *= 1 - t.base(span, 0)
	}
	by = math.Exp(-passed / float64(factorMemory))
	for _, factor := range t.factors {
		for key := range factor {
			for phase := range factor[key] {
				factor[key][phase].fade(by, factorFloor)
			}
		}
	}
}

// base is the region's chance of a match in a span. With little data it leans on a guess.
func (t *table) base(span int, guess float64) float64 {
	s := t.spans[span]
	return (s.matches + guess) / (s.basis + 1)
}

func (t *table) factor(f int, key, phase uint8) float64 {
	all, cell := tally{doubt, doubt}, &t.factors[f][key]
	for i := range cell {
		all.matches, all.basis = all.matches+cell[i].matches, all.basis+cell[i].basis
	}
	own := cell[phase]
	return (own.matches*all.basis + doubt*all.matches) / ((own.basis + doubt) * all.basis)
}

// scale is how much likelier than others a ticket is to be matched in a phase.
func (t *table) scale(k keys, phase uint8) float64 {
	scale := 1.0
	for f, key := range k {
		scale *= t.factor(f, key, phase)
	}
	return scale
}

// record notes that a ticket was at risk for some share of a span, and whether it was matched (1) or not (0).
func (t *table) record(k keys, span int, share, matched float64) {
	t.seenMatch = t.seenMatch || matched > 0
	t.spans[span].basis += share
	t.spans[span].matches += matched
	expected, phase := t.base(span, 0)*share, t.phase[span]
	for f, key := range k {
		next := expected * t.factor(f, key, phase)
		own := &t.factors[f][key][phase]
		own.matches, own.basis = own.matches+matched, own.basis+expected
		expected = next
	}
}
