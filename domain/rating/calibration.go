package rating

import (
	"math"

	"github.com/muster/muster/domain"
)

// levelWithin allows for teams that are level but for the last bits of their sums.
const levelWithin = 1e-12

// Level reports whether neither team was the favourite.
func (p Pair) Level() bool { return math.Abs(p.Chance-0.5) < levelWithin }

// A Calibration compares chances with what came of them. It sees each pair of teams from its favourite's side,
// in ten equal bins of chance from 0.5 to 1.
type Calibration [10]struct {
	Pairs    float64 `json:"pairs,omitempty"`
	Expected float64 `json:"expected,omitempty"` // the sum of the favourites' chances
	Won      float64 `json:"won,omitempty"`      // the sum of their points
}

// Add counts a pair. One that is level has no favourite, and so no error.
func (c *Calibration) Add(p Pair) {
	if p.Level() {
		p = Pair{0.5, 0.5}
	} else if p.Chance < 0.5 {
		p = Pair{1 - p.Chance, 1 - p.Points}
	}
	bin := &c[min(int((2*p.Chance-1)*float64(len(c))), len(c)-1)]
	bin.Pairs++
	bin.Expected += p.Chance
	bin.Won += p.Points
}

func (c *Calibration) pairs() (pairs float64) {
	for _, bin := range c {
		pairs += bin.Pairs
	}
	return pairs
}

// Miss is the calibration error: how far the favourites' wins were from their chances, over the bins, for each pair.
func (c *Calibration) Miss() float64 {
	miss := 0.0
	for _, bin := range c {
		miss += math.Abs(bin.Won - bin.Expected)
	}
	return miss / max(c.pairs(), 1)
}

// Bins lists those that have any pair, the closest games first.
func (c *Calibration) Bins() []domain.CalibrationBin {
	bins := []domain.CalibrationBin{}
	for _, bin := range c {
		if pairs := int(math.Round(bin.Pairs)); pairs > 0 {
			chance, won := bin.Expected/bin.Pairs, bin.Won/bin.Pairs
			bins = append(bins, domain.CalibrationBin{Pairs: pairs, Chance: chance, Won: won})
		}
	}
	return bins
}

// halve lets the pairs so far count for half as much.
func (c *Calibration) halve() {
	for i := range c {
		c[i].Pairs /= 2
		c[i].Expected /= 2
		c[i].Won /= 2
	}
}
