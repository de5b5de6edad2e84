package search_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

func TestFillPlayersMakeEvenTeams(t *testing.T) {
	t.Parallel()
	p := newPool(t, "")
	p.solos(1093, 1432, 1473, 1499, 1531, 1586, 1596, 1630, 1658, 2200)
	if m := p.only(t); gap(m.teams, seat.rating) > 1.5 {
		t.Errorf("the teams are %v apart: %v", gap(m.teams, seat.rating), m)
	}
}

func TestClosePairsShareALane(t *testing.T) {
	t.Parallel()
	forSeeds(t, 40, func(r *rand.Rand) error {
		p, jitter := poolOf(""), r.IntN(2)
		for _, i := range r.Perm(10) {
			p.solos(float64(1100 + i/2*200 + i%2*10 + jitter*r.IntN(8)))
		}
		if matches := p.drain(p.Timeout); len(matches) != 1 || laneGap(matches[0].teams[0], matches[0].teams[1]) > 20 {
			return fmt.Errorf("got %v", matches)
		}
		return p.err
	})
}

func TestStrongAndWeakAreSpreadBetweenEqualSplits(t *testing.T) {
	t.Parallel()
	for _, shape := range []string{"team_size: 4", "roles: [a, b, c, d]", "team_size: 4, credit: {lanes: 0}"} {
		forSeeds(t, 10, func(r *rand.Rand) error {
			p, mmrs := poolOf(wide+"patience: 1ms, "+shape), []float64{1000, 1000, 1500, 1500, 1500, 1500, 2000, 2000}
			for _, i := range r.Perm(len(mmrs)) {
				p.solos(mmrs[i])
			}
			strays := func(s seat) float64 { return math.Abs(s.mmr - 1500) }
			if matches := p.drain(time.Minute); len(matches) != 1 || gap(matches[0].teams, seat.rating) != 0 || gap(matches[0].teams, strays) != 0 {
				return fmt.Errorf("%s: got %v", shape, matches)
			}
			return p.err
		})
	}
}

func TestNewcomersAreSpread(t *testing.T) {
	t.Parallel()
	for _, shape := range []string{"", ", team_size: 5"} {
		p := newPool(t, "rating: openskill"+shape)
		for i := range 10 {
			id := fmt.Sprint("p", i)
			if i < 5 {
				p.standings[id] = search.Standing{Games: 200, Uncertainty: 60}
			}
			p.add(with(player(1500), `"id": %q`, id))
		}
		m := p.only(t)
		if veterans := 5 * mean(m.teams[0], func(s seat) float64 { return float64(s.standings[0].Games / 200) }); math.Abs(veterans-2.5) > 0.6 {
			t.Errorf("a team has %v of the five veterans: %v", veterans, m)
		}
	}
}

// fairest is the least gap of the splits whose roles and parties suit the players as well as the match's do.
func (r referee) fairest(m match) float64 {
	offRole := func(teams [][]seat) (n [2]int) {
		for _, s := range slices.Concat(teams...) {
			if fit := s.who().Fit(s.role); fit != domain.FitPrimary {
				n[slices.Index([]domain.Fit{domain.FitSecondary, domain.FitAutofill}, fit)]++
			}
		}
		return n
	}
	had, uneven, best := offRole(m.teams), r.worstPair(m.teams, partyDifference), gap(m.teams, seat.rating)
	suits := func(s seat) bool { return s.who().Fit(s.role) != domain.FitAutofill }
	for teams := range r.splits(m.everyone()) {
		if gap(teams, seat.rating) >= best || r.worstPair(teams, partyDifference) > uneven {
			continue
		}
		for range r.seatings(teams, suits) {
			if now := offRole(teams); now[0] <= had[0] {
				best = gap(teams, seat.rating)
				break
			}
		}
	}
	return best
}

// A lobby is exactly one match's players, each of whom picked the seat that they were drawn for.
func (c crowd) lobby() (tickets [][]domain.Player) {
	for _, team := range c.queue.Shape() {
		var players []domain.Player
		for i := range team.Seats {
			p := player(c.mmr())
			if roles := team.Roles; len(roles) > 0 {
				p = oneOf(c.Rand, p, player(*p.MMR, roles[i]), player(*p.MMR, roles[i], oneOf(c.Rand, roles...)),
					with(p, `"primary_role": "", "roles": [%q, %q]`, roles[i], oneOf(c.Rand, roles...)))
			}
			players = append(players, p)
		}
		c.Shuffle(len(players), func(i, k int) { players[i], players[k] = players[k], players[i] })
		for len(players) > 0 {
			size := 1
			for size < min(len(players), c.queue.MaxParty) && c.Float64() < c.parties/2 {
				size++
			}
			tickets, players = append(tickets, players[:size]), players[size:]
		}
	}
	c.Shuffle(len(tickets), func(i, k int) { tickets[i], tickets[k] = tickets[k], tickets[i] })
	return tickets
}

func TestSidesAreTheFairestThatPicksAllow(t *testing.T) {
	t.Parallel()
	shapes := []string{
		"max_party: 2", "max_party: 2", "team_size: 3, max_party: 2", "team_size: 5, max_party: 3", "team_size: 8, max_party: 4", "roles: [a, b, b, c, c, c], max_party: 3",
		"roles: [a, a, b, b, c, c, d, e]", "teams: 3, team_size: 3", "teams: 4, team_size: 3", "teams: 3, roles: [a, b, c]", "teams: 6, team_size: 2", "teams: 3, team_size: 4",
		"sides: [{name: few, team_size: 3}, {name: many, team_size: 7}]",
	}
	forSeeds(t, 200, func(r *rand.Rand) error {
		shape := oneOf(r, shapes...)
		p := poolOf(paidUp + wide + "autofill: false, " + shape)
		c := newCrowd(r, p.Queue, 0)
		c.spread = 200
		for _, players := range c.lobby() {
			p.add(players...)
		}
		matches := p.drain(settled)
		if len(matches) != 1 {
			return fmt.Errorf("%s: got %d matches", shape, len(matches))
		} else if got, want := gap(matches[0].teams, seat.rating), p.referee().fairest(matches[0]); got > want+1 { // close lanes may be worth that much
			return fmt.Errorf("%s: the teams are %.2f apart, and could be %.2f: %v", shape, got, want, matches[0])
		}
		return p.err
	})
}

func TestATeamsIndexSaysNothing(t *testing.T) {
	t.Parallel()
	for _, shape := range []string{"team_size: 1", "team_size: 1, sides: [white, black]", "team_size: 2, max_party: 2", "teams: 3, team_size: 1"} {
		r, p := rand.New(rand.NewPCG(1, 0)), newPool(t, shape)
		for range 1000 * p.Seats() {
			p.add(party(1+r.IntN(p.Seats()), player(1000+1000*r.Float64()))...)
			p.tick()
		}
		measures := map[string]func(seat) float64{
			"MMR": seat.rating, "age": func(s seat) float64 { return float64(s.entry.Seq) }, "party size": func(s seat) float64 { return float64(len(s.players)) },
		}
		for name, of := range measures {
			lead, unequal := 0.0, 0.0
			for _, m := range p.matches {
				if first, second := mean(m.teams[0], of), mean(m.teams[1], of); first != second {
					lead, unequal = lead+math.Copysign(1, first-second), unequal+1
				}
			}
			if len(p.matches) < 300 || math.Abs(lead) > 3.5*math.Sqrt(unequal) {
				t.Errorf("%s: in %s the first team leads by %v, in %v of %d matches", shape, name, lead, unequal, len(p.matches))
			}
		}
	}
}

func TestNamedSidesEvenOut(t *testing.T) {
	t.Parallel()
	for _, shape := range []string{"team_size: 1", "team_size: 2"} {
		r, p := rand.New(rand.NewPCG(1, 0)), newPool(t, paidUp+wide+"sides: [white, black], "+shape)
		const players, rounds = 20, 100
		for range rounds {
			for id := range players {
				p.add(with(player(1000+1000*r.Float64()), `"id": "p%d"`, id))
			}
			p.drain(time.Minute)
		}
		for id, standing := range p.standings {
			// Coins would leave some player about 20 out.
			if games := standing.Sides.Games; games["white"]+games["black"] != rounds || max(games["white"], games["black"]) > rounds/2+4 {
				t.Errorf("%s: %s had %v", shape, id, games)
			}
		}
	}
}

func TestTeamsRatedByRoleAreLevelledByTheirRolesToo(t *testing.T) {
	t.Parallel()
	const matches, mostGap = 100, 1.5
	r := rand.New(rand.NewPCG(1, 0))
	gaps := 0.0
	for range matches {
		p := newPool(t, paidUp+wide+"roles: [a, b, c]")
		for range 6 {
			const ratings = `"role_mmr": {"a": %d, "b": %d, "c": %d}`
			p.add(with(player(1500), ratings, 1400+r.IntN(200), 1400+r.IntN(200), 1400+r.IntN(200)))
		}
		teams := p.only(t).teams
		lead := 0.0
		for i := range 3 {
			lead += teams[0][i].rating() - teams[1][i].rating()
		}
		gaps += math.Abs(lead) / 3
	}
	if mean := gaps / matches; mean > mostGap {
		t.Errorf("the teams are %.2f apart on average", mean)
	}
}
