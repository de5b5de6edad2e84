package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

// arrive queues tickets of a crowd, with so many players in all.
func (p *pool) arrive(c crowd, players int) {
	for players > 0 {
		var friends []domain.Player
		for len(friends) == 0 || len(friends) < min(players, p.MaxParty) && c.Float64() < c.parties {
			friends = append(friends, c.player(0))
			friends[len(friends)-1].ID, friends[len(friends)-1].LatencyMS = "", 30
		}
		if t, err := p.admit(friends...); err == nil {
			p.enqueue(t)
			players -= len(friends)
		}
	}
}

func TestLargeShapesMatchAndAreLevel(t *testing.T) {
	t.Parallel()
	many := func(role string, n int) string { return role + string(slices.Repeat([]byte(", "+role), n-1)) }
	for _, shape := range []struct {
		name, keys string
		gap        float64
	}{
		{"100 solos", "teams: 100, team_size: 1", 5000},
		{"200 solos", "teams: 200, team_size: 1", 5000},
		{"32 against 32 with roles", fmt.Sprintf("max_party: 4, roles: [%s, %s, %s, %s]", many("a", 12), many("b", 8), many("c", 8), many("d", 4)), 3},
		{"ten duos", "teams: 10, team_size: 2", 150},
		{"5 against ten teams of 15", "max_party: 5, sides: [{name: few, team_size: 5}, {name: many, team_size: 15, count: 10}]", 15},
		{"100 against 100", "team_size: 100, max_party: 16", 3},
		{"fifty fours", "teams: 50, team_size: 4, max_party: 4", 150},
	} {
		t.Run(shape.name, func(t *testing.T) {
			p := newPool(t, shape.keys)
			c := crowd{Rand: rand.New(rand.NewPCG(1, 0)), queue: p.Queue, parties: 0.3, spread: 100}
			for range 30 {
				p.arrive(c, p.MatchSeats()/5)
				p.tick()
			}
			p.wait(time.Minute)
			sum := 0.0
			for _, m := range p.matches {
				sum += gap(m.teams, seat.rating)
			}
			if len(p.matches) < 5 || sum/float64(len(p.matches)) > shape.gap {
				t.Errorf("%d matches of players for 6, with a mean gap of %.1f", len(p.matches), sum/float64(len(p.matches)))
			}
		})
	}
}

func TestALargeLobbyStartsWithJustEnough(t *testing.T) {
	t.Parallel()
	shapes := []string{
		"teams: 20, team_size: 3, max_party: 3", "teams: 25, team_size: 4, max_party: 4", "team_size: 16, max_party: 16", "team_size: 32, max_party: 6",
		"teams: 10, team_size: 2", "teams: 8, team_size: 5, max_party: 5", "max_party: 5, sides: [{name: few, team_size: 5}, {name: many, team_size: 15, count: 10}]",
		"roles: [a, a, a, a, b, b, b, c, c, c, d, e], max_party: 4", "teams: 8, roles: [a, b, c], max_party: 3", "teams: 12, roles: [a, b, b, c], max_party: 2",
	}
	forSeeds(t, 100, func(r *rand.Rand) error {
		keys := oneOf(r, shapes...) + oneOf(r, "", ", autofill: false")
		p := poolOf(paidUp + wide + keys)
		c := newCrowd(r, p.Queue, 0)
		c.parties *= 2
		for _, players := range c.lobby() {
			p.add(players...)
		}
		if len(p.drain(10*time.Second)) != 1 {
			return fmt.Errorf("%s: no match of %d tickets that make one", keys, len(p.waiting))
		}
		return p.err
	})
}

func TestABusyQueueNeverStartsShort(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{
		"teams: 20, team_size: 3, max_party: 3, min_teams: {steps: {0s: 20, 60s: 12}}", "teams: 20, team_size: 3, max_party: 3, min_teams: 12",
		"team_size: 5, min_team_size: {steps: {0s: 5, 20s: 3}}", "min_team_size: 3", "teams: 8, team_size: 1, min_teams: 2",
	} {
		p := newPool(t, keys)
		c := crowd{Rand: rand.New(rand.NewPCG(1, 0)), queue: p.Queue, parties: 0.2, spread: 100}
		for range 120 {
			p.arrive(c, p.MatchSeats()/2)
			p.tick()
		}
		short := slices.DeleteFunc(slices.Clone(p.matches), func(m match) bool { return len(m.Seats) == p.MatchSeats() })
		if len(p.matches) < 45 || len(short) > 0 {
			t.Errorf("%s: %d of %d matches are short: %v", keys, len(short), len(p.matches), short[:min(len(short), 2)])
		}
	}
}

func TestANightQueueStartsShortAndEven(t *testing.T) {
	t.Parallel()
	const smaller, fewer = ", min_team_size: {steps: {0s: %d, 1m: %d}}", ", min_teams: {steps: {0s: %d, 1m: %d}}"
	for _, night := range []struct {
		keys          string
		parties, want []int // beside solos; and the teams' sizes, sorted
	}{
		{"team_size: 5" + fmt.Sprintf(smaller, 5, 1), nil, []int{3, 3}},
		{"max_party: 2" + fmt.Sprintf(smaller, 5, 2), nil, []int{3, 4}},
		{"team_size: 5, max_party: 3" + fmt.Sprintf(smaller, 5, 1), []int{3}, []int{3, 3}},
		{"team_size: 5, max_party: 3" + fmt.Sprintf(smaller, 5, 1), []int{2, 2, 3}, []int{4, 4}},
		{"team_size: 5, max_party: 3" + fmt.Sprintf(smaller, 5, 1), []int{2, 2, 2}, []int{4, 4}},
		{"teams: 4, team_size: 4" + fmt.Sprintf(smaller, 4, 1), nil, []int{2, 2, 3, 3}},
		{"team_size: 20, max_party: 4" + fmt.Sprintf(smaller, 20, 2), []int{4, 4, 4}, []int{9, 9}},
		{"teams: 6, team_size: 3, max_party: 3" + fmt.Sprintf(fewer, 6, 3), []int{2, 3}, []int{0, 0, 3, 3, 3, 3}},
	} {
		p, players := newPool(t, night.keys), 0
		for _, size := range night.want {
			players += size
		}
		for _, size := range night.parties {
			p.add(party(size, player(1500))...)
			players -= size
		}
		for i := range players {
			p.solos(float64(1480 + 7*i))
		}
		m := p.only(t)
		if got := slices.Sorted(slices.Values(m.sizes())); !slices.Equal(got, night.want) || m.Cost.OpenSeats == 0 || m.at.Sub(epoch) > 2*time.Minute {
			t.Errorf("%s: want teams of %v soon after 1m, got %v", night.keys, night.want, m)
		}
	}
}

func TestSeatsAreWeighedByTheirRole(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+wide+"roles: [tank, sup], max_team_gap: 0")
	both := with(domain.Player{LatencyMS: 30}, `"roles": ["tank", "sup"], "role_mmr": {"tank": 2000, "sup": 1000}`)
	p.add(both)
	p.add(both)
	p.add(player(1000, "tank"))
	p.add(player(2000, "sup"))
	if m := p.only(t); m.Cost.Roles > 0 {
		t.Errorf("got %v", m)
	}
}

func TestAShortStartLeavesOutThoseTooNewForIt(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+wide+"teams: 1, team_size: 200, relax_by: newest, min_team_size: {steps: {0s: 175, 15s: 100}}")
	p.solos(slices.Repeat([]float64{1400, 1600}, 50)...)
	p.wait(14 * time.Second)
	p.solos(slices.Repeat([]float64{1500}, 30)...)
	if matches := p.wait(time.Second); len(matches) != 1 || len(matches[0].Seats) != 100 {
		t.Errorf("got %d matches, and %d tickets wait", len(matches), len(p.waiting))
	}
}
