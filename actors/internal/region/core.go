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
	"time"

	"github.com/muster/muster/actors/internal/call"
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
	// soonestOutOfLine is no later than the first of their timeouts.
	soonestOutOfLine int64
	shared           shared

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
