package region

import (
	"errors"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/band"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/group"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A shell is the region actor: it runs a [Core], and is the parent of its bands and matchers.
type shell struct {
	*Config
	handle  *Region
	fenced  func()
	letters group.Gatherer[*call.Letter]
	ctx     actor.Context

	core *Core // nil until loaded
	// readOnly is why a core that is loaded may store nothing. It can still say what is waiting.
	readOnly error
	lost     error // set once the actor is stopping, or a newer owner has claimed its region
	bands    *band.Tree
	matchers pool
	resumes  chan *Resume // from the matchers, in virtual time
	placer   placer
	report   report
}

func (s *shell) Receive(ctx actor.Context) {
	s.ctx = ctx
	if letters := s.letters.Gather(ctx); letters != nil {
		s.answer(letters)
	} else if _, stopping := ctx.Message().(*actor.Stopping); stopping {
		// Messages still come until the last child stops, and one that reloaded the region would spawn more.
		s.lost = call.ErrStopped
		s.unload(s.lost)
		s.withdraw()
	}
}

// answer serves the letters that came during the last commit.
func (s *shell) answer(letters []*call.Letter) {
	post := openLetters(slices.DeleteFunc(letters, call.Drop), s.Now())
	for len(post.letters) > 0 {
		if !post.answerFirst() {
			post.noteOutcomes(s.serve(post.nextRound()))
		}
	}
}

// serve returns an outcome for each input of a round, whatever fails.
func (s *shell) serve(round []Input) (outcomes []Outcome) {
	err := s.readOnly
	if _, leaving := round[0].Message.(*Remember); leaving && !s.claimed() {
		return []Outcome{{Reply: call.Done{}}} // a claim now could fence off the next owner
	}
	if err == nil || slices.ContainsFunc(round, writes) {
		err = s.attempt(true, func() (err error) {
			outcomes, err = s.run(round)
			if err != nil || !s.Virtual {
				return err
			}
			return s.finishTick()
		})
		if err == nil {
			return outcomes
		}
	}
	outcomes = make([]Outcome, len(round))
	for i, in := range round {
		outcomes[i].Err = err
		if !writes(in) {
			s.serveReading(in, err, &outcomes[i])
		}
	}
	return outcomes
}

// claimed reports whether the core may write as it is, with no new claim.
func (s *shell) claimed() bool {
	return s.core != nil && s.readOnly == nil && s.core.Follows(s.Rules())
}

func writes(in Input) bool {
	_, reads := in.Message.(reading)
	return !reads
}

// serveReading answers from what the store has, in a region that could not write to it.
func (s *shell) serveReading(in Input, cause error, outcome *Outcome) {
	_ = s.attempt(false, func() error { // the outcome has a failure already
		s.readOnly = cause
		err := s.core.Step(in, Known{})
		ready := s.core.Ready()
		if err == nil {
			*outcome = ready.Outcomes[0]
		}
		return err
	})
}

// attempt runs work on a core that is loaded under the present rules, and drops the core if that fails.
func (s *shell) attempt(writing bool, work func() error) (err error) {
	if s.lost != nil {
		return s.lost
	}
	unclaimed := false
	panicked := s.Guard.Run("region", func() {
		if s.core != nil && !s.core.Follows(s.Rules()) {
			s.unload(errors.New("the queue's rules changed"))
		}
		var fence store.Fence
		if writing && (s.core == nil || s.readOnly != nil) {
			fence, err = s.claim()
			if err != nil {
				unclaimed = true
				return
			}
			s.unload(errors.New("the region was loaded again"))
		}
		if s.core == nil {
			err = s.load(fence, writing)
		}
		if err == nil {
			err = work()
		}
		if err == nil {
			s.publish()
		}
	})
	err = errors.Join(panicked, err)
	if err != nil && !unclaimed {
		s.fail(err)
	}
	if s.Rescheduled != nil {
		s.Rescheduled(s.handle)
	}
	return err
}

func (s *shell) claim() (store.Fence, error) {
	ctx, cancel := store.Within(s.Life)
	defer cancel()
	return s.Store.Claim(ctx, s.handle.Key, s.Setup.Node)
}

func (s *shell) load(fence store.Fence, writing bool) error {
	key := s.handle.Key
	logged := time.Now()
	snapshot, err := Read(s.Life, s.Store, key, func(tickets int) {
		if time.Since(logged) >= time.Second {
			s.Guard.Log.Info("loading a region", "region", key.String(), "tickets", tickets)
			logged = time.Now()
		}
	})
	if err != nil {
		return err
	}
	s.matchers = pool{ctx: s.ctx, guard: s.Guard, limit: s.Workers, awaited: s.Virtual}
	s.resumes = make(chan *Resume, 1)
	setup := s.Setup
	setup.Key = key
	setup.Rules = s.Rules()
	setup.Learning = &s.handle.learning
	if !s.Sleepless {
		setup.Bands = s.plant
	}
	s.core = New(setup, fence, snapshot, s.Now())
	s.introduce(snapshot)
	if !writing {
		s.core.Ready() // what it decided is for a core that can store it
		return nil
	}
	_, err = s.settle()
	return err
}

func (s *shell) plant(partition *shards.Partition) Bands {
	s.bands = band.NewTree(s.ctx, func(work func()) error { return s.Guard.Run("band", work) }, partition)
	return s.bands
}

// run takes a core through one round.
func (s *shell) run(round []Input) ([]Outcome, error) {
	known, err := s.core.Wants(round).Read(s.Life, s.Store)
	if err != nil {
		return nil, err
	}
	if s.RulesVersion != nil {
		s.core.NoteRulesVersion(s.RulesVersion())
	}
	s.core.expect(len(round))
	s.core.NoteLearned(s.Learned)
	retiring := false
	for _, in := range round {
		switch in.Message.(type) {
		case *Create:
			in.Full = s.reserve()
		case *Tick:
			if s.report.gauges.Live+s.report.gauges.Shared > 0 && !s.core.Ticking() {
				s.report.tickBegan = time.Now()
			}
		case *Retire:
			retiring = true
		}
		if err := s.core.Step(in, known); err != nil {
			return nil, err
		}
	}
	outcomes, err := s.settle()
	if err == nil && retiring && s.core.Gauges().Idle {
		ctx, cancel := store.Within(s.Life)
		defer cancel()
		s.report.retired = true
		err = s.Store.Retire(ctx, s.core.fence)
	}
	return outcomes, err
}

// reserve counts a ticket that is being admitted, or refuses it.
func (s *shell) reserve() *domain.Error {
	if s.Waiting.Add(1) > int64(s.MaxWaiting) {
		s.Waiting.Add(-1)
		return domain.ErrOverloaded.Errorf("the limit of %d waiting tickets is reached", s.MaxWaiting)
	}
	s.report.waiting++
	return nil
}

// settle stores what the core decided, and then acts on it.
func (s *shell) settle() ([]Outcome, error) {
	for change := s.core.Change(); change != nil; change = s.core.Change() {
		outcome := s.Roster.Commit(change)
		if outcome.Err != nil {
			return nil, outcome.Err
		}
		s.countStored(change, outcome.Verdicts)
		s.core.Advance(outcome.Verdicts)
	}
	ready := s.core.Ready()
	s.placer.abandon(ready.Abandon)
	for _, p := range ready.Place {
		s.place(p)
	}
	if ready.News != nil {
		s.Announce(ready.News)
	}
	s.countReady(ready)
	if ready.Job != nil {
		s.startJob(ready.Job)
	} else if !s.core.Ticking() {
		s.matchers.rest()
	}
	return ready.Outcomes, nil
}

func (s *shell) fail(cause error) {
	s.Guard.Log.Warn("region will reload from the store", "region", s.handle.Key.String(), "cause", cause)
	s.unload(cause)
	s.count(s.report.gauges.Live)
	s.handle.due.Store(0)
	if _, fenced := errors.AsType[*store.FencedError](cause); fenced {
		s.lost = cause
		s.handle.due.Store(search.Never)
		s.fenced()
	}
}

// unload leaves the gauges as they are, since the tickets are still in the store.
func (s *shell) unload(cause error) {
	if s.bands != nil {
		s.bands.EndWatches(errWatchEnded(cause))
		s.bands.Stop()
	}
	s.matchers.stop()
	s.placer.abandonAll()
	s.core, s.bands, s.readOnly = nil, nil, nil
	s.handle.idleSince.Store(search.Never)
	s.handle.worthUntil.Store(search.Never)
}
