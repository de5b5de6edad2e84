package price

import (
	"math"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/rule"
)

// An Aim is what a score is taken for.
type Aim uint8

const (
	// Players is for choosing who plays. It leaves out the gaps that the choice of sides will settle.
	Players Aim = iota
	// Sides is for choosing teams. The gap between them comes first, and close lanes are worth little of it.
	Sides
	// Whole is the whole price.
	Whole
	// Lobby is for ranking the splits of one roster. It is the whole price, with lanes and parties weighed as for Sides.
	Lobby
)

const (
	// For Sides, close lanes are worth at most laneWorth MMR of gap, and half of that when they are closeEnough apart.
	laneWorth = 2.5
	// tieBreak stands in for that where lanes are free, so that strong and weak players are still spread.
	tieBreak = 1e-3
	// innerGaps is how much the teams between the strongest and the weakest count for Sides.
	innerGaps = 0.3
	// leastGain is the least by which one score beats another.
	leastGain = 1e-6
)

// A Score is what a draft costs, and whether it may start at all.
type Score struct {
	domain.Cost
	// Breach is how far it is from legal, and Broken one of the rules that it breaks.
	Breach float64
	Broken *rule.Terms
	// Net is what the search lowers: the price less the credit, as the aim sees them.
	Net    float64
	Centre Centre
	// Ratings spans the tickets' MMR.
	Ratings Extent
	// Fixed is the part of Net that depends only on who plays.
	Fixed float64
}

// Beats compares the breach first, and then the net price.
func (s *Score) Beats(other *Score) bool {
	if s.Breach != other.Breach {
		return s.Breach < other.Breach
	}
	return s.Net < other.Net-leastGain
}

// Paid reports whether the credit covers the price.
func (s *Score) Paid() bool { return s.Price() <= s.Credit }

// Score is the one price of a draft that has somebody in it.
func (p *Price) Score(d *draft.Draft, aim Aim) (s Score) {
	p.steps.Spend(4 * d.Players)
	scope := rule.Sides
	if aim == Players {
		scope = rule.Team
	}
	verdict := p.rules.Judge(d, scope)
	s.Breach = verdict.Breach
	s.Broken = verdict.Broken
	s.Constraints = verdict.Cost
	p.scorePlayers(d, &s)
	g := p.gapsOf(d)
	s.Lanes = p.PerLane * g.lanes
	s.Parties = p.Parties(g.parties, g.innerSpread)
	if aim != Players {
		s.TeamGap = p.PerGap*g.strength + p.Newcomers(g.doubt)
		s.Latency += p.LatencyGap(g.latency)
		s.Roles += p.given.UnevenAutofill * float64(g.autofill) / 2
	}
	if aim == Lobby {
		s.Lanes, s.Parties = p.lanesForSides(&g), p.Parties(g.parties, 0)
	}
	s.Net = s.Price() - s.Credit
	if aim == Sides {
		s.Net += p.forSides(d, &g) - s.Lanes - s.Parties
	}
	return s
}

// scorePlayers adds what each player costs by themselves, and their credit.
func (p *Price) scorePlayers(d *draft.Draft, s *Score) {
	s.Centre, s.Ratings = p.centreOf(d), NoExtent
	for i := range d.Seats {
		seat := &d.Seats[i]
		if !seat.Taken() {
			continue
		}
		s.Ratings.Add(seat.Entry.MMR)
		s.MMR += distanceShare * p.mmrCost(seat.Entry.MMR-s.Centre.MMR)
		s.Latency += p.latencyCost(seat.Lag - s.Centre.Lag)
		if seat.MayMove() {
			s.Credit += d.Candidates[seat.Candidate].Credit
			s.Roles += p.Roles.Of(seat.Player.Picks, seat.Role)
		}
	}
	s.MMR += p.Spread(d.Players, s.Ratings.Width())
	s.OpenSeats = p.OpenSeats(d.Players) * float64(d.Players)
	s.Fixed = s.MMR + s.Latency + s.OpenSeats - s.Credit
}

func (p *Price) centreOf(d *draft.Draft) Centre {
	mmr, lag := 0.0, 0.0
	for i := range d.Seats {
		if seat := &d.Seats[i]; seat.Taken() {
			mmr += seat.Entry.MMR
			lag += seat.Lag
		}
	}
	return p.CentreAt(mmr/float64(d.Players), lag/float64(d.Players))
}

// forSides stands in for the price of lanes and parties in the choice of sides.
func (p *Price) forSides(d *draft.Draft, g *gaps) float64 {
	net := p.Parties(g.parties, 0) + p.lanesForSides(g)
	if len(p.shape.Teams) > 2 {
		net += p.PerGap * innerGaps * deviation(d)
	}
	return net
}

func (p *Price) lanesForSides(g *gaps) float64 {
	worth, apart := laneWorth, g.lanes
	if p.given.Lanes == 0 {
		worth = tieBreak
	}
	if p.given.PartySpread > 0 {
		apart += g.innerSpread
	}
	return p.PerGap * worth * apart / (apart + closeEnough*float64(p.shape.Teams[0].Size))
}

// deviation is that of the teams' strengths.
func deviation(d *draft.Draft) float64 {
	var teams, sum, squares float64
	for team := range d.Shape.Teams {
		if t := d.Tally(team); t.Players > 0 {
			teams++
			sum += t.Strength
			squares += t.Strength * t.Strength
		}
	}
	return math.Sqrt(max(0, squares-sum*sum/teams) / teams)
}

// Lineup describes a draft with its Whole score, and shares the price out among its players.
func (p *Price) Lineup(d *draft.Draft, s *Score) draft.Lineup {
	l := d.Lineup()
	l.Cost = s.Cost
	common, next := s.Price(), 0
	for i := range d.Seats {
		if seat := &d.Seats[i]; seat.MayMove() {
			own := p.Distance(&d.Candidates[seat.Candidate], s.Centre) + p.Roles.Of(seat.Player.Picks, seat.Role)
			l.Seats[next].Paid = float32(own)
			common -= own
			next++
		}
	}
	for i := range l.Seats {
		l.Seats[i].Paid += float32(common / float64(len(l.Seats)))
	}
	p.rules.Settle(d, &l)
	return l
}
