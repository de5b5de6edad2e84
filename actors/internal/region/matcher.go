package region

import (
	"math"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A Pass is stripes of one view to search. Nothing in it ever changes.
type Pass struct {
	Rules   *domain.Queue
	Stripes []shards.Stripe
	Now     int64
	Memo    search.Memo
	Failing []string
}

func (p Pass) batch(stripe int) search.Batch {
	b := p.Stripes[stripe].Batch(p.Rules, p.Now)
	b.Memo, b.Failing = p.Memo, p.Failing
	return b
}

// Matchers search for one core, whose rules never change. They return an outcome a stripe.
type Matchers interface {
	Run(Pass) ([]search.Outcome, error)
}

// inline searches in its caller's goroutine. It keeps nothing but scratch memory.
type inline struct{ search search.Search }

func (m *inline) run(p Pass, stripe int) search.Outcome {
	if m.search == nil {
		m.search = search.New(p.Rules)
	}
	return m.search.Run(p.batch(stripe))
}

func (m *inline) Run(p Pass) (outcomes []search.Outcome, err error) {
	for stripe := range p.Stripes {
		outcomes = append(outcomes, m.run(p, stripe))
	}
	return outcomes, nil
}

// maxRestarts is how many matchers may panic on one pass before the tick fails.
const maxRestarts = 8

// A board is a pass that matchers share. Each takes the next stripe that is free.
type board struct {
	Pass
	next     atomic.Int64
	outcomes []search.Outcome
	done     chan shift
}

// A job sends a matcher to a board, starting with one stripe.
type job struct {
	*board
	matcher, stripe int
}

// A shift is a job as it ended. After a panic its stripe is the one left undone.
type shift struct {
	job
	err error
}

// A matcher is a region's child that searches stripes.
type matcher struct {
	guard *guard.Guard
	inline
}

func (m *matcher) Receive(ctx actor.Context) {
	if j, ok := ctx.Message().(job); ok {
		err := m.guard.Run("matcher", func() {
			for ; j.stripe < len(j.Stripes); j.stripe = int(j.next.Add(1)) {
				j.outcomes[j.stripe] = m.run(j.Pass, j.stripe)
			}
		})
		j.done <- shift{j, err}
	}
}

// A pool is a region's matchers. It grows as far as the work and the limit allow.
type pool struct {
	ctx   actor.Context
	guard *guard.Guard
	limit int
	pids  []*actor.PID
	busy  time.Duration // since its owner last took note
}

// spawn starts the nth matcher. The first works on its region's goroutine, which would only wait, and so spares a small pass two wake-ups.
func (p *pool) spawn(n int) *actor.PID {
	m, options := &matcher{guard: p.guard}, []actor.PropsOption(nil)
	if n == 0 {
		options = append(options, actor.WithDispatcher(actor.NewSynchronizedDispatcher(math.MaxInt)))
	}
	return p.ctx.Spawn(actor.PropsFromProducer(func() actor.Actor { return m }, options...))
}

// Run searches the stripes in parallel. A matcher that panics is replaced, and its stripe searched again.
func (p *pool) Run(pass Pass) (_ []search.Outcome, err error) {
	defer func(began time.Time) { p.busy += time.Since(began) }(time.Now())
	working := min(p.limit, len(pass.Stripes))
	b := &board{Pass: pass, outcomes: make([]search.Outcome, len(pass.Stripes)), done: make(chan shift, working)}
	b.next.Store(int64(working - 1))
	for len(p.pids) < working {
		p.pids = append(p.pids, p.spawn(len(p.pids)))
	}
	for i := working - 1; i >= 0; i-- {
		p.ctx.Send(p.pids[i], job{b, i, i})
	}
	for restarts := 0; working > 0; {
		ended := <-b.done
		if ended.err != nil && restarts < maxRestarts {
			restarts++
			p.ctx.Stop(p.pids[ended.matcher])
			p.pids[ended.matcher] = p.spawn(ended.matcher)
			p.ctx.Send(p.pids[ended.matcher], ended.job)
			continue
		}
		if working--; ended.err != nil {
			err = ended.err
		}
	}
	return b.outcomes, err
}

func (p *pool) stop() {
	for _, pid := range p.pids {
		p.ctx.Stop(pid)
	}
	p.pids = nil
}
