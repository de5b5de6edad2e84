package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

func TestFreshTickets(t *testing.T) {
	t.Parallel()
	t.Run("that are alike match at once", func(t *testing.T) {
		p := newPool(t, "")
		p.solos(slices.Repeat([]float64{1500}, 10)...)
		if matches := p.wait(time.Second); len(matches) != 1 {
			t.Errorf("got %v", matches)
		}
	})
	t.Run("that are far apart wait", func(t *testing.T) {
		p := newPool(t, "")
		p.solos(slices.Repeat([]float64{1000, 1800}, 5)...)
		if matches := p.wait(time.Minute); len(matches) > 0 {
			t.Errorf("got %v", matches)
		}
	})
}

func TestLimitsFollowTheOldestOrTheNewest(t *testing.T) {
	t.Parallel()
	limits := []string{
		"max_team_gap: {steps: {0s: 20, 30s: 100}}", "max_team_gap: {start: 70, per_second: 1}", "max_lane_gap: {steps: {0s: 99, 30s: 100}}",
		"constraints: [{near: level, max: {start: 0, per_second: 1}}]", "constraints: [{level: level, max: {steps: {0s: 0, 30s: 30}}}]",
		"constraints: [{same: level, until: 30s}]", "avoid: {until: 30s}", "rematch: {last: 1, until: 30s}",
	}
	for _, limit := range limits {
		for by, want := range map[string]time.Duration{"oldest": 30 * time.Second, "newest": 40 * time.Second} {
			p := newPool(t, paidUp+wide+"team_size: 1, relax_by: "+by+", "+limit)
			p.played([]string{"a"}, []string{"b"})
			first := with(player(1500), `"id": "a", "tags": {"level": 0}`)
			if p.Avoid.Until > 0 {
				first.Avoid = []string{"b"}
			}
			p.add(first)
			p.wait(10 * time.Second)
			p.add(with(player(1600), `"id": "b", "tags": {"level": 30}`))
			if m := p.only(t); m.at.Sub(epoch) != want {
				t.Errorf("%s by the %s: got %v, want it at %v", limit, by, m, want)
			}
		}
	}
}

// TestALimitBlocksNoMatchBehindIt hides a match among other tickets, under limits that it just keeps.
func TestALimitBlocksNoMatchBehindIt(t *testing.T) {
	t.Parallel()
	shapes := []string{"max_party: 2", "team_size: 5, max_party: 3", "team_size: 4", "team_size: 3", "roles: [a, b, b]", "teams: 3, team_size: 2", "teams: 3, team_size: 3", "team_size: 6"}
	forSeeds(t, 100, func(r *rand.Rand) error {
		keys := paidUp + wide + oneOf(r, shapes...) + oneOf(r, "", ", autofill: false")
		free := poolOf(keys)
		c := newCrowd(r, free.Queue, 0)
		c.spread = 300
		tickets := c.lobby()
		for _, players := range tickets {
			free.add(players...)
		}
		hidden, judge := free.drain(settled)[0].teams, free.referee()
		limits := []string{
			fmt.Sprintf("max_team_gap: %.3f", gap(hidden, seat.rating)+0.001), fmt.Sprint("max_lane_gap: ", judge.worstPair(hidden, laneGap)),
			fmt.Sprint("max_party_difference: ", judge.worstPair(hidden, partyDifference)),
		}
		for _, limit := range c.some(limits...) {
			keys += ", " + limit
		}
		for len(tickets) < 20 {
			tickets = append(tickets, c.lobby()[0])
		}
		p := poolOf(keys + ", relax_by: " + string(oneOf(r, domain.RelaxByOldest, domain.RelaxByNewest)))
		for _, i := range r.Perm(len(tickets)) {
			p.add(tickets[i]...)
		}
		for len(p.matches) == 0 && p.now.Sub(epoch) < 10*time.Second {
			p.tick()
		}
		if len(p.matches) == 0 {
			return fmt.Errorf("%s: no match, though there is %v", keys, match{teams: hidden, at: epoch})
		}
		return p.err
	})
}

func TestANewTicketBlocksNoMatchOfOldOnes(t *testing.T) {
	t.Parallel()
	p := newPool(t, paidUp+wide+"team_size: 1, relax_by: newest, max_team_gap: {steps: {0s: 5, 30s: 100}}")
	p.solos(1500, 1600)
	p.wait(29 * time.Second)
	between := p.add(player(1550))
	if matches := p.wait(time.Second); len(matches) != 1 || matches[0].has(between) {
		t.Errorf("got %v", matches)
	}
}

func TestLimitsDoNotStarveALargeShape(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{
		"teams: 20, team_size: 3, max_party: 3, max_party_difference: 0", "teams: 10, team_size: 4, max_party: 4, max_team_gap: 20",
		"team_size: 32, max_party: 4, max_lane_gap: 15", "teams: 6, roles: [a, b, c], max_party: 2, max_lane_gap: 150, autofill: false",
		"team_size: 32, max_party: 4, min_team_size: 4, min_players: 20, max_size_gap: 0, max_team_gap: 1",
	} {
		p := newPool(t, paidUp+wide+keys)
		players := 3 * p.MatchSeats()
		if p.MinTeamSize != nil {
			players = p.MatchSeats() / 2
		}
		p.arrive(crowd{Rand: rand.New(rand.NewPCG(1, 0)), queue: p.Queue, parties: 0.3, spread: 100}, players)
		if len(p.drain(20*time.Second)) == 0 {
			t.Errorf("%s: no match among %d players", keys, players)
		}
	}
}
