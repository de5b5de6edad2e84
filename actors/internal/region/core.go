// Package region owns one region of one queue: its tickets, and its matches
// until they need it no more.
//
// A [Core] makes every decision, and has no I/O, clock, goroutine or random
// source. Whoever runs one, be it the actor or a simulator, goes round this loop:
//
//	for len(inputs) > 0 {
//		round := inputs[:Round(inputs)]
//		known := core.Wants(round).Read(store)
//		for each input of the round { core.Step(input, known) }
//		for change := core.Change(); change != nil; change = core.Change() {
//			core.Advance(verdicts of the roster on change)
//		}
//		act on core.Ready()
//	}
//
// What takes long is a [Job], which is done elsewhere and comes back as one more input.
//
// So nobody hears of a decision before it is stored. After any failure the core
// is thrown away, and a new one is loaded from the store under a new epoch.
package region

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A Setup is what a core is given for its whole life.
type Setup struct {
	Key   store.Key
	Rules domain.Rules
	Node  string
	// NewID names a match (m), a join (j) or a ticket (t).
	NewID func(kind byte) string
	// PlacementTimeout is zero if matches need no placing.
	PlacementTimeout time.Duration
	// RestoredAt is [store.Store.RestoredAt].
	RestoredAt time.Time
	// Portion is about how many seats a tick fills in one round. Zero is as many as suit one transaction.
	Portion int
	// LessonEvery is how often what was learned is stored. Zero leaves that to [Remember].
	LessonEvery time.Duration
	// ReviewEvery is how often, at most, the rules that hold tickets back are counted. Zero is never.
	ReviewEvery time.Duration

	// Without these, no anchor sleeps, and the core learns for itself alone.
	Bands    func(*shards.Partition) Bands
	Learning *Learning
}

// A Core is a region's state machine. It is for one goroutine.
type Core struct {
	setup Setup
	fence store.Fence

	source       *domain.Queue // in the setup's rules; nil if the queue is gone
	rulesVersion int
	rules        *domain.Queue   // source, or the defaults
	learned      *rating.Learned // by its pool; may be nil
	shape        []domain.TeamShape
	queueName    string
	regionName   string

	now      time.Time // never goes back
	lastTick int64
	seq      uint64
	tickets  map[string]*ticket // live
	forming  map[string]*forming
	running  map[string]*running
	queue    *shards.Queue // those that are searching
	players  int           // likewise
	// outOfLine are the searching tickets whose timeouts may not follow their places in line.
	outOfLine map[string]*ticket
	presences presences

	learner  *shards.Learner
	bands    Bands
	awake    []*search.Entry // may hold tickets that have left
	searches int             // anchors handed to a matcher, so far
	memo     search.Memo
	tick     tick
	passes   passes
	found    found
	learning *Learning
	lesson   struct {
		due     bool
		savedAt time.Time
	}
	sites  sites
	recent *recent
	survey survey
	// drafted is scratch memory, for the players of a match.
	drafted []rating.Player
	// crowded is set while there are tickets, whose maps must then be made anew to shrink.
	crowded bool

	outbox
}

// An Input is a message, and the time at which the core is to take it.
type Input struct {
	Message call.Message
	At      time.Time
	// Full refuses a new ticket, since the engine has as many as it may.
	Full *domain.Error
}

// A message is one that a core serves. It returns its reply, unless it made a proposal whose verdict will.
type message interface {
	step(*Core) (call.Reply, error)
}

// A lone message has a round to itself, so that it sees every earlier one stored.
type lone interface{ lone() }

// alone makes the message that embeds it [lone].
type alone struct{}

func (alone) lone() {}

// Round returns how many of the inputs, from the first, may be stored together. A step of a tick that changes
// matches shares its round with creates alone, which need not wait for it since it sees no ticket until that is stored.
func Round(inputs []Input) int {
	var first call.Message // that is no create
	for i, in := range inputs {
		switch in.Message.(type) {
		case lone:
			return max(i, 1)
		case *Create:
			continue
		}
		if first == nil {
			first = in.Message
		} else if tendsMatches(first) || tendsMatches(in.Message) {
			return i
		}
	}
	return len(inputs)
}

// tendsMatches reports whether a message is a step of a tick that may change matches which have formed already.
func tendsMatches(m call.Message) bool {
	switch m := m.(type) {
	case *Tick:
		return true
	case *Resume:
		return m.Job.recruits
	}
	return false
}

// expect makes room for a round of so many inputs, most of which are creates if there are many.
func (c *Core) expect(inputs int) {
	if inputs > 1 {
		c.ready.Outcomes = slices.Grow(c.ready.Outcomes, inputs)
		c.staged.Proposals = slices.Grow(c.staged.Proposals, inputs)
		c.staged.continuations = slices.Grow(c.staged.continuations, inputs)
	}
}

// Step takes one input of a round. An error is a failure of the bands or the matchers, which leaves the core unusable.
func (c *Core) Step(in Input, known Known) error {
	c.advance(in.At)
	c.ready.Outcomes = append(c.ready.Outcomes, Outcome{Reply: call.Done{}})
	c.known = known
	c.full = in.Full
	c.input = len(c.ready.Outcomes)
	m, ok := in.Message.(message)
	if !ok { // a call.Wake
		return nil
	}
	reply, err := m.step(c)
	c.ready.Outcomes[len(c.ready.Outcomes)-1] = Outcome{reply, err}
	if _, refused := errors.AsType[*domain.Error](err); refused {
		return nil
	}
	return err
}

func (c *Core) advance(to time.Time) {
	if !to.After(c.now) {
		return
	}
	paused := len(c.forming) > 0 && to.Sub(c.now) > c.rules.Tick+pauseSlack
	c.now = to
	if paused {
		c.forgivePause()
	}
}

// Gauges are a core's figures of the moment.
type Gauges struct {
	// Live counts the tickets that have not ended, and Tickets and Players those that search.
	// One in several queues is live in just one of them.
	Live, Tickets, Players int
	// Shared counts the tickets that list their queues, whatever their state.
	Shared     int
	Broadcasts int            // so far
	ByRule     map[string]int // see [domain.RegionStats.HeldBack]
	// Due is the first tick that may have anything to do, or [search.Never].
	Due int64
	// Idle means that the region holds nothing that the store lacks, and nobody watches it.
	Idle bool
}

// Gauges is for the end of a round.
func (c *Core) Gauges() Gauges {
	return Gauges{
		Live: len(c.tickets) - len(c.presences.visiting), Tickets: c.queue.Len(), Players: c.players,
		Shared: len(c.presences.revisions), Broadcasts: c.bands.Broadcasts(),
		ByRule: c.survey.byRule, Due: c.nextDue(), Idle: c.holdsNothing() && !c.bands.Watched(),
	}
}

func (c *Core) holdsNothing() bool { return len(c.tickets)+len(c.forming)+len(c.running) == 0 }

// An Outcome is an input's reply or refusal.
type Outcome struct {
	Reply call.Reply
	Err   error
}

// Ready is what is to be done once a round is stored.
type Ready struct {
	// Outcomes has one for each input, in order.
	Outcomes []Outcome
	// Job is what the tick now waits for, if this round gave it one.
	Job *Job
	// Place is to be tried until it works or is abandoned, with a [Placed] after each try.
	Place   []domain.Placement
	Abandon []string
	// News has the tickets that each of their other queues is to [Recheck].
	News map[store.Key][]string
	// Formed has the new matches.
	Formed []*domain.Match
	// Joined counts the players who were seated in running matches.
	Joined int
	// Blamed has a rule for each ticket that timed out because of one.
	Blamed []string
	// Failures has the expressions that failed in a search.
	Failures []search.Failure
	// Outages has the sites where placement has begun or ceased to fail.
	Outages []Outage
}

// An outbox is what a round has decided so far.
type outbox struct {
	known  Known
	full   *domain.Error
	input  int     // the one at hand, counted from 1, or nobody
	ticked *Ticked // in the round of a tick

	staged  staged   // still growing
	sealed  []staged // to be stored in order; the first may be on its way
	ready   Ready
	placing []*forming // to be placed, unless they end within the round
	taking  bool       // a ticket is to be taken, so the queue may yet change
	taken   []*ticket
}

type staged struct {
	roster.Change
	continuations []continuation // one a proposal
}

// nobody stands for the input of what a load or a tick proposes, which answers no request.
const nobody = 0

// A continuation takes a proposal's verdict, and gives the outcome of the input that made it.
type continuation struct {
	input int
	then  func(*Core, roster.Proposal, roster.Verdict) (call.Reply, error)
}

// propose stages a proposal whose continuation answers the present input.
func (c *Core) propose(p roster.Proposal, then func(*Core, roster.Proposal, roster.Verdict) (call.Reply, error)) {
	c.staged.Proposals = append(c.staged.Proposals, p)
	c.staged.continuations = append(c.staged.continuations, continuation{c.input, then})
}

// commitSize is about the most records in one transaction,
// so that no burst holds up other regions or outlasts the store's patience.
const commitSize = 2560

// sealIfFull is for the places between changes that need not be stored together.
func (c *Core) sealIfFull() {
	if len(c.staged.Updates)+len(c.staged.Proposals) >= commitSize {
		c.seal()
	}
}

// seal ends a transaction.
func (c *Core) seal() {
	if s := &c.staged; len(s.Updates)+len(s.Proposals)+len(s.Lesson) > 0 {
		s.Fence = c.fence
		s.Queue = c.rules
		s.Rules = c.setup.Rules
		s.At = c.now
		c.sealed = append(c.sealed, *s)
		c.staged = staged{}
	}
}

// Change returns what must be stored next, or nil if that is nothing. [Core.Advance] must follow.
func (c *Core) Change() *roster.Change {
	c.seal()
	if len(c.sealed) == 0 {
		c.giveBack()
		c.seal()
	}
	if len(c.sealed) == 0 {
		return nil
	}
	return &c.sealed[0].Change
}

// Advance takes the verdicts on a change that is stored.
func (c *Core) Advance(verdicts []roster.Verdict) {
	stored := c.sealed[0]
	c.sealed = c.sealed[1:]
	if len(c.sealed) == 0 {
		c.sealed = nil
	}
	c.recent.stored(stored.Updates)
	for i, s := range stored.continuations {
		c.input = s.input
		reply, err := s.then(c, stored.Proposals[i], verdicts[i])
		answered := reply != nil || err != nil
		if answered && s.input != nobody {
			c.ready.Outcomes[s.input-1] = Outcome{reply, err}
		}
	}
}

// Ready ends a round whose changes are all stored.
func (c *Core) Ready() Ready {
	for _, f := range c.placing {
		if c.forming[f.id] == f {
			c.ready.Place = append(c.ready.Place, c.placement(f))
		}
	}
	if c.bands.Watched() || c.bands.Undelivered() > mostUndelivered || len(c.tickets) == 0 {
		c.deliver(math.MinInt64)
	}
	if len(c.tickets) == 0 && c.crowded {
		c.tickets = map[string]*ticket{}
		c.awake = nil
		c.queue.View()
	}
	ready := c.ready
	c.outbox = outbox{}
	c.crowded = len(c.tickets) > 0
	return ready
}
