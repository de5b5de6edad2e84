package price

import (
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
)

// AnySeating is a lower bound on the Lobby price of a draft's teams, whichever of their seats the players take.
// It leaves out the roles, and the gap between the teams' strengths.
func (p *Price) AnySeating(d *draft.Draft) float64 {
	g := p.gapsOf(d)
	g.lanes = 0
	if d.Players == p.shape.Seats && !d.RatedByRole() {
		g.lanes = p.closestLanes(d)
	}
	return p.Parties(g.parties, 0) + p.lanesForSides(&g) + p.LatencyGap(g.latency) + p.Newcomers(g.doubt)
}

// closestLanes is the lanes' gaps if like teams faced each other in the order of their ratings, which is the least.
func (p *Price) closestLanes(d *draft.Draft) (sum float64) {
	for _, teams := range p.shape.Alike {
		p.tallies = p.tallies[:0]
		for _, team := range teams {
			inOrder := slices.Clone(d.Tally(team).Lanes)
			slices.Sort(inOrder)
			p.tallies = append(p.tallies, &draft.Tally{Lanes: inOrder})
		}
		sum += lanes(p.tallies)
	}
	return sum
}
