// Package draft is a line-up in the making: candidates take seats, leave them and swap them, and any
// change can be undone. It keeps the sums that the rules and the price read, and decides nothing.
package draft

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Candidate is a ticket that a draft may seat. It is flat, for the search's inner loops.
type Candidate struct {
	MMR float64
	// Lag is what its latency is priced by: its own, or its ping to the site above its best.
	Lag    float64
	Credit float64 // of each player
	Entry  *ticket.Entry
	Picks  shape.Picks // of its first player
	// Toll counts in the choice of who plays, for each player. It is mostly what priced rules charge for the anchor.
	Toll float32
	// Place is its position in the batch.
	Place int32
	Size  uint8
}

// CandidateOf returns the ticket at a place in a batch as a candidate, in a queue without sites.
func CandidateOf(e *ticket.Entry, place int, credit float64) Candidate {
	return Candidate{
		MMR: e.MMR, Lag: e.Latency, Credit: credit, Entry: e,
		Picks: e.Players[0].Picks, Place: int32(place), Size: uint8(e.Size()),
	}
}

// Terms are what a draft is made for.
type Terms struct {
	// Candidates has the anchor first, unless the draft is of a match that exists already.
	Candidates []Candidate
	Site       ticket.Site
	Now        int64
	// Want is how many players it must have.
	Want int
	// LastCall is set if the anchor is about to time out, and will play at any price.
	LastCall bool
	// Running is set for a match that exists already, whose limits followed a wait of FormedAfterS.
	Running      bool
	FormedAfterS float64
}

// A Draft has every seat of a shape, in its order. Read its fields, and change it through its methods.
type Draft struct {
	Shape *shape.Shape
	Terms
	// Market prices the roles that candidates are seated in.
	Market shape.Market

	Seats   []Seat
	Free    []int // seats, by team
	Players int
	// Open counts the free seats by role.
	Open [shape.MaxRoles]int

	steps    *pace.Steps
	byNewest bool // limits follow the newest ticket
	personal int  // players of tickets that bring rules of their own
	chairs   []shape.Chair
	seated   []uint8 // players, by candidate
	log      []change
	tallies  []Tally
	// A stamp changes with what it stands for: who plays, or who has each seat of a team.
	rosterStamp uint64
	teamStamps  []uint64
	wait        cachedWait
}

type cachedWait struct {
	seconds float64
	stamp   uint64
}

// New returns an empty draft, which counts the work of seating players in some steps.
func New(q *domain.Queue, s *shape.Shape, costs shape.RoleCosts, steps *pace.Steps) *Draft {
	d := &Draft{Shape: s, Market: shape.Market{RoleCosts: costs}, steps: steps}
	d.byNewest = q.RelaxBy == domain.RelaxByNewest
	for team, t := range s.Teams {
		for _, role := range t.SeatRoles {
			d.Seats = append(d.Seats, Seat{Role: role, Team: uint8(team)})
			d.chairs = append(d.chairs, shape.Chair{Role: role})
		}
		d.Free = append(d.Free, t.Size)
		d.teamStamps = append(d.teamStamps, 1)
		d.tallies = append(d.tallies, Tally{Lanes: make([]float64, t.Size)})
	}
	return d
}

// Reset opens every seat, for new terms.
func (d *Draft) Reset(terms Terms) {
	for i := range d.Seats {
		d.Seats[i].Holder = Holder{}
		d.chairs[i] = shape.Chair{Role: d.chairs[i].Role}
	}
	for team := range d.Free {
		d.Free[team] = d.Shape.Teams[team].Size
		d.teamStamps[team]++
	}
	copy(d.Open[:], d.Shape.RoleSeats)
	d.Terms = terms
	d.Players, d.personal = 0, 0
	d.rosterStamp++
	d.seated = append(d.seated[:0], make([]uint8, len(terms.Candidates))...)
	d.Market.Going = [shape.MaxRoles]float64{}
	d.Commit()
}

// Team returns the seats of one.
func (d *Draft) Team(team int) []Seat {
	t := &d.Shape.Teams[team]
	return d.Seats[t.First : t.First+t.Size]
}

// Seated reports whether a candidate has a seat.
func (d *Draft) Seated(candidate int) bool { return d.seated[candidate] > 0 }

// Personal reports whether a personal rule may be broken: a seated ticket brings some, or the anchor has its last call.
func (d *Draft) Personal() bool { return d.personal > 0 || d.LastCall }

// IsAnchor reports whether a candidate is the one that the draft is made for, and who must play.
func (d *Draft) IsAnchor(candidate int) bool { return candidate == 0 && !d.Running }

// MayLeave reports whether a seat is taken by somebody who may be replaced.
func (d *Draft) MayLeave(s *Seat) bool { return s.MayMove() && !d.IsAnchor(int(s.Candidate)) }

// RosterStamp changes whenever who plays may have.
func (d *Draft) RosterStamp() uint64 { return d.rosterStamp }

// TeamStamp changes whenever one of a team's seats does.
func (d *Draft) TeamStamp(team int) uint64 { return d.teamStamps[team] }

// WaitS is the wait that the line-up's limits follow: its oldest ticket's, or its newest's.
func (d *Draft) WaitS() float64 {
	if d.wait.stamp != d.rosterStamp {
		d.wait = cachedWait{d.findWaitS(), d.rosterStamp}
	}
	return d.wait.seconds
}

func (d *Draft) findWaitS() float64 {
	oldest, newest := int64(math.MaxInt64), int64(math.MinInt64)
	for i := range d.Seats {
		if s := &d.Seats[i]; s.MayMove() {
			oldest, newest = min(oldest, s.Entry.Since), max(newest, s.Entry.Since)
		}
	}
	switch {
	case oldest > newest:
		return d.FormedAfterS
	case !d.byNewest:
		return max(ticket.Seconds(d.Now-oldest), d.FormedAfterS)
	case d.FormedAfterS > 0:
		return min(ticket.Seconds(d.Now-newest), d.FormedAfterS)
	}
	return max(ticket.Seconds(d.Now-newest), 0)
}

// RatedByRole reports whether somebody who is seated has a rating for each role.
func (d *Draft) RatedByRole() bool {
	return slices.ContainsFunc(d.Seats, func(s Seat) bool { return s.Taken() && s.Player.RoleMMR != nil })
}
