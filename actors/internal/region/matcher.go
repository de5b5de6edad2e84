package region

import (
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// maxRestarts is how many matchers may panic on one pass before the tick fails.
const maxRestarts = 8

// A pass is stripes for matchers to share. Each takes the next one that is free.
type pass struct {
	stripes  []shards.Stripe
	now      int64
	memo     search.Memo
	next     atomic.Int64
	describe func(search.Lineup) *forming // only reads the region, which waits meanwhile
	outcomes []outcome                    // one a stripe
	done     chan shift
}

// An outcome is a search's, with a match drafted for each line-up.
type outcome struct {
	search.Outcome
	drafts []*forming
}

// A job sends a matcher to work on a pass, starting with one stripe.
type job struct {
	*pass
	matcher, stripe int
}

// A shift is a job as it ended. After a panic its stripe is the one left undone.
type shift struct {
	job
	err error
}

// A matcher is a region's child that searches stripes. It keeps nothing but scratch memory.
type matcher struct {
	guard  *guard.Guard
	rules  *domain.Queue
	search search.Search
}

func (m *matcher) Receive(ctx actor.Context) {
	if j, ok := ctx.Message().(job); ok {
		err := m.guard.Run("matcher", func() { m.work(&j) })
		j.done <- shift{j, err}
	}
}

func (m *matcher) work(j *job) {
	for ; j.stripe < len(j.stripes); j.stripe = int(j.next.Add(1)) {
		batch := j.stripes[j.stripe].Batch(m.rules, j.now)
		batch.Memo = j.memo
		o := outcome{Outcome: m.search.Run(batch)}
		for _, lineup := range o.Lineups {
			o.drafts = append(o.drafts, j.describe(lineup))
		}
		j.outcomes[j.stripe] = o
	}
}

// matchers is a region's pool, which grows as far as the work and the limit allow.
type matchers struct {
	ctx      actor.Context
	guard    *guard.Guard
	rules    *domain.Queue
	meter    *meter.Region
	limit    int
	describe func(search.Lineup) *forming
	pids     []*actor.PID
}

func (p *matchers) spawn() *actor.PID {
	m := &matcher{p.guard, p.rules, search.New(p.rules)}
	return p.ctx.Spawn(actor.PropsFromProducer(func() actor.Actor { return m }))
}

// run searches the stripes in parallel. A matcher that panics is replaced, and its stripe searched again.
func (p *matchers) run(stripes []shards.Stripe, now int64, memo search.Memo) (_ []outcome, err error) {
	defer func(began time.Time) { p.meter.Search.Add(time.Since(began).Seconds()) }(time.Now())
	working := min(p.limit, len(stripes))
	r := &pass{stripes: stripes, now: now, memo: memo, describe: p.describe, outcomes: make([]outcome, len(stripes)), done: make(chan shift, working)}
	r.next.Store(int64(working - 1))
	for i := range working {
		if i == len(p.pids) {
			p.pids = append(p.pids, p.spawn())
		}
		p.ctx.Send(p.pids[i], job{r, i, i})
	}
	for restarts := 0; working > 0; {
		ended := <-r.done
		if ended.err != nil && restarts < maxRestarts {
			restarts++
			p.ctx.Stop(p.pids[ended.matcher])
			p.pids[ended.matcher] = p.spawn()
			p.ctx.Send(p.pids[ended.matcher], ended.job)
			continue
		}
		if working--; ended.err != nil {
			err = ended.err
		}
	}
	return r.outcomes, err
}

func (p *matchers) stop() {
	for _, pid := range p.pids {
		p.ctx.Stop(pid)
	}
}
