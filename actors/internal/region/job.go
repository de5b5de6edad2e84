package region

import (
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A Job is what a tick waits for before it goes on: a search of a snapshot, which may take any
// time. Whoever runs the core runs each part of it, anywhere, and then gives the core a [Resume].
// The core serves other messages meanwhile. A job with no parts only gives those a turn.
type Job struct {
	// Parts may run side by side.
	Parts int
	// run reads nothing of the core, and writes only its own part's result.
	run func(part int, scratch *Scratch)
	// then gives the results to the core, and returns the job that follows from them, if there is one.
	then func() *Job
	// recruits is set if the results change matches that have formed already.
	recruits bool
}

// Run does one part. A part that panicked may be run again.
func (j *Job) Run(part int, scratch *Scratch) { j.run(part, scratch) }

// singleJob is one that has a single part, and that no other follows from.
func singleJob(run, then func()) *Job {
	return &Job{
		Parts: 1,
		run:   func(int, *Scratch) { run() },
		then: func() *Job {
			then()
			return nil
		},
	}
}

// Scratch is the memory that one matcher keeps between the jobs of one core. The zero value is ready.
type Scratch struct{ search search.Search }

func (s *Scratch) searchOf(rules *domain.Queue) search.Search {
	if s.search == nil {
		s.search = search.New(rules)
	}
	return s.search
}

// Resume tells a core that its job is done, or with Err that it cannot be. Another core's job is ignored.
type Resume struct {
	call.Returns[call.Done]
	Job *Job
	Err error
}

func (m *Resume) step(c *Core) (call.Reply, error) {
	if m.Job != c.tick.job {
		return call.Done{}, nil
	}
	if m.Err != nil {
		return nil, m.Err
	}
	c.enterTick()
	c.proceed(m.Job.then())
	return call.Done{}, nil
}

// A scene is what a search is told beside its tickets. Nothing in it ever changes.
type scene struct {
	rules   *domain.Queue
	now     int64
	memo    search.Memo
	failing []string
}

func (c *Core) scene() scene {
	return scene{rules: c.rules, now: c.now.UnixNano(), memo: c.memo, failing: c.sites.paused}
}

func (s scene) batch(stripe shards.Stripe) search.Batch {
	b := stripe.Batch(s.rules, s.now)
	b.Memo = s.memo
	b.Failing = s.failing
	return b
}

// A finding is why one ticket has no match.
type finding struct {
	ticket string
	domain.Explanation
}

// explain returns the job that finds why some tickets have no match, and then tells the core, in MMR order.
func (c *Core) explain(entries []*search.Entry, then func([]finding)) *Job {
	scene := c.scene()
	whole := c.queue.View().Whole(entries)
	var findings []finding
	run := func() {
		batch := scene.batch(whole)
		findings = make([]finding, len(batch.Anchors))
		for i, why := range search.Explain(scene.rules, batch) {
			findings[i] = finding{batch.Tickets[batch.Anchors[i]].Ticket.ID, why}
		}
	}
	return singleJob(run, func() { then(findings) })
}
