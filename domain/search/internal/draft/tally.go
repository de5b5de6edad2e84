package draft

import (
	"math"
	"slices"

	"github.com/muster/muster/domain/search/internal/shape"
)

// A Tally sums up one team.
type Tally struct {
	Players int
	// These are means. Strength is MMR with what the players are known to add to it.
	MMR, Strength, Latency float64
	// These are sums. InnerSpread is how far the players of parties lie from their parties' means.
	Doubt, InnerSpread float64
	Parties            shape.Sizes
	// Autofilled counts, by role, those who did not pick theirs.
	Autofilled [shape.MaxRoles]int16
	// Lanes has the ratings by role, and in each role the highest first, with [NoRating] for an open seat.
	// Teams that are alike face each other in that order.
	Lanes []float64

	stamp uint64
}

// NoRating is lower than any rating.
const NoRating = -1

// Tally returns a team's, which holds until the team changes.
func (d *Draft) Tally(team int) *Tally {
	t := &d.tallies[team]
	if t.stamp != d.teamStamps[team] {
		*t = Tally{Lanes: t.Lanes, stamp: d.teamStamps[team]}
		t.sum(d.Team(team))
		t.rankLanes(d.Team(team), &d.Shape.Teams[team])
	}
	return t
}

func (t *Tally) sum(seats []Seat) {
	bonus := 0.0
	for i := range seats {
		s := &seats[i]
		if !s.Taken() {
			continue
		}
		t.Players++
		t.MMR += s.MMR
		t.Latency += s.Latency
		t.Doubt += float64(s.Player.Doubt)
		bonus += float64(s.Player.Bonus)
		if s.Size > 1 {
			t.InnerSpread += math.Abs(s.Player.MMR - s.Entry.MMR)
		}
		if s.Size > 1 && s.Index == 0 {
			t.Parties[s.Size]++
		}
		if !s.Player.Picks.Any().Has(s.Role) && s.MayMove() {
			t.Autofilled[s.Role]++
		}
	}
	if players := float64(t.Players); players > 0 {
		t.Strength = (t.MMR + bonus) / players
		t.MMR /= players
		t.Latency /= players
	}
}

func (t *Tally) rankLanes(seats []Seat, team *shape.Team) {
	for lane, seat := range team.Lanes {
		t.Lanes[lane] = NoRating
		if seats[seat].Taken() {
			t.Lanes[lane] = seats[seat].MMR
		}
	}
	rest := t.Lanes
	for role := range team.Roles.All {
		count := team.RoleSeats[role]
		if count > 1 {
			slices.Sort(rest[:count])
			slices.Reverse(rest[:count])
		}
		rest = rest[count:]
	}
}
