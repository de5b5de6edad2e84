package region

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/band"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
	"github.com/muster/muster/domain/search"
)

// Config is what the region actors of one engine share.
type Config struct {
	// Life ends when nothing may wait for the store any longer.
	Life   context.Context
	Store  store.Store
	Roster *roster.Roster
	Guard  *guard.Guard
	Meter  *meter.Meter
	Now    func() time.Time
	Rules  func() domain.Rules
	// RulesVersion may be nil.
	RulesVersion func() int
	// Learned returns what a pool has learned, or nil.
	Learned func(pool string) *rating.Learned
	// Setup is completed for each region.
	Setup Setup
	// Waiting counts the live tickets of all regions, and those being admitted.
	Waiting    *atomic.Int64
	MaxWaiting int
	Workers    int
	// Place is nil if matches need no placing.
	Place func(context.Context, domain.Placement) (domain.Server, error)
	// Rescheduled, if set, is told when a region's [Region.Due] may have changed.
	Rescheduled func(*Region)
	// Announce takes [Ready.News] to the other regions, and does not wait for them.
	Announce func(map[store.Key][]string)
	// Virtual makes a region answer a [Tick] only once all of it is stored, since time waits for that.
	Virtual bool
	// Sleepless runs regions without bands.
	Sleepless bool
}

// A Region is a handle on the actor. It is safe for concurrent use.
type Region struct {
	*call.Mailbox
	Key store.Key

	// What may be read without queueing behind the actor.
	learning  Learning
	due, tick atomic.Int64
	// idleSince and worthUntil are search.Never while it is not idle.
	idleSince, worthUntil atomic.Int64
	used, shares          atomic.Bool
}

// Start spawns the actor, which loads from the store on its first message.
// Fenced is called if another owner claims the region.
func Start(root *actor.RootContext, name string, config *Config, key store.Key, fenced func()) *Region {
	r := &Region{Key: key}
	r.tick.Store(int64(time.Second))
	if _, q, err := config.Rules().Queue(key.Queue); err == nil {
		r.tick.Store(int64(q.Tick))
	}
	r.idleSince.Store(search.Never)
	r.worthUntil.Store(search.Never)
	r.Mailbox = call.Spawn(root, name+"/region", &shell{Config: config, handle: r, fenced: fenced})
	return r
}

// A Bundle is inputs with times of their own, which are stored together as far as they can be.
type Bundle struct {
	call.Returns[[]Outcome]
	Inputs []Input
}

// Retire gives up the name of a region that is idle.
type Retire struct{ Remember }

// Call serves one message, and does in the caller's goroutine what need not hold up the actor.
func (r *Region) Call(ctx context.Context, m call.Message) (call.Reply, error) {
	if m, ok := m.(*Estimate); ok && r.learning.loaded() {
		return m.from(&r.learning), nil
	}
	reply, err := r.Mailbox.Call(ctx, m)
	if inquiry, ok := reply.(*Inquiry); ok {
		return inquiry.Explain(), nil
	}
	return reply, err
}

// Tick begins the tick of a moment on the wall clock, and does not wait for its search.
func (r *Region) Tick(at time.Time) {
	tick := &Bundle{Inputs: []Input{{Message: &Tick{}, At: at}}}
	_, _ = r.Mailbox.Call(context.Background(), tick) // the region logs a failure, and reloads
}

// Watch starts a watch on the neighbourhood of a point.
func (r *Region) Watch(ctx context.Context, near domain.WaitQuery) (call.Watch, error) {
	letter := r.Post(context.WithoutCancel(ctx), &watch{near: near})
	opened := make(chan Outcome)
	go func() {
		reply, err := letter.Await()
		select {
		case opened <- Outcome{reply, err}:
		case <-ctx.Done():
			if err == nil {
				reply.(*band.Watcher).End(ctx.Err()) // or nobody would
			}
		}
	}()
	select {
	case o := <-opened:
		w, _ := o.Reply.(call.Watch)
		return w, o.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// NextTick is the first whole multiple of the queue's tick after a time.
func (r *Region) NextTick(after time.Time) time.Time {
	return time.Unix(0, TickAfter(after.UnixNano(), time.Duration(r.tick.Load()))).UTC()
}

// Due is the next tick with anything to do, if there is one. After a failure it is in the past.
func (r *Region) Due() (time.Time, bool) { return moment(r.due.Load()) }

// HasShared reports whether the region has a ticket that lists its queues.
func (r *Region) HasShared() bool { return r.shares.Load() }

// IdleSince is when the region last held a ticket or a watch, unless it does now.
func (r *Region) IdleSince() (time.Time, bool) { return moment(r.idleSince.Load()) }

// Spent reports whether the region is idle, and has nothing left to tell of.
func (r *Region) Spent(now time.Time) bool { return now.UnixNano() >= r.worthUntil.Load() }

// NeverUsed reports whether the region is idle, and has never been otherwise.
func (r *Region) NeverUsed() bool { return !r.used.Load() && r.worthUntil.Load() != search.Never }

func moment(at int64) (time.Time, bool) { return time.Unix(0, at).UTC(), at != search.Never }
