package region

import (
	"math"
	"slices"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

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

// expect makes room for a round of so many inputs, most of which are creates if there are many.
func (c *Core) expect(inputs int) {
	if inputs > 1 {
		c.ready.Outcomes = slices.Grow(c.ready.Outcomes, inputs)
		c.staged.Proposals = slices.Grow(c.staged.Proposals, inputs)
		c.staged.continuations = slices.Grow(c.staged.continuations, inputs)
	}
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
		c.returnUnused()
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
