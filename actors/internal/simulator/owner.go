package simulator

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	placementTimeout = 6 * time.Second
	slowestSearch    = 4 * time.Second
)

// An owner is a region actor's shell.
type owner struct {
	*node
	key     store.Key
	letters mailbox[letter]
	lost    error // set once it is fenced off

	core    *region.Core // nil until loaded
	scratch *region.Scratch
	fence   store.Fence
	edition int
	due     int64
	placing map[string]*domain.Placement
}

func (o *owner) post(l letter) { o.letters.post(&o.scheduler, l, o.serve) }

// work does a tick's job as the matchers would.
// They stay in the process, so their answer may be late but is never lost.
func (o *owner) work(job *region.Job) {
	takes := o.upTo(5 * time.Millisecond)
	if o.strikes(SlowSearch) {
		takes = o.upTo(slowestSearch)
	}
	scratch := o.scratch
	o.after(takes, func() {
		for part := range job.Parts {
			job.Run(part, scratch)
		}
		o.post(unheard(&region.Resume{Job: job}))
	})
}

// noteOverlap counts a message that is served in the middle of a tick.
func (o *owner) noteOverlap(m call.Message) {
	if _, resumes := m.(*region.Resume); !resumes && o.core.Ticking() {
		o.model.seen["during a tick: "+cmp.Or(call.NameOf(m), "tick or placement")]++
	}
}

func (o *owner) serve(letters []letter) {
	inputs := make([]region.Input, len(letters))
	for i, l := range letters {
		inputs[i] = region.Input{Message: l.Message, At: o.clock()}
	}
	for len(inputs) > 0 {
		round := inputs[:region.Round(inputs)]
		outcomes, err := o.run(round)
		if err != nil {
			o.fail(err)
		}
		for i, l := range letters[:len(round)] {
			if err != nil {
				l.answer(nil, err)
			} else {
				l.answer(outcomes[i].Reply, outcomes[i].Err)
			}
		}
		inputs, letters = inputs[len(round):], letters[len(round):]
	}
}

func (o *owner) fail(cause error) {
	o.core = nil
	o.placing = nil
	o.due = 0
	if _, fenced := errors.AsType[*store.FencedError](cause); fenced || errors.Is(cause, errCrashed) {
		o.lost = cause
		return
	}
	inStep.require(errors.Is(cause, errInjected), "%v on %s failed with no fault to blame: %v", o.key, o.name, cause)
}

func (o *owner) run(round []region.Input) ([]region.Outcome, error) {
	if o.lost != nil {
		return nil, o.lost
	}
	o.edition = o.rules.version
	if o.core == nil || !o.core.Follows(o.rules.Rules) {
		if err := o.load(); err != nil {
			return nil, err
		}
	}
	known, err := o.core.Wants(round).Read(context.Background(), o.disk())
	for i := 0; err == nil && i < len(round); i++ {
		o.noteOverlap(round[i].Message)
		err = o.core.Step(round[i], known)
	}
	if err != nil {
		return nil, err
	}
	return o.settle()
}

func (o *owner) load() (err error) {
	o.placing = map[string]*domain.Placement{}
	o.fence, err = o.disk().Claim(context.Background(), o.key, o.name)
	if err != nil {
		return err
	}
	snapshot, err := region.Read(context.Background(), o.disk(), o.key, nil)
	if err != nil {
		return err
	}
	setup := region.Setup{Key: o.key, Rules: o.rules.Rules, Node: o.name, NewID: o.newID, LessonEvery: 30 * time.Second}
	setup.Portion = pick(o.world, []int{0, 1, 1, 8}) // at 1, a match at a time
	if o.model.placed {
		setup.PlacementTimeout = placementTimeout
	}
	o.scratch = new(region.Scratch)
	o.core = region.New(setup, o.fence, snapshot, o.clock())
	_, err = o.settle()
	return err
}

// settle stores what the core decided, and then acts on it.
func (o *owner) settle() ([]region.Outcome, error) {
	for change := o.core.Change(); change != nil; change = o.core.Change() {
		outcome := o.commit(change)
		if outcome.Err != nil {
			return nil, outcome.Err
		}
		o.noteLosses(change, outcome.Verdicts)
		o.core.Advance(outcome.Verdicts)
	}
	ready := o.core.Ready()
	gauges := o.core.Gauges()
	o.due = gauges.Due
	o.model.checkGauges(o.fence, gauges)
	o.checkCopies(gauges.Shared)
	for _, id := range ready.Abandon {
		delete(o.placing, id)
	}
	for _, p := range ready.Place {
		o.placing[p.ID] = &p
		o.place(&p, o.upTo(time.Second))
	}
	o.announce(ready.News)
	if ready.Job != nil {
		o.work(ready.Job)
	}
	return ready.Outcomes, nil
}

// place asks for a game server until it gets one or is abandoned. News that is on its way by then still arrives.
func (o *owner) place(p *domain.Placement, wait time.Duration) {
	o.after(wait, func() {
		if o.dead || o.placing[p.ID] != p {
			return
		}
		news := &region.Placed{ID: p.ID}
		switch {
		case !o.calm && o.now.Before(o.outages[p.Match.Site]):
			news.Failure = "the site is down"
		case o.strikes(FailedPlacement):
			news.Failure = "no server"
			news.Final = o.chance(0.2)
		default:
			news.Server.Connection = fmt.Appendf(nil, "%q", p.Match.ID)
			o.model.grant(p)
		}
		o.carry(func() { o.post(unheard(news)) })
		if news.Failure != "" && !news.Final {
			o.place(p, o.upTo(2*time.Second))
		}
	})
}
