package improve

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/muster/muster/domain/search/internal/rule"
)

const (
	// At a temperature of 1, a move that adds 1 to the breach stands one time in e.
	firstTemperature, hottest = 0.1, 100
	// Rules differ in scale, so the temperature finds its own level. It rises about e to the power of warmth
	// while each seat could have been tried with each candidate in vain, and falls with each step uphill.
	warmth, cooling = 2.0, 0.9
	// It may take so many moves, and then twice as many for each candidate, so that a small reach is soon given up.
	leastMoves = 100
	// moveSteps is what a move costs beside the rules that judge it.
	moveSteps = 30
)

// A repairer looks for a legal line-up by simulated annealing: it makes moves at random, and lets
// a few stand that raise the breach. It heeds no price, but tries cheap tickets more often.
type repairer struct {
	*Improver
	source rand.PCG
	random *rand.Rand

	byCost    []int // the candidates
	costs     []float64
	players   int // of all candidates, and those who are pinned
	displaced []int
}

// repair reports whether it made the draft legal before the steps ran out.
func (r *repairer) repair() bool {
	d := r.draft
	r.begin()
	breach := r.rules.Judge(d, rule.Sides).Breach
	mostMoves := leastMoves + len(d.Free)<<min(len(d.Candidates)+2, 30)
	temperature := firstTemperature
	warming := 1 + warmth/float64(d.Want*len(d.Candidates))
	for moves := 0; breach > 0 && moves < mostMoves && !r.steps.Out(); moves++ {
		after := r.try(breach + temperature*r.random.ExpFloat64())
		switch {
		case math.IsInf(after, 1):
			temperature = min(temperature*warming, hottest)
			continue
		case after > breach+sameValue:
			temperature *= cooling
		}
		breach = after
	}
	return breach == 0
}

// try makes a move, and returns the breach after it if that is within a limit. Otherwise it undoes the move.
func (r *repairer) try(limit float64) (breach float64) {
	d := r.draft
	mark := d.Mark()
	r.steps.Spend(moveSteps)
	if r.move() {
		if breach := r.rules.JudgeWithin(d, rule.Sides, limit).Breach; breach <= limit {
			d.Commit()
			return breach
		}
	}
	d.Undo(mark)
	return math.Inf(1)
}

func (r *repairer) begin() {
	d := r.draft
	r.source.Seed(d.Candidates[0].Entry.Seq, uint64(d.Now)+uint64(r.steps.Left()))
	r.costs = r.price.Weigh(r.costs, d.Candidates, r.score.Centre)
	r.byCost, r.players = r.byCost[:0], d.Players
	for i := range d.Candidates {
		r.byCost = append(r.byCost, i)
		if !d.Seated(i) {
			r.players += int(d.Candidates[i].Size)
		}
	}
	slices.SortStableFunc(r.byCost, func(i, k int) int { return cmp.Compare(r.costs[i], r.costs[k]) })
	r.steps.Spend(8 * len(r.byCost))
}

// move changes who has some seat, and reports whether it could.
func (r *repairer) move() bool {
	d := r.draft
	seat := r.troubledSeat()
	s := &d.Seats[seat]
	if s.Taken() && !s.MayMove() {
		return false
	}
	if r.players > d.Players && r.random.IntN(5) < 2 {
		newcomer := r.fromBench()
		soloForSolo := d.MayLeave(s) && s.MovesAlone() && d.Candidates[newcomer].Size == 1
		if soloForSolo && r.random.IntN(2) == 0 {
			d.Give(seat, newcomer, 0)
			return true
		}
		return r.exchange(seat, newcomer, nobody)
	}
	otherSeat := r.otherSeat(seat)
	switch other := &d.Seats[otherSeat]; {
	case !other.MayMove():
		return false
	case other.Team == s.Team:
		d.Swap(seat, otherSeat)
		return other.Role != s.Role
	case s.MovesAlone() && other.MovesAlone() && (other.Role == s.Role || r.random.IntN(2) == 0):
		d.Swap(seat, otherSeat)
		return true
	default:
		return r.exchange(seat, int(other.Candidate), int(other.Team))
	}
}

// troubledSeat draws a seat, more often of a team that lacks players or breaks a rule.
func (r *repairer) troubledSeat() int {
	d := r.draft
	seat := r.random.IntN(len(d.Seats))
	if r.random.IntN(4) == 0 {
		return seat
	}
	teams := len(d.Free)
	for n := range teams {
		team := (int(d.Seats[seat].Team) + n) % teams
		if d.Free[team] > 0 && d.Players < d.Want || r.rules.OnTeam(d, team).Breach > 0 {
			return r.seatIn(team)
		}
	}
	return seat
}

func (r *repairer) seatIn(team int) int {
	return r.shape.Teams[team].First + r.random.IntN(r.shape.Teams[team].Size)
}

// otherSeat draws a seat to trade with, more often of the same role in another team.
func (r *repairer) otherSeat(seat int) (other int) {
	seats := r.draft.Seats
	for range 3 {
		other = r.random.IntN(len(seats))
		if seats[other].Team != seats[seat].Team && seats[other].Role == seats[seat].Role {
			break
		}
	}
	return other
}

// fromBench draws a candidate who has no seat, more often a cheap one. There must be one.
func (r *repairer) fromBench() int {
	for tries := 0; ; tries++ {
		draw := r.random.Float64()
		place := int(draw * draw * float64(len(r.byCost)))
		for tries >= 4 && r.draft.Seated(r.byCost[place]) {
			place = (place + 1) % len(r.byCost)
		}
		if !r.draft.Seated(r.byCost[place]) {
			return r.byCost[place]
		}
	}
}

// exchange brings a candidate into the team of a seat, from another team or from the bench. The seat's
// ticket makes way, with as many more as it takes. They go where the candidate came from, as far as they fit.
func (r *repairer) exchange(seat, candidate, from int) bool {
	d := r.draft
	team := int(d.Seats[seat].Team)
	r.displaced = r.displaced[:0]
	if d.Seats[seat].Taken() {
		r.displace(seat)
	}
	if !r.makeRoom(team, candidate) {
		return false
	}
	if from != nobody {
		d.Remove(candidate, from)
	}
	d.Add(candidate, team)
	if from != nobody {
		r.sendBack(from, team)
	}
	r.topUp(team)
	if from != nobody {
		r.topUp(from)
	}
	return d.Players <= d.Want && (d.Running || d.Seated(0))
}

func (r *repairer) displace(seat int) {
	s := &r.draft.Seats[seat]
	r.displaced = append(r.displaced, int(s.Candidate))
	r.draft.Remove(int(s.Candidate), int(s.Team))
}

// makeRoom displaces tickets of a team at random until a candidate fits, and reports whether it does.
func (r *repairer) makeRoom(team, candidate int) bool {
	d := r.draft
	size := int(d.Candidates[candidate].Size)
	for tries := 0; d.Free[team] < size && tries < 4*size; tries++ {
		if seat := r.seatIn(team); d.Seats[seat].MayMove() {
			r.displace(seat)
		}
	}
	return d.Free[team] >= size
}

// sendBack seats those who were displaced in a team. Where they need more room, its tickets go to the other one.
func (r *repairer) sendBack(team, other int) {
	d := r.draft
	for _, candidate := range r.displaced {
		size := int(d.Candidates[candidate].Size)
		for tries := 0; d.Free[team] < size && tries < 4*size; tries++ {
			if s := &d.Seats[r.seatIn(team)]; s.MayMove() && int(s.Size) <= d.Free[other] {
				mover := int(s.Candidate)
				d.Remove(mover, team)
				d.Add(mover, other)
			}
		}
		if d.Free[team] >= size {
			d.Add(candidate, team)
		}
	}
}

// topUp fills a team from the bench, while the line-up lacks players.
func (r *repairer) topUp(team int) {
	d := r.draft
	for tries := 0; tries < 6 && d.Free[team] > 0 && d.Players < min(d.Want, r.players); tries++ {
		if c := r.fromBench(); int(d.Candidates[c].Size) <= min(d.Free[team], d.Want-d.Players) {
			d.Add(c, team)
		}
	}
}
