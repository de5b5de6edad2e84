package region

import (
	"cmp"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/shards"
)

const (
	// shortShare is the part of its demand under which a role's supply is short.
	shortShare = 0.75
	// tellingSample is the fewest players whose picks tell what is short. Among fewer, chance alone makes a role so.
	tellingSample = 30
	// waitingSample is the most waiting players whose picks are read.
	waitingSample = 1000
)

// supply is some players' first picks, in the order of the queue's roles.
type supply struct {
	Players int                      `json:"players"`
	Picks   [domain.MaxRoles]float64 `json:"picks,omitzero"`
}

func (s *supply) add(other *supply) {
	s.Players += other.Players
	for role, picks := range other.Picks {
		s.Picks[role] += picks
	}
}

// demand is what a queue's matches ask for.
type demand struct {
	roles  []string
	shares []float64 // of a match's seats, by role
	seats  int
}

func demandOf(q *domain.Queue) demand {
	d := demand{roles: q.RoleNames(), seats: q.Seats()}
	d.shares = make([]float64, len(d.roles))
	for _, team := range q.Shape() {
		for _, role := range team.Roles {
			d.shares[slices.Index(d.roles, role)] += 1 / float64(q.MatchSeats())
		}
	}
	return d
}

// count adds a ticket's players to a supply.
func (d *demand) count(t *domain.Ticket, s *supply) {
	for i := range t.Players {
		s.Players++
		p := &t.Players[i]
		if role := slices.Index(d.roles, p.PrimaryRole); role >= 0 {
			s.Picks[role]++
			continue
		}
		seats := 0.0 // a player with several first picks supplies each of their seats alike
		for role, name := range d.roles {
			if p.Fit(name) == domain.FitPrimary {
				seats += d.shares[role]
			}
		}
		for role, name := range d.roles {
			if p.Fit(name) == domain.FitPrimary {
				s.Picks[role] += d.shares[role] / seats
			}
		}
	}
}

func (d *demand) sample(waiting *shards.View) (s supply) {
	for e := range waiting.Oldest() {
		d.count(e.Ticket, &s)
		if s.Players >= waitingSample {
			break
		}
	}
	return s
}

// describe sets each role's supply against its demand. Where arrivals are few, those who wait are the better sign.
func (d *demand) describe(s supply, waiting *shards.View, stats *domain.RegionStats) {
	stats.Roles, stats.ShortRoles = []domain.RoleStats{}, []string{}
	if len(d.roles) == 0 {
		return
	}
	fewArrivals := s.Players < d.seats
	if fewArrivals && waiting.Len() > 0 {
		s = d.sample(waiting)
	}
	stats.RoleSample = s.Players
	stats.TooFewToTell = s.Players < max(tellingSample, d.seats)
	for i, role := range d.roles {
		stats.Roles = append(stats.Roles, domain.RoleStats{
			Role:      role,
			SupplyPct: percent(s.Picks[i], s.Players),
			DemandPct: percent(d.shares[i], 1),
		})
	}
	if fewArrivals && waiting.Len() == 0 {
		return
	}
	scarcest := func(a, b domain.RoleStats) int { return cmp.Compare(a.SupplyPct/a.DemandPct, b.SupplyPct/b.DemandPct) }
	for _, role := range slices.SortedStableFunc(slices.Values(stats.Roles), scarcest) {
		if role.SupplyPct < shortShare*role.DemandPct {
			stats.ShortRoles = append(stats.ShortRoles, role.Role)
		}
	}
}
