package simulator

import (
	"math/rand/v2"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

// A Fault is a kind of thing that goes wrong.
type Fault string

// The faults.
const (
	LostMessage     Fault = "lost message"
	LateMessage     Fault = "late message"
	RepeatedMessage Fault = "repeated message"
	FailedRead      Fault = "failed read or claim"
	Stall           Fault = "stalled call to the store"
	FailedCommit    Fault = "failed commit"
	UnknownCommit   Fault = "commit that failed, and yet landed"
	LateCommit      Fault = "commit that failed, and arrived later"
	SlowSearch      Fault = "slow search"
	Crash           Fault = "crash"
	SecondOwner     Fault = "second owner"
	ClockJump       Fault = "jump of a clock"
	FailedPlacement Fault = "failed placement"
	SiteOutage      Fault = "site outage"
	RulesChange     Fault = "change of rules"
)

// worstOdds has each fault's highest chance at each opportunity:
// a message, a call, a try, a job, or a quarter of a second.
var worstOdds = []struct {
	Fault
	odds float64
}{
	{LostMessage, 0.15}, {LateMessage, 0.25}, {RepeatedMessage, 0.4},
	{FailedRead, 0.01}, {Stall, 0.005}, {FailedCommit, 0.05}, {UnknownCommit, 0.05}, {LateCommit, 0.05},
	{Crash, 0.05}, {SecondOwner, 0.1}, {ClockJump, 0.04}, {FailedPlacement, 0.5}, {SiteOutage, 0.02}, {RulesChange, 0.04},
	{SlowSearch, 0.3},
}

// weather is how often each fault strikes in one run.
type weather struct {
	odds    map[Fault]float64
	struck  map[Fault]int
	outages map[string]time.Time // until when, by site
	calm    bool
}

// newWeather leaves some faults out, since one that is always there hides others:
// constant reloads would mend a core's wrong state.
func newWeather(r *rand.Rand) weather {
	w := weather{odds: map[Fault]float64{}, struck: map[Fault]int{}, outages: map[string]time.Time{}}
	for _, worst := range worstOdds {
		if r.IntN(3) > 0 {
			w.odds[worst.Fault] = worst.odds * (0.1 + 0.9*r.Float64())
		}
	}
	return w
}

// strikes decides whether a fault happens now, and counts it.
func (w *world) strikes(f Fault) bool {
	if w.calm || !w.chance(w.odds[f]) {
		return false
	}
	w.struck[f]++
	w.log("fault: %s", f)
	return true
}

// upset gives their turn to the faults that need no message or call.
func (w *world) upset() {
	i := w.rand.IntN(len(w.nodes))
	if w.strikes(Crash) {
		n := w.nodes[i]
		w.log("%s crashes", n.name)
		n.dead = true
		w.nodes[i] = w.boot(n.name)
		w.nodes[i].skew = n.skew
	}
	if w.strikes(SecondOwner) { // the first is not told
		key := pick(w, append(w.keys(), store.RatingActor))
		w.owners[key] = (w.owners[key] + 1 + w.rand.IntN(len(w.nodes)-1)) % len(w.nodes)
	}
	if w.strikes(ClockJump) {
		w.nodes[i].skew = w.upTo(2*worstSkew) - worstSkew
		w.log("%s is off by %v", w.nodes[i].name, w.nodes[i].skew)
	}
	if w.strikes(SiteOutage) {
		w.outages[pick(w, w.games).site(w)] = w.now.Add(w.upTo(20 * time.Second))
	}
	if w.strikes(RulesChange) {
		w.changeRules()
	}
}

// worstSkew is the most that a clock is off, either way.
const worstSkew = 20 * time.Second

// agreeOnTime sets every clock to a time that none has passed.
func (w *world) agreeOnTime() {
	for _, n := range w.nodes {
		if w.odds[ClockJump] > 0 {
			n.skew = worstSkew
		}
	}
}

// changeRules gives one game other rules, or none. Nodes disagree about them for a while.
func (w *world) changeRules() {
	g := pick(w, w.games)
	variant := w.rand.IntN(len(g.variants) + 1)
	w.log("%s has variant %d", g.name, variant)
	w.rules = w.rules.with(g, variant)
	w.model.rulesSettled = w.now.Add(rulesSpread)
	for i := range w.nodes {
		w.after(w.upTo(rulesSpread), func() { w.nodes[i].rules = w.rules })
	}
}

const rulesSpread = 2 * time.Second
