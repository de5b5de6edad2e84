// Package simulator runs the real region cores, roster, rating actor and memory
// store in one thread, in virtual time, and throws faults at them. A seed decides
// everything, so a failure can be repeated.
//
// It stands in for what surrounds the cores: the actors' shells, the network,
// the clocks, the game servers and the players. A model follows the journal, and
// checks its invariants after every step. Only its own tests run it.
package simulator

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

const (
	// stormLasts is how long a run has traffic and faults.
	stormLasts = 2 * time.Minute
	// mendingTakes is how long after that a queue may still lack the news of another.
	mendingTakes = longestStall + 2*recountEvery
	// pairingTakes is how long after it two duellists may still be waiting side by side.
	pairingTakes = time.Minute
	// drainTakes is how long after the storm everything must have ended.
	drainTakes = 5 * time.Minute
)

// A Report is what one run or several did.
type Report struct {
	Steps  int
	Faults map[Fault]int
	// Seen counts the stored changes by kind, such as "ticket matched".
	Seen map[string]int
	// Digest sums up one run's journal.
	Digest uint64
}

// Add counts another run in.
func (r *Report) Add(other Report) {
	r.Steps += other.Steps
	if r.Faults == nil {
		r.Faults = map[Fault]int{}
		r.Seen = map[string]int{}
	}
	for fault, n := range other.Faults {
		r.Faults[fault] += n
	}
	for kind, n := range other.Seen {
		r.Seen[kind] += n
	}
}

// Total counts the faults of all kinds.
func (r *Report) Total() (faults int) {
	for _, n := range r.Faults {
		faults += n
	}
	return faults
}

// A world is one run.
type world struct {
	scheduler
	weather
	rand  *rand.Rand
	trace io.Writer
	ids   int
	// mended is set once the faults have stopped for [mendingTakes].
	mended bool

	store   *store.Memory
	model   *model
	nodes   []*node
	owners  map[store.Key]int // the node that each key is sent to
	games   []*game
	rules   edition // the latest, which nodes learn of one by one
	players []string
}

// Run simulates one seed, and tells each fault, message and event to trace unless that is nil.
func Run(seed uint64, trace io.Writer) (report Report, err error) {
	w := newWorld(seed, trace)
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("seed %d, step %d, at %v: %w", seed, w.steps, w.now.Sub(dawn), failureOf(cause))
		}
		w.halt()
		report = Report{Steps: w.steps, Faults: w.struck, Seen: w.model.seen, Digest: w.model.digest.Sum64()}
	}()
	w.open()
	w.runFor(stormLasts)
	w.drain()
	return report, nil
}

func newWorld(seed uint64, trace io.Writer) *world {
	w := &world{
		rand:   rand.New(rand.NewPCG(seed, 0)),
		trace:  trace,
		store:  store.NewMemory(true),
		owners: map[store.Key]int{},
	}
	w.scheduler = newScheduler()
	w.weather = newWeather(w.rand)
	w.model = newModel(w.store, w.odds[ClockJump] == 0, w.odds[FailedPlacement]+w.odds[SiteOutage] > 0)
	for _, i := range w.rand.Perm(len(games))[:pick(w, []int{1, 1, 2, 2, 3})] {
		w.games = append(w.games, &games[i])
	}
	for i := range pick(w, []int{24, 60, 120}) {
		w.players = append(w.players, fmt.Sprint("p", i))
	}
	for _, g := range w.games {
		w.rules = w.rules.with(g, w.rand.IntN(2))
	}
	for i := range 3 {
		w.nodes = append(w.nodes, w.boot(fmt.Sprint("n", i)))
	}
	return w
}

// open starts all that goes on by itself.
func (w *world) open() {
	w.every(time.Second, w.tick)
	w.every(2*time.Second, w.wake)
	w.every(recountEvery, w.recount)
	w.every(250*time.Millisecond, w.upset)
	w.every(pick(w, []time.Duration{100, 200, 500})*time.Millisecond, w.visit)
}

// runFor takes steps, and has the model look at each.
func (w *world) runFor(d time.Duration) {
	for until := w.now.Add(d); w.step(until); {
		for _, e := range w.model.follow(w.now) {
			w.logChange(e.Change)
			w.react(e.Change)
		}
	}
}

// drain ends the faults and the arrivals. Then every ticket, match and offer must come to an end.
func (w *world) drain() {
	w.calm = true
	w.log("the faults stop")
	w.agreeOnTime()
	w.runFor(mendingTakes)
	w.mended = true
	w.runFor(pairingTakes - mendingTakes)
	w.model.checkPaired(w.now)
	for end := w.now.Add(drainTakes - pairingTakes); w.model.unfinished() != "" && w.now.Before(end); {
		w.voidOverdue()
		w.runFor(5 * time.Second)
	}
	left := w.model.unfinished()
	drains.require(left == "", "%s, %v after the last fault", left, drainTakes)
	w.model.checkAllRows()
}

// failureOf keeps the stack of a panic that is no verdict of the model's.
func failureOf(cause any) error {
	if v, ok := cause.(*Violation); ok {
		return v
	}
	return &Violation{neverPanics, fmt.Sprintf("%v\n%s", cause, debug.Stack())}
}

func (w *world) newID(kind byte) string {
	w.ids++
	return fmt.Sprintf("%c%05d", kind, w.ids)
}

func (w *world) chance(p float64) bool { return w.rand.Float64() < p }

func (w *world) upTo(d time.Duration) time.Duration { return time.Duration(w.rand.Int64N(int64(d))) }

func pick[T any](w *world, from []T) T { return from[w.rand.IntN(len(from))] }
