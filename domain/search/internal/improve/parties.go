package improve

import (
	"cmp"
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/shape"
)

// partyTries is how many exchanges of parties are scored in a round.
const partyTries = 3

// An exchange takes a party out of a team, or brings one in, or both. Solos make up the difference.
type exchange struct {
	out, in int // candidates, or nobody
	team    int
	// guess is what it may add to the score.
	guess float64
}

const nobody = -1

// parties is the move that makes exchanges.
func (r *replacer) parties() {
	d := r.draft
	if !slices.ContainsFunc(d.Candidates, func(c draft.Candidate) bool { return c.Size > 1 }) {
		return
	}
	r.weigh()
	going := r.seatPrices()
	r.exchanges = r.exchanges[:0]
	r.leavers = r.leavers[:0]
	for team := range r.shape.Teams {
		r.leavers = append(r.leavers, exchange{out: nobody, in: nobody, team: team})
	}
	for seat := range d.Seats {
		if s := &d.Seats[seat]; s.Index == 1 && d.MayLeave(s) {
			leaver := exchange{int(s.Candidate), nobody, int(s.Team), -r.seatedMargin(s, &going)}
			r.leavers = append(r.leavers, leaver)
			r.consider(leaver)
		}
	}
	for i := range d.Candidates {
		if d.Candidates[i].Size == 1 || d.Seated(i) {
			continue
		}
		margin := r.price.Margin(&d.Candidates[i], r.costs[i], &going)
		for _, x := range r.leavers {
			r.consider(exchange{x.out, i, x.team, x.guess + margin})
		}
		r.steps.Spend(len(r.leavers))
	}
	for _, x := range r.exchanges {
		if r.try(x) {
			return
		}
	}
}

// seatPrices has, for each role, the net cost of the dearest solo who may leave it, or else of anybody who has it.
func (r *replacer) seatPrices() price.Going {
	var going [shape.MaxRoles]float64
	for role := range r.shape.RoleNames {
		solo, anybody := math.Inf(-1), 0.0
		for seat := range r.draft.Seats {
			s := &r.draft.Seats[seat]
			if int(s.Role) != role || !s.MayMove() {
				continue
			}
			anybody = max(anybody, r.seatCost(s))
			if r.replaceable(seat) {
				solo = max(solo, r.seatCost(s))
			}
		}
		going[role] = solo
		if math.IsInf(solo, -1) {
			going[role] = anybody
		}
	}
	return r.price.GoingOf(going)
}

// seatedMargin is how much more the party of a seat costs than its seats go for.
func (r *replacer) seatedMargin(of *draft.Seat, going *price.Going) (margin float64) {
	seats := r.draft.Team(int(of.Team))
	for i := range seats {
		if s := &seats[i]; s.Entry == of.Entry {
			margin += r.seatCost(s) - going.ByRole[s.Role]
		}
	}
	return margin
}

// consider adds to an exchange's guess what it does to the teams' parties, and keeps it if it is among the best.
func (r *replacer) consider(x exchange) {
	if x.guess >= r.score.Parties+r.score.Constraints {
		return
	}
	x.guess += r.partyChange(x)
	if x.guess >= r.score.Constraints {
		return
	}
	at, _ := slices.BinarySearchFunc(r.exchanges, x, func(a, b exchange) int { return cmp.Compare(a.guess, b.guess) })
	r.exchanges = slices.Insert(r.exchanges, at, x)
	r.exchanges = r.exchanges[:min(len(r.exchanges), partyTries)]
}

// partyChange guesses how an exchange changes the price of uneven parties. It is infinite if the team lacks the room.
func (r *replacer) partyChange(x exchange) float64 {
	d := r.draft
	team := d.Tally(x.team)
	parties := team.Parties
	spread := team.InnerSpread
	solos := team.Players - team.Parties.Players()
	for _, change := range [...]struct{ candidate, by int }{{x.out, -1}, {x.in, 1}} {
		if change.candidate != nobody {
			e := d.Candidates[change.candidate].Entry
			parties[e.Size()] += int16(change.by)
			spread += float64(change.by) * e.InnerSpread()
			solos -= change.by * e.Size()
		}
	}
	if solos < 0 {
		return math.Inf(1)
	}
	if !r.shape.Mirrored() {
		return 0
	}
	rival := d.Tally(1 - x.team)
	unevenness := r.shape.Unevenness(&parties, &rival.Parties)
	return r.price.Parties(unevenness, math.Abs(spread-rival.InnerSpread)) - r.score.Parties
}

// try makes an exchange, and keeps it if it is better.
func (r *replacer) try(x exchange) bool {
	d := r.draft
	mark, free := d.Mark(), d.Free[x.team]
	if x.out != nobody {
		d.Remove(x.out, x.team)
	}
	seated := x.in == nobody || r.bringIn(x.in, x.team, free)
	if !seated || !r.fillWithSolos(x.team, free) {
		d.Undo(mark)
		return false
	}
	return r.keep(mark)
}

// bringIn gives each player of a party the seat where they do best: a solo's, or one that is open beyond so many.
func (r *replacer) bringIn(party, team, free int) bool {
	d := r.draft
	first := r.shape.Teams[team].First
	for player := range d.Candidates[party].Entry.Players {
		picks := d.Candidates[party].Entry.Players[player].Picks
		best, least := -1, math.Inf(1)
		for seat := first; seat < first+r.shape.Teams[team].Size; seat++ {
			s := &d.Seats[seat]
			cost := r.price.Roles.Of(picks, s.Role)
			switch {
			case !s.Taken() && d.Free[team] > free:
				cost -= r.costToFill(s.Role)
			case r.replaceable(seat):
				cost -= r.seatCost(s)
			default:
				continue
			}
			if cost < least {
				best, least = seat, cost
			}
		}
		if best < 0 {
			return false
		}
		d.Give(best, party, player)
	}
	return true
}

// costToFill is the net cost of the cheapest solo for an open seat.
func (r *replacer) costToFill(role uint8) float64 {
	if solo := r.cheapestFor(role, r.freeSolos()); solo >= 0 {
		return r.costIn(solo, role)
	}
	return 4 * price.MaxCredit
}

func (r *replacer) freeSolos() []int {
	r.bench = r.bench[:0]
	for i := range r.draft.Candidates {
		if r.draft.Candidates[i].Size == 1 && !r.draft.Seated(i) {
			r.bench = append(r.bench, i)
		}
	}
	return r.bench
}

// fillWithSolos gives a team's open seats to the cheapest solos, until so many are left.
func (r *replacer) fillWithSolos(team, free int) bool {
	d := r.draft
	for seat := r.shape.Teams[team].First; d.Free[team] > free; seat++ {
		if d.Seats[seat].Taken() {
			continue
		}
		solo := r.cheapestFor(d.Seats[seat].Role, r.freeSolos())
		if solo < 0 {
			return false
		}
		d.Give(seat, solo, 0)
	}
	return true
}
