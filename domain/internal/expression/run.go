package expression

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unique"

	"github.com/expr-lang/expr/vm"
)

const (
	// Budget is the steps that one run of each or pair may take.
	Budget = 20_000
	// A check may take checkBudget, and more for every two players, so that it can compare them all.
	checkBudget, checkBudgetPerPair = 50_000, 50
	// failureSteps is what it costs to give up a run.
	failureSteps = 200
	// farthest bounds a grade.
	farthest = 1e6
)

// A Verdict is the outcome of an expression for some players.
type Verdict struct {
	// Breach is 0 if it gave true. Otherwise it is at least 1, and for a check it grows with how much must change.
	Breach float32
	// Steps is what that took to find out, whether or not it was remembered.
	Steps int32
	// Err is set if it failed as it ran, which counts as false.
	Err error
}

// A Runner runs one program. It is for one goroutine.
type Runner struct {
	program *Program
	machine vm.VM
	meter   meter

	pairs  memo[[2]unique.Handle[string]]
	groups memo[[]seatKey]

	// These are scratch memory for a check.
	keys    []seatKey
	seated  []seated
	players []*seated
	teams   []team
	env     checkEnv
}

// NewRunner returns a runner that remembers nothing yet.
func (p *Program) NewRunner() *Runner { return &Runner{program: p} }

// Each runs an each for a player.
func (r *Runner) Each(player *View) Verdict {
	key := [2]unique.Handle[string]{player.key}
	s := r.pairs.at(player.hash)
	if s.key != key {
		r.pairs.misses++
		s.key, s.Verdict = key, r.decide(&eachEnv{player.player, &r.meter}, Budget)
	}
	return s.Verdict
}

// Pair runs a pair both ways round. Its verdict is the memo's own, and holds until the next call.
func (r *Runner) Pair(a, b *View) *Verdict {
	if a.hash > b.hash {
		a, b = b, a
	}
	key := [2]unique.Handle[string]{a.key, b.key}
	s := r.pairs.at(a.hash*31 + b.hash)
	if s.key != key {
		r.pairs.misses++
		s.key, s.Verdict = key, r.bothWays(a.player, b.player)
	}
	return &s.Verdict
}

func (r *Runner) bothWays(a, b *Player) Verdict {
	first := r.decide(&pairEnv{a, b, &r.meter}, Budget)
	if first.Breach > 0 {
		return first
	}
	second := r.decide(&pairEnv{b, a, &r.meter}, Budget)
	second.Steps += first.Steps
	return second
}

// A Seat is a player of a line-up.
type Seat struct {
	View      *View
	Role      string
	LatencyMS float64
	Team      int
}

// A seatKey is as much of a seat as the program reads.
type seatKey struct {
	View
	role    string
	latency float64
	team    int
	// own is set for those who are among `players`.
	own bool
}

func sameSeat(a, b seatKey) bool {
	return a.key == b.key && a.role == b.role && a.latency == b.latency && a.team == b.team && a.own == b.own
}

// compareSeats keeps teammates together, in an order that does not depend on how they sit.
func compareSeats(a, b seatKey) int {
	if a.team != b.team || a.hash != b.hash {
		return cmp.Or(a.team-b.team, cmp.Compare(a.hash, b.hash))
	}
	return cmp.Or(
		strings.Compare(a.key.Value(), b.key.Value()), strings.Compare(a.role, b.role), cmp.Compare(a.latency, b.latency),
	)
}

// Everyone stands for all teams.
const Everyone = -1

// Check runs a check on some seats, with `players` those of one team or of [Everyone]. The
// teams' names must be the same on every call.
func (r *Runner) Check(seats []Seat, within int, teamNames []string) Verdict {
	s := r.groups.at(r.describe(seats, within))
	if !slices.EqualFunc(s.key, r.keys, sameSeat) {
		r.groups.misses++
		s.key, s.Verdict = append(s.key[:0], r.keys...), r.judge(teamNames)
	}
	return s.Verdict
}

// describe fills in the keys, and returns their hash.
func (r *Runner) describe(seats []Seat, within int) (hash uint32) {
	fields := r.program.Fields
	r.keys = r.keys[:0]
	for i := range seats {
		s := &seats[i]
		key := seatKey{View: *s.View, own: within == Everyone || s.Team == within}
		if fields&Role != 0 {
			key.role = s.Role
		}
		if fields&Latency != 0 {
			key.latency = s.LatencyMS
		}
		if fields&Teams != 0 {
			key.team = s.Team
		}
		r.keys = append(r.keys, key)
		hash += mix(key.hash + mix(uint32(key.team<<16+len(key.role)<<8+int(key.latency))))
	}
	if fields&Teams != 0 {
		hash += uint32(within)
	}
	slices.SortFunc(r.keys, compareSeats)
	return hash
}

func (r *Runner) judge(teamNames []string) Verdict {
	r.arrange(teamNames)
	budget := checkBudget + checkBudgetPerPair*len(r.keys)*len(r.keys)
	v := r.decide(&r.env, budget)
	if v.Breach == 0 || v.Err != nil || r.program.grade == nil {
		return v
	}
	result, steps, _ := r.run(r.program.grade, &r.env, budget)
	v.Steps += steps
	if grade, _ := numberOf(result); !math.IsNaN(grade) {
		v.Breach = float32(min(max(grade, 1), farthest))
	}
	return v
}

// arrange lays the keys out as a check sees them.
func (r *Runner) arrange(teamNames []string) {
	r.seated, r.players, r.teams = r.seated[:0], r.players[:0], r.teams[:0]
	r.env = checkEnv{Players: r.env.Players[:0], Teams: r.env.Teams[:0], Meter: &r.meter}
	for _, key := range r.keys {
		p := key.player
		r.seated = append(r.seated, seated{p.ID, p.Ticket, p.MMR, p.PartySize, p.Tags, key.role, key.latency})
	}
	first := 0
	for i, key := range r.keys {
		r.players = append(r.players, &r.seated[i])
		if key.own {
			r.env.Players = append(r.env.Players, &r.seated[i])
		}
		if i+1 == len(r.keys) || r.keys[i+1].team != key.team {
			r.teams = append(r.teams, team{teamNames[key.team], r.players[first:]})
			first = i + 1
		}
	}
	for i := range r.teams {
		r.env.Teams = append(r.env.Teams, &r.teams[i])
	}
}

func (r *Runner) decide(env any, budget int) Verdict {
	result, steps, err := r.run(r.program.truth, env, budget)
	holds, isBool := result.(bool)
	switch {
	case err != nil:
		return Verdict{1, steps, located(err, r.program.truth.Source())}
	case !isBool:
		return Verdict{1, steps, fmt.Errorf("the expression gave %T, and must give true or false", result)}
	case !holds:
		return Verdict{Breach: 1, Steps: steps}
	}
	return Verdict{Steps: steps}
}

func (r *Runner) run(program *vm.Program, env any, budget int) (result any, steps int32, err error) {
	r.meter.left = budget - r.program.Nodes
	r.machine.MemoryBudget = uint(budget)
	result, err = r.machine.Run(program, env)
	steps = int32(budget - max(r.meter.left, 0))
	if err != nil {
		steps += failureSteps
	}
	return result, steps, err
}
