package region

import (
	"math"
	"reflect"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/band"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/estimate"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// state is a loaded region.
type state struct {
	*Config
	ctx    actor.Context
	key    store.Key
	shared *shared
	fence  store.Fence

	source     *domain.Queue // in the engine's rules; nil if the queue is gone
	rules      *domain.Queue // source, or the defaults
	queueName  string
	regionName string

	now      time.Time // never goes back
	lastTick int64
	seq      uint64
	tickets  map[string]*ticket // live
	forming  map[string]*forming
	queue    *shards.Queue // those that are searching
	players  int           // likewise

	learner  *shards.Learner
	bands    *band.Tree
	awake    []*search.Entry // may hold tickets that have left
	matchers matchers
	memo     search.Memo

	outbox

	meter   *meter.Region
	recent  recent
	counted struct{ tickets, broadcasts int } // as last published
}

// A ticket is a live one.
type ticket struct {
	record *store.Ticket
	entry  *search.Entry
	wait   *estimate.Wait // nil once the estimator is done with it
}

func newState(ctx actor.Context, config *Config, key store.Key, sh *shared) *state {
	s := &state{
		Config: config, ctx: ctx, key: key, shared: sh,
		rules: domain.DefaultQueue(), queueName: key.Queue, regionName: key.Region,
		tickets: map[string]*ticket{}, forming: map[string]*forming{}, queue: shards.NewQueue(),
	}
	if name, q, err := config.Rules().Queue(key.Queue); err == nil {
		s.source, s.rules, s.queueName = q, q, name
		if spelled, err := q.Region(key.Region); err == nil {
			s.regionName = spelled
		}
	}
	s.learner = shards.NewLearner(s.rules, s.regionName)
	s.bands = band.NewTree(ctx, func(work func()) error { return config.Guard.Run("band", work) }, s.learner.Partition())
	s.meter = config.Meter.Region(s.queueName, s.regionName)
	s.matchers = matchers{ctx: ctx, guard: config.Guard, meter: s.meter, rules: s.rules, limit: config.Workers, describe: s.describe}
	sh.estimates.restart(s.rules)
	return s
}

// outdated reports whether the engine's rules for this queue have changed.
func (s *state) outdated() bool {
	name, q, _ := s.Rules().Queue(s.key.Queue)
	if q != s.source && (name != s.queueName || !reflect.DeepEqual(q, s.source)) {
		return true
	}
	s.source = q
	return false
}

func (s *state) close(cause error) {
	if s.stored != nil {
		<-s.stored // so that no commit outlives its epoch; the next load reads how it went
	}
	s.bands.EndWatches(domain.ErrUnavailable.Errorf("the watch ended because %v; start a new one", cause))
	s.bands.Stop()
	s.matchers.stop()
	for _, f := range s.forming {
		f.stopPlacing()
	}
	s.Waiting.Add(int64(-s.counted.tickets))
	s.meter.Owned.Set(0)
	s.meter.Tickets.Set(0)
	s.meter.Players.Set(0)
}

func (s *state) advance(to time.Time) {
	if to.After(s.now) {
		s.now = to
	}
}

// adopt takes in a stored ticket, and leaves it outside the queue.
func (s *state) adopt(record *store.Ticket) *ticket {
	var protection []float64
	for _, standing := range record.Standings {
		protection = append(protection, standing.Protection)
	}
	s.seq++
	t := &ticket{record: record, entry: search.NewEntry(s.rules, &record.Ticket, s.seq, protection)}
	s.tickets[record.ID] = t
	return t
}

// arrive puts a ticket in the queue for the first time.
func (s *state) arrive(t *ticket) {
	s.enqueue(t)
	t.wait = s.shared.estimates.follow(&t.record.Ticket, s.now)
	s.learner.Observe(t.entry)
	s.recent.arrived(s.rules, &t.record.Ticket, s.now)
}

func (s *state) enqueue(t *ticket) {
	s.queue.Add(t.entry)
	s.bands.Arrive(t.entry)
	s.players += t.entry.Size()
	s.awake = append(s.awake, t.entry)
}

func (s *state) dequeue(t *ticket, matched bool) {
	s.queue.Remove(t.entry)
	s.bands.Depart(t.entry)
	s.players -= t.entry.Size()
	if t.wait != nil {
		s.shared.estimates.end(t.wait, matched, s.now)
		t.wait = nil
	}
}

// revise stages a change to a ticket. One that ends is forgotten.
func (s *state) revise(t *ticket, state domain.TicketState, change func(*store.Ticket)) {
	next := *t.record
	next.State, next.Revision = state, next.Revision+1
	if state != domain.TicketAccepting {
		next.AcceptBy, next.Accepted = time.Time{}, nil
	}
	if state.Final() {
		next.EndedAt = s.now
		delete(s.tickets, next.ID)
	}
	change(&next)
	t.record = &next
	s.staged.Updates = append(s.staged.Updates, store.Change{Ticket: &next})
}

// end stages the end of a ticket that is outside the queue, without a match.
func (s *state) end(t *ticket, state domain.TicketState, reason domain.Reason, detail string) {
	s.revise(t, state, func(next *store.Ticket) { next.Reason, next.Detail = reason, detail })
	counter := s.meter.Cancelled
	if state == domain.TicketTimedOut {
		counter = s.meter.TimedOut
	}
	s.afterCommit = append(s.afterCommit, counter.Inc)
}

// publish tells watchers, metrics and the clock what has changed.
func (s *state) publish() {
	if s.bands.Watched() || len(s.tickets) == 0 {
		s.deliver(math.MinInt64)
	}
	if len(s.tickets) == 0 && s.counted.tickets > 0 {
		s.tickets, s.awake = map[string]*ticket{}, nil // maps never shrink
		s.queue.View()
	}
	s.Waiting.Add(int64(len(s.tickets) - s.counted.tickets))
	s.meter.Broadcasts.Add(s.bands.Broadcasts() - s.counted.broadcasts)
	s.counted.tickets, s.counted.broadcasts = len(s.tickets), s.bands.Broadcasts()
	s.meter.Owned.Set(1)
	s.meter.Tickets.Set(float64(s.queue.Len()))
	s.meter.Players.Set(float64(s.players))
	s.shared.due.Store(s.nextDue())
}
