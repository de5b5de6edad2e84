package search_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/domain"
)

// A plot is a line-up that is being made up, and the keys of rules that it keeps.
type plot struct {
	*rand.Rand
	teams             [][]domain.Player
	keys, constraints []string
}

func (p *plot) tagEach(name string, value func(team, seat int) domain.Tag) {
	for team := range p.teams {
		for seat := range p.teams[team] {
			p.teams[team][seat].Tags[name] = value(team, seat)
		}
	}
}

func words(values ...string) domain.Tag { return domain.Tag{Values: values, List: len(values) > 1} }

func number(x float64) domain.Tag { return domain.Tag{Number: &x} }

// zeroSum returns so many numbers of some spread whose mean is 0.
func (p *plot) zeroSum(count int, spread float64) []float64 {
	numbers, sum := make([]float64, count), 0.0
	for i := range count - 1 {
		numbers[i] = math.Round(spread * p.NormFloat64() / 2)
		sum += numbers[i]
	}
	numbers[count-1] = -sum
	p.Shuffle(count, func(i, k int) { numbers[i], numbers[k] = numbers[k], numbers[i] })
	return numbers
}

// plantings each give a line-up what it takes to keep one rule, and add that rule.
var plantings = []func(*plot){
	func(p *plot) {
		p.keys = append(p.keys, "max_team_gap: 12")
		for _, team := range p.teams {
			for seat, lead := range p.zeroSum(len(team), 120) {
				team[seat].MMR = new(1500 + lead)
			}
		}
	},
	func(p *plot) {
		p.constraints = append(p.constraints, "{level: gear, max: 4}")
		for _, team := range p.teams {
			for seat, lead := range p.zeroSum(len(team), 100) {
				team[seat].Tags["gear"] = number(500 + lead)
			}
		}
	},
	func(p *plot) {
		p.constraints = append(p.constraints, "{near: rank, max: 9, within: team}")
		lowest := p.Perm(40)
		p.tagEach("rank", func(team, _ int) domain.Tag { return number(float64(lowest[team] + p.IntN(8))) })
	},
	func(p *plot) {
		p.constraints = append(p.constraints, "{same: tongue, within: team}")
		p.tagEach("tongue", func(team, _ int) domain.Tag { return words(fmt.Sprint("l", team%3)) })
	},
	func(p *plot) {
		p.constraints = append(p.constraints, "{overlap: maps}")
		shared := fmt.Sprint("m", p.IntN(6))
		p.tagEach("maps", func(_, _ int) domain.Tag { return words(fmt.Sprint("m", p.IntN(6)), shared) })
	},
	func(p *plot) {
		p.constraints = append(p.constraints, "{distinct: hero, within: team}")
		p.tagEach("hero", func(team, seat int) domain.Tag { return words(fmt.Sprint("h", (team+seat)%(len(p.teams[0])+1))) })
	},
	func(p *plot) {
		p.constraints = append(p.constraints, "{count: job, is: medic, min: 1, max: 1, within: team}")
		p.tagEach("job", func(_, seat int) domain.Tag { return words([]string{"medic", "scout"}[min(seat, 1)]) })
	},
}

// plant returns the tickets of a line-up that keeps some rules, and the keys of those.
func plant(r *rand.Rand, teams, size, maxParty int, rules []int) (tickets [][]domain.Player, keys string) {
	p := plot{Rand: r, keys: []string{fmt.Sprintf("teams: %d, team_size: %d, max_party: %d", teams, size, maxParty)}}
	for range teams {
		team := make([]domain.Player, size)
		for seat := range team {
			team[seat] = player(math.Round(1500 + 100*r.NormFloat64()))
			team[seat].Tags = map[string]domain.Tag{}
		}
		p.teams = append(p.teams, team)
	}
	for _, i := range rules {
		plantings[i](&p)
	}
	for _, team := range p.teams {
		for len(team) > 0 {
			friends := min(len(team), oneOf(r, 1, 1, 1+r.IntN(maxParty)))
			tickets, team = append(tickets, team[:friends]), team[friends:]
		}
	}
	return tickets, strings.Join(append(p.keys, "constraints: ["+strings.Join(p.constraints, ", ")+"]"), ", ")
}

// findsAMatch queues some tickets at once, in any order.
func findsAMatch(r *rand.Rand, keys string, tickets [][]domain.Player) error {
	p := poolOf(paidUp + wide + keys)
	for _, i := range r.Perm(len(tickets)) {
		p.add(tickets[i]...)
	}
	for len(p.matches) == 0 && p.now.Sub(epoch) < 40*time.Second {
		p.tick()
	}
	if len(p.matches) == 0 {
		return fmt.Errorf("%s: no match among %d tickets that hold one", keys, len(tickets))
	}
	return p.err
}

func TestAPlantedLineupIsFound(t *testing.T) {
	t.Parallel()
	shapes := [][2]int{{2, 3}, {2, 5}, {2, 8}, {8, 2}, {4, 4}, {2, 9}, {3, 12}, {6, 3}, {2, 30}, {12, 3}}
	forSeeds(t, 200, func(r *rand.Rand) error {
		shape := oneOf(r, shapes...)
		maxParty, rules := min(shape[1], 1+r.IntN(4)), r.Perm(len(plantings))[:1+r.IntN(3)]
		tickets, keys := plant(r, shape[0], shape[1], maxParty, rules)
		for range oneOf(r, 0, 0, 2) {
			decoys, _ := plant(r, shape[0], shape[1], maxParty, rules)
			tickets = append(tickets, decoys[:len(decoys)/2]...)
		}
		return findsAMatch(r, keys, tickets)
	})
}

func TestThreeTeamsWithPartiesMeetLaneByLane(t *testing.T) {
	t.Parallel()
	forSeeds(t, 10, func(r *rand.Rand) error {
		lanes := (&plot{Rand: r}).zeroSum(12, 200)
		var tickets [][]domain.Player
		for range 3 {
			var team []domain.Player
			for _, lane := range r.Perm(len(lanes)) {
				team = append(team, player(2000+lanes[lane]+float64(r.IntN(40))))
			}
			tickets = slices.Concat(tickets, [][]domain.Player{team[:4], team[4:6]}, slices.Collect(slices.Chunk(team[6:], 1)))
		}
		return findsAMatch(r, "teams: 3, team_size: 12, max_party: 4, max_lane_gap: 50", tickets)
	})
}
