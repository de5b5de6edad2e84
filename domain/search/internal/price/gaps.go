package price

import (
	"math"

	"github.com/muster/muster/domain/search/internal/draft"
)

// gaps are how far a draft's teams differ. Among more than two, the worst pair counts.
type gaps struct {
	strength, latency float64
	// The rest compare teams that are alike. Lanes sums the gaps between direct opponents, beyond closeEnough.
	lanes, innerSpread, doubt float64
	parties, autofill         int
}

// An Extent is the lowest and the highest of some numbers.
type Extent struct{ Low, High float64 }

// NoExtent has no numbers yet.
var NoExtent = Extent{math.Inf(1), math.Inf(-1)}

// Add takes in a number.
func (e *Extent) Add(x float64) {
	if x < e.Low {
		e.Low = x
	}
	if x > e.High {
		e.High = x
	}
}

// Width is the highest less the lowest, or 0 if there are none.
func (e *Extent) Width() float64 {
	if e.High > e.Low {
		return e.High - e.Low
	}
	return 0
}

func (p *Price) gapsOf(d *draft.Draft) gaps {
	strengths, latencies := NoExtent, NoExtent
	for team := range p.shape.Teams {
		if t := d.Tally(team); t.Players > 0 {
			strengths.Add(t.Strength)
			latencies.Add(t.Latency)
		}
	}
	g := gaps{strength: strengths.Width(), latency: latencies.Width()}
	for _, teams := range p.shape.Alike {
		p.tallies = p.tallies[:0]
		for _, team := range teams {
			if t := d.Tally(team); t.Players > 0 {
				p.tallies = append(p.tallies, t)
			}
		}
		p.compare(p.tallies, &g)
		g.lanes += lanes(p.tallies)
	}
	return g
}

func (p *Price) compare(alike []*draft.Tally, g *gaps) {
	innerSpreads, doubts := NoExtent, NoExtent
	for n, t := range alike {
		innerSpreads.Add(t.InnerSpread)
		doubts.Add(t.Doubt)
		for _, other := range alike[:n] {
			if t.Autofilled == other.Autofilled && t.Parties == other.Parties {
				break // that team has been compared with the rest
			}
			g.parties = max(g.parties, p.shape.Unevenness(&t.Parties, &other.Parties))
			g.autofill = max(g.autofill, unevenAutofill(t, other))
		}
	}
	g.innerSpread += innerSpreads.Width()
	g.doubt += doubts.Width()
}

// unevenAutofill counts 2 for an autofill that has none in the other team, and as much for a pair in different lanes.
func unevenAutofill(a, b *draft.Tally) int {
	overall, byLane := 0, 0
	for role := range a.Autofilled {
		more := int(a.Autofilled[role] - b.Autofilled[role])
		overall += more
		byLane += max(more, -more)
	}
	return max(overall, -overall) + byLane
}

func lanes(alike []*draft.Tally) (sum float64) {
	if len(alike) < 2 || len(alike[0].Lanes) == 1 {
		return 0 // one lane is the team gap over again
	}
	for lane := range alike[0].Lanes {
		rivals := NoExtent
		for _, t := range alike {
			if t.Lanes[lane] != draft.NoRating {
				rivals.Add(t.Lanes[lane])
			}
		}
		if over := rivals.Width() - closeEnough; over > 0 {
			sum += over
		}
	}
	return sum
}
