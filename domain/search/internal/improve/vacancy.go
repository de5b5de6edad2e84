package improve

import (
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A vacancy is a solo's seat, seen as if they had left it. It is what a guess at a replacement rests on.
type vacancy struct {
	seat, rival *draft.Seat
	// ratings spans the other tickets' MMR, and teams the other teams' strengths if the gap counts.
	ratings, teams price.Extent
	// worth is the most that it may save to replace them. Any replacement may mend a priced rule.
	worth float64
}

func (r *replacer) vacancyOf(seat int) vacancy {
	d := r.draft
	v := vacancy{seat: &d.Seats[seat], ratings: r.score.Ratings, teams: price.NoExtent}
	if len(d.Seats) > 2 {
		v.rival = r.rival(seat)
	}
	if mmr := v.seat.Entry.MMR; mmr == v.ratings.Low || mmr == v.ratings.High {
		v.ratings = price.NoExtent
		for i := range d.Seats {
			if i != seat && d.Seats[i].Taken() {
				v.ratings.Add(d.Seats[i].Entry.MMR)
			}
		}
	}
	for team := 0; team < len(d.Free) && r.aim != price.Players; team++ {
		if t := d.Tally(team); team != int(v.seat.Team) && t.Players > 0 {
			v.teams.Add(t.Strength)
		}
	}
	r.steps.Spend(len(d.Free))
	v.worth = r.seatCost(v.seat) + r.misfit(&v, v.seat.Entry) + r.score.Constraints
	return v
}

// misfit guesses what a solo in a vacancy adds to the prices of the spread, of their lane and of the team gap.
func (r *replacer) misfit(v *vacancy, solo *ticket.Entry) float64 {
	d, mmr := r.draft, solo.Players[0].MMRAs(v.seat.Role)
	wider := v.ratings
	wider.Add(solo.MMR)
	cost := r.price.Spread(d.Players, wider.Width()) - r.price.Spread(d.Players, v.ratings.Width())
	if v.rival != nil {
		cost += r.price.Lane(mmr - v.rival.MMR)
	}
	if v.teams.Low > v.teams.High {
		return cost
	}
	own := d.Tally(int(v.seat.Team))
	strength := own.Strength + (mmr-v.seat.MMR)/float64(own.Players)
	return cost + r.price.PerGap*max(strength-v.teams.High, v.teams.Low-strength, 0)
}
