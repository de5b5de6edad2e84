package search

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/muster/muster/domain"
)

// randomPool returns a small game and a few more players than it seats. The first offer is the anchor.
func randomPool(r *rand.Rand) (*domain.Queue, []offer) {
	q := domain.DefaultQueue()
	q.Roles = [][]string{{"a"}, {"a", "b"}, {"a", "b", "c"}, {"a", "b", "b"}, {"a", "a", "a"}, {"a", "b", "c", "d"}}[r.IntN(6)]
	q.Teams, q.MaxParty, q.Autofill = 1+min(r.IntN(4), 1), 1+r.IntN(len(q.Roles)), r.IntN(2) == 0
	q.Credit.UnevenParties = 25 * float64(r.IntN(2)) // more than any gap, or nothing
	picks := append(q.RoleNames(), q.Roles[0], domain.RoleFill)
	var offers []offer
	for players := 0; players < min(q.Teams*q.Seats()+3, 9); {
		t, protection := new(domain.Ticket), []float64(nil)
		for range 1 + r.IntN(2)*r.IntN(q.MaxParty) {
			t.Players = append(t.Players, domain.Player{MMR: new(1400 + 200*r.Float64()), PrimaryRole: picks[r.IntN(len(picks))]})
			if protection = append(protection, float64(r.IntN(2))); r.IntN(2) == 0 {
				t.Players[len(t.Players)-1].SecondaryRole = picks[r.IntN(len(picks))]
			}
		}
		e := NewEntry(q, t, uint64(len(offers)), protection)
		offers, players = append(offers, offer{e, 6*r.Float64() - 3, 0, e.members[0].primary}), players+len(t.Players)
	}
	return q, offers
}

// cheapest tries every way to give each ticket no seats, or seats on one team.
func cheapest(s *seater, offers []offer) float64 {
	var free [2][maxRoles]int
	var parties [2]sizes
	for team := range s.teams {
		copy(free[team][:], s.roleSeats)
	}
	var ticket func(i, seated int) float64
	var player func(i, member, team, seated int) float64
	ticket = func(i, seated int) float64 {
		if seated == s.total && i > 0 {
			return s.prices.UnevenParties * float64(unevenness(&parties[0], &parties[1])*(s.teams-1))
		} else if i == len(offers) {
			return math.Inf(1)
		}
		least := math.Inf(1)
		if i > 0 {
			least = ticket(i+1, seated)
		}
		for team := range min(s.teams, i+1) {
			parties[team][offers[i].entry.Size()]++
			least = min(least, player(i, 0, team, seated))
			parties[team][offers[i].entry.Size()]--
		}
		return least
	}
	player = func(i, member, team, seated int) float64 {
		if member == offers[i].entry.Size() {
			return ticket(i+1, seated)
		}
		least := math.Inf(1)
		for role := range s.roleSeats {
			if cost := offers[i].base + s.roleCost(&offers[i].entry.members[member], role); free[team][role] > 0 && !math.IsInf(cost, 1) {
				free[team][role]--
				least = min(least, cost+player(i, member+1, team, seated+1))
				free[team][role]++
			}
		}
		return least
	}
	return ticket(0, 0)
}

// levelest tries every way to put each picked player on a team.
func levelest(s *seater) float64 {
	least := math.Inf(1)
	for second := range 1 << len(s.picked) {
		var taken, filled [2][maxRoles]int
		var parties [2]sizes
		lead, valid := 0.0, true
		for i, p := range s.picked {
			team := second >> i & 1
			taken[team][p.role]++
			filled[team][p.role] += one(p.Fit == domain.FitAutofill)
			parties[team][p.Entry.Size()] += one(p.Player == 0)
			lead += p.member().mmr * float64(1-2*team)
			valid = valid && taken[team][p.role] <= s.roleSeats[p.role] && second>>(i-p.Player)&1 == team
		}
		overall, lanes := 0.0, 0.0
		for role := range s.roleSeats {
			overall, lanes = overall+float64(filled[0][role]-filled[1][role]), lanes+math.Abs(float64(filled[0][role]-filled[1][role]))
		}
		if valid {
			least = min(least, math.Abs(lead)/float64(s.teamSize)/s.prices.GapUnit+s.prices.UnevenAutofill*(math.Abs(overall)+lanes)/2+
				s.prices.UnevenParties*float64(unevenness(&parties[0], &parties[1])))
		}
	}
	return least
}

func TestSeatsAndSidesAgainstBruteForce(t *testing.T) {
	seeds, seated := 1500, 0
	if testing.Short() {
		seeds = 100
	}
	for seed := range uint64(seeds) {
		q, offers := randomPool(rand.New(rand.NewPCG(seed, 0)))
		s := newSeater(q, new(newShape(q)))
		solos := slices.DeleteFunc(slices.Clone(offers[1:]), func(o offer) bool { return o.entry.Size() > 1 })
		parties := slices.DeleteFunc(slices.Clone(offers[1:]), func(o offer) bool { return o.entry.Size() == 1 })
		name := fmt.Sprintf("seed %d, %d of %v", seed, q.Teams, q.Roles)

		ok, want := s.seat(offers[0], solos, parties, 3+2*(q.Credit.Secondary+q.Credit.Autofill), math.Inf(1)), cheapest(&s, offers)
		if ok == math.IsInf(want, 1) || ok && math.Abs(s.cost-want) > 1e-6 {
			t.Errorf("%s: seated %v at %v, want %v", name, ok, s.cost, want)
		}
		if seated += one(ok); ok && q.Teams == 2 {
			if got, want := s.chooseSides().cost, levelest(&s); math.Abs(got-want) > 1e-6 {
				t.Errorf("%s: sides cost %v, want %v", name, got, want)
			}
		}
	}
	if seated < seeds/2 || seated == seeds {
		t.Errorf("%d of the pools could be seated, which leaves a case untested", seated)
	}
}
