package actors_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

var twinRounds = flag.Int("twins", 2, "play each kind of game so many times against its twin")

// genres have every kind of shape, rule and site between them.
var genres = []string{
	"sites: [iad, fra, nrt, syd], team_size: 3, max_party: 3",
	`sites: ["*"], team_size: 1, extra_ping: {steps: {0s: 10, 9s: 80}}, max_ping: {start: 60, per_second: 5}, relax_by: newest`,
	"teams: 12, team_size: 3, max_party: 3, min_teams: {steps: {0s: 12, 10s: 5}}",
	"teams: 30, team_size: 1, min_teams: 10, sites: [iad, fra]",
	"max_party: 3, sides: [{name: hunters, roles: [hunter, hunter, medic]}, {name: monster, roles: [monster]}], autofill: false",
	"team_size: 4, max_party: 2, min_team_size: {steps: {0s: 4, 8s: 2}}, max_size_gap: 1, backfill: {auto: 10s}",
	"roles: [tank, dps, heal], max_team_gap: {start: 5, per_second: 2, max: 60}, max_lane_gap: {steps: {0s: 100, 7s: 300}}, max_party_difference: 0",
	"team_size: 1, sides: [white, black], rematch: {last: 2, until: 12s}, max_team_gap: {steps: {0s: 20, 15s: 100}}",
	"team_size: 3, constraints: [{same: version}, {overlap: modes}, {distinct: hero, within: team}], avoid: {within: team, until: 10s}",
	"team_size: 2, relax_by: newest, constraints: [{near: level, max: {start: 2, per_second: 1}}, {count: version, is: old, max: 1, until: 9s}, {same: hero, cost: 1}]",
	"teams: 3, team_size: 2, rematch: {last: 1, max_shared: 2}, constraints: [{level: level, max: 3}, {count: modes, is: z, min: 1, within: team}], mutual_windows: true",
}

func genrePlayer(r *rand.Rand, q *domain.Queue, id, population int, spread float64) domain.Player {
	mmr := func() float64 { return math.Round(min(max(0, 1500+spread*r.NormFloat64()), 5000)) }
	p := domain.Player{ID: fmt.Sprint("p", id), MMR: new(mmr()), LatencyMS: float64(10 + r.IntN(40)), Tags: map[string]domain.Tag{
		"version": {Values: []string{oneOf(r, "new", "new", "old")}}, "hero": {Values: []string{fmt.Sprint("h", r.IntN(5))}},
		"modes": {Values: oneOf(r, []string{"x"}, []string{"y", "x"}, []string{"z", "y"}), List: true}, "level": {Number: new(float64(r.IntN(20)))},
	}}
	if roles := q.RoleNames(); len(roles) > 0 {
		p.Roles, p.RoleMMR = []string{oneOf(r, roles...), oneOf(r, roles...)}, oneOf(r, nil, map[string]float64{oneOf(r, roles...): mmr()})
	}
	if len(q.Sites) > 0 {
		p.Pings = map[string]float64{"iad": float64(10 + r.IntN(200))}
		for range 3 {
			p.Pings[oneOf(r, "fra", "nrt", "syd")] = float64(10 + r.IntN(200))
		}
	}
	switch r.IntN(20) {
	case 0:
		p.Avoid = []string{fmt.Sprint("p", r.IntN(population)), fmt.Sprint("p", r.IntN(population))}
	case 1:
		p.Requires = map[string][]string{"version": p.Tags["version"].Values}
	}
	return p
}

// genreGame has players who come back. Some games have a burst that needs several stripes.
func genreGame(seed int) (domain.Rules, []domain.Arrival) {
	r := rand.New(rand.NewPCG(uint64(seed), 0))
	keys := []string{genres[seed%len(genres)], "patience: " + []string{"2s", "12s"}[seed/len(genres)%2], "timeout: " + oneOf(r, "20s", "45s"), "bands: {relearn: 2s}", "credit: {nearest: 16}"}
	game := rules(strings.Join(keys, ", "))
	count, gap := 150, oneOf(r, 100*time.Millisecond, 700*time.Millisecond, 2*time.Second)
	if seed%7 == 6 {
		count, gap = 2500, time.Millisecond
	}
	q, population := game.Queues["ranked"], max(30, int(float64(min(count, int(time.Minute/gap)))*oneOf(r, 1.5, 4)))
	parties, spread, at := oneOf(r, 0.0, 0.3), oneOf(r, 60.0, 300), epoch
	arrivals := make([]domain.Arrival, count)
	for i := range arrivals {
		at = at.Add(time.Duration(r.ExpFloat64() * float64(gap)).Truncate(time.Millisecond))
		a := domain.Arrival{TicketRequest: domain.TicketRequest{ID: fmt.Sprint("t", i), Region: "EU"}, QueuedAt: at}
		if r.IntN(10) == 0 {
			a.CancelAt = at.Add(time.Duration(r.IntN(20)) * 350 * time.Millisecond)
		}
		for id := r.IntN(population); len(a.Players) == 0 || len(a.Players) < q.MaxParty && r.Float64() < parties; id++ {
			a.Players = append(a.Players, genrePlayer(r, q, id, population, spread))
		}
		arrivals[i] = a
	}
	return game, arrivals
}

func TestEveryGenreMatchesAsItsTwinDoes(t *testing.T) {
	t.Parallel()
	rounds, matches := *twinRounds, make([]int, len(genres))
	if testing.Short() {
		rounds = 1
	}
	for seed := range rounds * len(genres) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			game, arrivals := genreGame(seed)
			report, twin := play(t, actors.Options{Rules: game, Workers: 1}.Sleepless(), domain.LayoutSingle, arrivals)
			matches[seed%len(genres)] += len(report.Matches)
			for i, layout := range []domain.Layout{layouts[seed%3], domain.LayoutMerged} {
				wantTwin(t, actors.Options{Rules: game, Workers: workers[(seed/3+i)%len(workers)]}, layout, arrivals, twin)
			}
		})
	}
	for i, n := range matches {
		if n == 0 && rounds > 1 {
			t.Errorf("no match formed under %s", genres[i])
		}
	}
}
