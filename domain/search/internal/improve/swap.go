package improve

import (
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/draft"
)

// spreadWeight is how much it counts, beside the gap, that strong and weak players are spread over the teams.
const spreadWeight = 0.1

// A swapper evens out any number of teams of any size.
type swapper struct {
	*Improver
	// groups has the seats of each ticket, by role, and seats backs them.
	groups [][]int
	seats  []int
	tilts  []tilt // by team
}

// A tilt is how a team's means differ from the match's, in units of price: in MMR, its spread, latency and doubt.
type tilt [4]float64

func (t *tilt) add(other tilt, times float64) {
	for i := range t {
		t[i] += times * other[i]
	}
}

func (t *tilt) size() float64 { return t[0]*t[0] + t[1]*t[1] + t[2]*t[2] + t[3]*t[3] }

// tickets is the move that swaps two tickets of one size between teams.
func (w *swapper) tickets() {
	if len(w.shape.Alike) == 1 && len(w.shape.Alike[0]) == w.shape.Seats {
		return // teams of one, and all alike
	}
	w.group()
	w.measure()
	seats := w.draft.Seats
	for i, a := range w.groups {
		w.steps.Spend(i)
		for _, b := range w.groups[:i] {
			if len(a) == len(b) && seats[a[0]].Team != seats[b[0]].Team && !w.steps.Out() {
				w.try(a, b)
			}
		}
	}
}

func (w *swapper) group() {
	d := w.draft
	w.groups = w.groups[:0]
	w.seats = slices.Grow(w.seats[:0], len(d.Seats)) // it must not move once groups point into it
	for i := range d.Seats {
		first := &d.Seats[i]
		if !first.MayMove() || first.Index > 0 {
			continue
		}
		team, from := &w.shape.Teams[first.Team], len(w.seats)
		for _, lane := range team.Lanes {
			if d.Seats[team.First+lane].Entry == first.Entry {
				w.seats = append(w.seats, team.First+lane)
			}
		}
		w.groups = append(w.groups, w.seats[from:])
	}
}

func (w *swapper) measure() {
	d := w.draft
	w.tilts = append(w.tilts[:0], make([]tilt, len(d.Free))...)
	var mean tilt
	for i := range d.Seats {
		if s := &d.Seats[i]; s.Taken() {
			own := w.tiltOf(s, s.Role)
			w.tilts[s.Team].add(own, w.share(s))
			mean.add(own, 1/float64(d.Players))
		}
	}
	for team := range w.tilts {
		w.tilts[team].add(mean, -1)
	}
}

// share is one player's in the means of a seat's team.
func (w *swapper) share(s *draft.Seat) float64 {
	return 1 / float64(w.shape.Teams[s.Team].Size-w.draft.Free[s.Team])
}

func (w *swapper) tiltOf(s *draft.Seat, role uint8) tilt {
	lead := w.price.PerGap * (s.Player.MMRAs(role) + float64(s.Player.Bonus) - w.score.Centre.MMR)
	doubt := w.price.Newcomers(float64(s.Player.Doubt))
	return tilt{lead, spreadWeight * math.Abs(lead), w.price.LatencyGap(s.Latency), doubt}
}

// try swaps the tickets in two groups of seats, if that suits their players no worse and brings their teams nearer
// the mean. Where a priced rule is broken it cannot guess, and so scores the swap anyway.
func (w *swapper) try(first, second []int) {
	d := w.draft
	teamA, teamB := d.Seats[first[0]].Team, d.Seats[second[0]].Team
	tiltA, tiltB, roles := w.tilts[teamA], w.tilts[teamB], 0.0
	for n := range first {
		a, b := &d.Seats[first[n]], &d.Seats[second[n]]
		if a.Role != b.Role {
			roles += w.moveCost(a, b.Role) + w.moveCost(b, a.Role)
		}
		if roles > 0 && len(first) == 1 {
			return
		}
		tiltA.add(w.tiltOf(b, a.Role), w.share(a))
		tiltA.add(w.tiltOf(a, a.Role), -w.share(a))
		tiltB.add(w.tiltOf(a, b.Role), w.share(b))
		tiltB.add(w.tiltOf(b, b.Role), -w.share(b))
	}
	nearer := tiltA.size()+tiltB.size() < w.tilts[teamA].size()+w.tilts[teamB].size()-sameValue
	if roles > 0 || !nearer && w.score.Constraints == 0 {
		return
	}
	mark := d.Mark()
	for n := range first {
		d.Swap(first[n], second[n])
	}
	if w.keep(mark) {
		w.tilts[teamA], w.tilts[teamB] = tiltA, tiltB
	}
}
