package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain/search"
)

// settled is a wait by which the search has been thorough with a ticket twice.
const settled = 33 * time.Second

// leftOver is an error if a match broke a rule, or the tickets that still wait could make one.
func (p *pool) leftOver() error {
	if p.err != nil {
		return p.err
	} else if m, ok := p.referee().legalMatch(p.waiting); ok {
		return fmt.Errorf("a legal match is left: %v", m)
	}
	return nil
}

func TestSmallPoolsBreakNoRuleAndLeaveNoMatch(t *testing.T) {
	t.Parallel()
	matches := 0
	forSeeds(t, 1000, func(r *rand.Rand) error {
		keys := randomKeys(r, smallShapes)
		keys[0] = paidUp + keys[0]
		return randomGame(r, keys, 2+r.IntN(19), 4*time.Second).check(func(g game) error {
			p := g.play(g.pool(), settled)
			matches += len(p.matches)
			return p.leftOver()
		})
	})
	if matches < 100 {
		t.Errorf("only %d matches formed, too few to test anything", matches)
	}
}

func TestSleepChangesNoMatch(t *testing.T) {
	t.Parallel()
	matches, slept := 0, 0
	forSeeds(t, 50, func(r *rand.Rand) error {
		keys := randomKeys(r, slices.Concat(smallShapes, largeShapes))
		keys = append(keys, "timeout: "+oneOf(r, "20s", "60s"), "patience: "+oneOf(r, "1s", "4s", "12s"), oneOf(r, "credit: {nearest: 16}", "tick: 1s"))
		return randomGame(r, keys, oneOf(r, 12, 25, 50), oneOf(r, 5*time.Second, 40*time.Second)).check(func(g game) error {
			twin, p := g.play(g.pool(), time.Minute), g.pool()
			p.asleep = map[*search.Entry]search.Sleeper{}
			g.play(p, time.Minute)
			matches, slept = matches+len(p.matches), slept+len(p.asleep)
			for i, m := range twin.matches {
				if i == len(p.matches) || p.matches[i].String() != m.String() {
					return fmt.Errorf("with sleep, %v is not match %d: %v", m, i, p.matches[i:min(i+1, len(p.matches))])
				}
			}
			if len(p.matches) > len(twin.matches) {
				return fmt.Errorf("only sleep makes %v", p.matches[len(twin.matches)])
			}
			return twin.err
		})
	})
	if matches < 5 || slept < 5 {
		t.Errorf("%d matches formed and %d anchors slept, too few to test anything", matches, slept)
	}
}
