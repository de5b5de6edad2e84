package region

import (
	"math"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/guard"
)

// maxPanics is how often matchers may panic on one job before its tick fails.
const maxPanics = 8

// A board is a job that matchers share. Each takes the next part that is free, and the last to finish reports.
type board struct {
	job    *Job
	report func(*Resume)

	taken, working, panics atomic.Int64
	failure                atomic.Pointer[error]
}

// take returns a part that nobody has, if there is one.
func (b *board) take() (part int, ok bool) {
	part = int(b.taken.Add(1)) - 1
	return part, part < b.job.Parts
}

// abandon leaves undone the parts that nobody has begun.
func (b *board) abandon() { b.taken.Store(int64(b.job.Parts)) }

// leave is each matcher's last step.
func (b *board) leave() {
	if b.working.Add(-1) > 0 {
		return
	}
	resume := &Resume{Job: b.job}
	if failure := b.failure.Load(); failure != nil {
		resume.Err = *failure
	}
	b.report(resume)
}

// A matcher is a region's child that does the parts of its jobs.
type matcher struct {
	guard   *guard.Guard
	scratch Scratch
}

func (m *matcher) Receive(ctx actor.Context) {
	if b, ok := ctx.Message().(*board); ok {
		m.work(b)
	}
}

func (m *matcher) work(b *board) {
	defer b.leave()
	for part, ok := b.take(); ok; part, ok = b.take() {
		if err := m.do(b, part); err != nil {
			b.failure.Store(&err)
			b.abandon()
		}
	}
}

// do runs a part, and after a panic runs it again with fresh memory.
func (m *matcher) do(b *board, part int) error {
	for {
		err := m.guard.Run("matcher", func() { b.job.Run(part, &m.scratch) })
		if err == nil {
			return nil
		}
		m.scratch = Scratch{}
		if b.panics.Add(1) > maxPanics {
			return err
		}
	}
}

// A pool is the matchers of one core. It grows as far as the work and the limit allow.
type pool struct {
	ctx   actor.Context
	guard *guard.Guard
	limit int
	// awaited is set if the region waits for each job. Its first matcher then works on the
	// region's own goroutine, which spares a small job two wake-ups.
	awaited bool

	pids   []*actor.PID
	latest *board
}

// start sets matchers to a job. Report is called once they are done, on the goroutine of one of them.
func (p *pool) start(job *Job, report func(*Resume)) {
	working := min(p.limit, job.Parts)
	if working == 0 {
		p.rest()
		report(&Resume{Job: job})
		return
	}
	for len(p.pids) < working {
		p.spawn()
	}
	p.latest = &board{job: job, report: report}
	p.latest.working.Store(int64(working))
	for i := working - 1; i >= 0; i-- { // the first goes last, since it may not return until all is done
		p.ctx.Send(p.pids[i], p.latest)
	}
}

func (p *pool) spawn() {
	var options []actor.PropsOption
	if p.awaited && len(p.pids) == 0 {
		options = append(options, actor.WithDispatcher(actor.NewSynchronizedDispatcher(math.MaxInt)))
	}
	m := &matcher{guard: p.guard}
	p.pids = append(p.pids, p.ctx.Spawn(actor.PropsFromProducer(func() actor.Actor { return m }, options...)))
}

// rest lets go of the last job, whose snapshot holds tickets that may have left.
func (p *pool) rest() { p.latest = nil }

// stop does not wait. A job under way still reports, with parts undone, to a core that is gone.
func (p *pool) stop() {
	if p.latest != nil {
		p.latest.abandon()
	}
	for _, pid := range p.pids {
		p.ctx.Stop(pid)
	}
	p.pids, p.latest = nil, nil
}
