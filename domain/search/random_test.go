package search_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/muster/muster/domain"
)

// A game is a random queue and its traffic.
type game struct {
	keys     []string
	failing  []string
	history  [][][]string // earlier matches
	arrivals []arrival
}

type arrival struct {
	at      time.Duration
	players []domain.Player
}

// smallShapes can be brute-forced.
var smallShapes = []string{
	"team_size: 1", "team_size: 2, max_party: 2", "team_size: 3, max_party: 3", "teams: 1, team_size: 4, max_party: 3",
	"teams: 3, team_size: 2, max_party: 2", "teams: 4, team_size: 1",
	"roles: [a, b], max_party: 2", "roles: [a, b, c], max_party: 3", "roles: [a, b, b], max_party: 2", "teams: 1, roles: [a, b, c, c], max_party: 4",
	"teams: 3, roles: [a, b], max_party: 2", "team_size: 2, max_party: 2, sides: [red, blue]",
	"max_party: 3, sides: [{name: red, roles: [a, a, b]}, {name: blue, roles: [c]}]",
	"max_party: 2, sides: [{name: red, team_size: 2, count: 2}, {name: blue, team_size: 1}]",
	"max_party: 2, sides: [{name: red, roles: [a, b]}, {name: blue, team_size: 3}]",
	"max_party: 2, sides: [{name: red, roles: [a, b]}, {name: blue, roles: [b, a]}]",
}

// largeShapes cannot.
var largeShapes = []string{
	"max_party: 2", "team_size: 5, max_party: 5", "roles: [a, b, b, c, c], max_party: 3", "teams: 6, team_size: 3, max_party: 3", "teams: 24, team_size: 1",
	"roles: [a, a, a, b, b, b, b, c, c, c], max_party: 4", "max_party: 4, sides: [{name: red, team_size: 4, count: 4}, {name: blue, roles: [a, b]}]",
}

// rising is a maximum that ends near a value.
func rising(r *rand.Rand, value int) string {
	return oneOf(r, fmt.Sprint(value), fmt.Sprintf("{start: 0, per_second: %v, max: %d}", float64(value)/4, value), fmt.Sprintf("{steps: {0s: %d, %s: %d}}", value/2, moment(r), value))
}

func falling(r *rand.Rand, from, to int) string {
	return oneOf(r, fmt.Sprint(to), fmt.Sprintf("{steps: {0s: %d, %s: %d}}", from, moment(r), to))
}

// moment is a wait that a game's tickets reach early, or never.
func moment(r *rand.Rand) string { return oneOf(r, "2s", "5s", "7s", "1h") }

func randomConstraint(r *rand.Rand, q *domain.Queue) string {
	c := oneOf(r, "same: version", "overlap: modes", "overlap: modes, min: "+falling(r, 3, 1+r.IntN(2)), "distinct: hero",
		"count: class, is: medic, min: "+falling(r, 2, 1), "count: class, is: Medic, max: "+rising(r, 2), "count: modes, is: x, min: 1, max: 2",
		"near: level, max: "+rising(r, 12), "level: level, max: "+rising(r, oneOf(r, 1, 4)))
	scopes := []string{"", "", ", within: team"}
	for _, side := range q.Sides {
		scopes = append(scopes, ", within: "+side.Name)
	}
	return "{" + c + oneOf(r, scopes...) + oneOf(r, "", "", "", ", until: "+moment(r)) + oneOf(r, "", "", "", "", ", cost: 3") + "}"
}

// randomKeys returns rules that are valid, with each kind of key now and then.
func randomKeys(r *rand.Rand, shapes []string) []string {
	shape := oneOf(r, shapes...)
	q := poolOf(shape).Queue
	for {
		keys := []string{shape, "mmr_window: " + oneOf(r, "5000", "5000", rising(r, 300)), "latency_window: " + oneOf(r, "1000", "1000", rising(r, 30))}
		maybe := func(oneIn int, key string) bool {
			chosen := r.IntN(oneIn) == 0
			if chosen {
				keys = append(keys, key)
			}
			return chosen
		}
		maybe(2, "autofill: false")
		maybe(6, "mutual_windows: true")
		maybe(3, "relax_by: newest")
		maybe(4, "max_team_gap: "+rising(r, oneOf(r, 10, 60)))
		maybe(5, "max_lane_gap: "+rising(r, oneOf(r, 40, 150)))
		maybe(6, "max_party_difference: "+rising(r, r.IntN(2)))
		maybe(4, fmt.Sprintf("sites: %s, extra_ping: %s, max_ping: %s", oneOf(r, "[iad, fra, nrt]", `["*"]`), rising(r, 60), rising(r, oneOf(r, 100, 1000))))
		maybe(3, "avoid: {within: "+oneOf(r, "match", "team")+oneOf(r, "", ", until: "+moment(r))+"}")
		maybe(5, fmt.Sprint("rematch: {last: ", 1+r.IntN(2), oneOf(r, "", ", until: "+moment(r)), oneOf(r, "", ", max_shared: 2"), "}"))
		fewer := maybe(6, "min_teams: "+falling(r, q.Teams, 1+r.IntN(q.Teams)))
		if smaller := maybe(5, "min_team_size: "+falling(r, q.Seats(), 1+r.IntN(q.Seats()))); fewer || smaller {
			maybe(3, "min_players: "+falling(r, q.MatchSeats(), 1+r.IntN(q.MatchSeats())))
			maybe(3, fmt.Sprint("max_size_gap: ", r.IntN(2)))
		}
		for constraints := []string{}; r.IntN(2) == 0; {
			keys = slices.DeleteFunc(keys, func(key string) bool { return strings.HasPrefix(key, "constraints") })
			constraints = append(constraints, randomConstraint(r, q))
			keys = append(keys, "constraints: ["+strings.Join(constraints, ", ")+"]")
		}
		if _, err := parseQueue(strings.Join(keys, ", ")); err == nil {
			return keys
		}
	}
}

// A crowd draws the players of one game.
type crowd struct {
	*rand.Rand
	queue *domain.Queue
	size  int // ids run up to it
	// These are how often a player has something, but for the spread of their MMR.
	parties, picky, byRole, spread float64
}

func newCrowd(r *rand.Rand, q *domain.Queue, size int) crowd {
	return crowd{r, q, size, oneOf(r, 0, 0.3, 0.7), oneOf(r, 0, 0, 0.3), oneOf(r, 0, 0, 0.7), oneOf(r, 30.0, 200)}
}

func (c crowd) anyID() string { return fmt.Sprint("p", c.IntN(c.size)) }

func (c crowd) mmr() float64 { return math.Round(max(0, 1500+c.spread*c.NormFloat64())) }

func (c crowd) some(values ...string) []string {
	c.Shuffle(len(values), func(i, k int) { values[i], values[k] = values[k], values[i] })
	return values[:1+c.IntN(len(values))]
}

func (c crowd) player(id int) domain.Player {
	p := domain.Player{ID: fmt.Sprint("p", id), MMR: new(c.mmr()), LatencyMS: float64(10 + c.IntN(50)), Tags: map[string]domain.Tag{}}
	if roles := c.queue.RoleNames(); len(roles) > 0 {
		if c.IntN(4) == 0 {
			p.Roles = c.some(roles...)
		} else {
			p.PrimaryRole, p.SecondaryRole = oneOf(c.Rand, append(roles, roles[0], domain.RoleFill)...), oneOf(c.Rand, "", oneOf(c.Rand, roles...))
		}
		if c.Float64() < c.byRole {
			p.RoleMMR = map[string]float64{oneOf(c.Rand, roles...): c.mmr(), oneOf(c.Rand, roles...): c.mmr()}
		}
	}
	if len(c.queue.Sites) > 0 {
		p.Pings = map[string]float64{}
		for _, site := range append(c.some("iad", "fra", "nrt"), oneOf(c.Rand, "iad", "fra")) {
			p.Pings[site] = float64(10 + c.IntN(120))
		}
	}
	for _, rule := range c.queue.Constraints {
		_, name := rule.Kind()
		p.Tags[name] = c.tag(name)
	}
	if c.picky > 0 {
		p.Tags["platform"] = domain.Tag{Values: []string{oneOf(c.Rand, "pc", "pc", "PC", "ios")}}
	}
	if c.Float64() < c.picky/2 {
		p.Requires = map[string][]string{"platform": p.Tags["platform"].Values}
	}
	if c.Float64() < c.picky {
		p.Avoid = []string{c.anyID(), c.anyID(), c.anyID()}
	}
	return p
}

func (c crowd) tag(name string) domain.Tag {
	switch name {
	case "version":
		return domain.Tag{Values: []string{oneOf(c.Rand, "v1", "V1", "v1", "v2")}}
	case "modes":
		return domain.Tag{Values: c.some("x", "y", "z"), List: true}
	case "hero":
		return domain.Tag{Values: []string{fmt.Sprint("h", c.IntN(c.queue.MatchSeats()+2))}}
	case "class":
		return domain.Tag{Values: []string{oneOf(c.Rand, "medic", "scout", "scout")}}
	}
	return domain.Tag{Number: new(float64(c.IntN(20)))}
}

// randomGame has so many tickets, which come over some time.
func randomGame(r *rand.Rand, keys []string, tickets int, over time.Duration) game {
	g := game{keys: keys}
	q := g.pool().Queue
	c, players := newCrowd(r, q, 2*tickets), 0
	for range tickets {
		a := arrival{at: time.Duration(r.Int64N(int64(over))).Truncate(time.Second)}
		for ; len(a.players) == 0 || len(a.players) < q.MaxParty && r.Float64() < c.parties; players++ {
			a.players = append(a.players, c.player(players))
		}
		g.arrivals = append(g.arrivals, a)
	}
	slices.SortStableFunc(g.arrivals, func(a, b arrival) int { return int(a.at - b.at) })
	if len(q.Sites) > 0 && r.IntN(3) == 0 {
		g.failing = []string{"fra"}
	}
	for i := 0; i < tickets/3 && q.Rematch.Last > 0; i++ {
		ids := make([]string, 4)
		for k, id := range r.Perm(max(players, len(ids)))[:len(ids)] {
			ids[k] = fmt.Sprint("p", id)
		}
		g.history = append(g.history, [][]string{ids[:2], ids[2:]})
	}
	return g
}

func (g game) pool() *pool {
	p := poolOf(strings.Join(g.keys, ", "))
	p.failing = g.failing
	for _, teams := range g.history {
		p.played(teams...)
	}
	return p
}

// play queues the tickets that the rules admit, each in its time, and goes on for so long after the last.
func (g game) play(p *pool, after time.Duration) *pool {
	for _, a := range g.arrivals {
		p.wait(epoch.Add(a.at).Sub(p.now))
		if t, err := p.admit(a.players...); err == nil {
			p.enqueue(t)
		}
	}
	p.drain(after)
	return p
}

// check holds a game to a property. If that fails, it takes out all that the failure does not need, and prints the rest.
func (g game) check(property func(game) error) error {
	run := func(g game) (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v", cause)
			}
		}()
		return property(g)
	}
	if run(g) == nil {
		return nil
	}
	fails := func() bool {
		_, invalid := parseQueue(strings.Join(g.keys, ", "))
		return invalid == nil && run(g) != nil
	}
	shrink(&g.keys, 1, fails)
	shrink(&g.arrivals, 0, fails)
	shrink(&g.keys, 1, fails)
	shrink(&g.history, 0, fails)
	text := fmt.Sprintf("rules: %s\nfailing: %v, history: %v", strings.Join(g.keys, ", "), g.failing, g.history)
	for _, a := range g.arrivals[:min(len(g.arrivals), 20)] {
		text += fmt.Sprintf("\n%v %s", a.at, must(json.Marshal(a.players)))
	}
	return fmt.Errorf("%w\n%s", run(g), text)
}

// shrink drops the items of a list, but for its first few, without which it still fails. A long list is cut coarsely.
func shrink[T any](list *[]T, keep int, fails func() bool) {
	for run := max(1, len(*list)/3); run > len(*list)/25; run /= 2 {
		for i := len(*list) - run; i >= keep; i -= run {
			whole := *list
			if *list = slices.Concat(whole[:i], whole[i+run:]); !fails() {
				*list = whole
			}
		}
	}
}
