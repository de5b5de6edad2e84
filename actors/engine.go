// Package actors is Muster's engine, for embedding in a Go backend.
//
// [Start] runs it on the wall clock, in an actor system of its own or in the
// backend's. Its methods mirror the HTTP API and refuse with the same codes,
// which are [domain.Code] values for errors.Is. A backend's own actors can
// instead send messages to [Engine.PID]. [StartVirtual] runs the same engine as
// fast as it can, for replays and simulations.
//
// This package links no database, HTTP server or cluster. Those are in the
// packages below it.
package actors

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/google/uuid"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/courier"
	"github.com/muster/muster/actors/internal/feed"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/herald"
	"github.com/muster/muster/actors/internal/host"
	"github.com/muster/muster/actors/internal/meter"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"golang.org/x/sync/singleflight"
)

// An Engine matches tickets. It is safe for concurrent use.
type Engine struct {
	options Options
	now     func() time.Time
	inForce atomic.Pointer[edition]

	system *actor.ActorSystem
	front  *actor.PID
	roster *roster.Roster
	host   *host.Host
	herald herald.Herald
	site   call.Site   // where requests go
	member call.Member // nil without a cluster
	store  *watchedStore
	feed   *feed.Feed
	meter  *meter.Meter

	courier *courier.Courier // nil without a receiver

	deleting, sorting singleflight.Group // of pools

	waiting atomic.Int64
	// inFlight counts the requests that this engine has made, and serving those that it runs for a cluster.
	inFlight, serving atomic.Int64
	balancing         atomic.Int64 // lobbies

	life context.Context // ends when Close begins
	end  context.CancelFunc
	// lastLife ends once Close has waited long enough for the store.
	lastLife context.Context
	halt     context.CancelFunc
	workers  sync.WaitGroup
	closing  sync.Once
}

// Start runs an engine on the wall clock, and returns once the store's live
// tickets are searching again. The context bounds only the start.
func Start(ctx context.Context, options Options) (*Engine, error) {
	e, err := start(ctx, options, nil)
	if err == nil {
		e.keepHouse(ctx)
	}
	return e, err
}

// start uses the wall clock unless it is given another.
func start(ctx context.Context, options Options, clock func() time.Time) (*Engine, error) {
	options, err := options.withDefaults()
	if err == nil && clock != nil && options.Cluster != nil {
		err = domain.ErrInvalid.Errorf("a cluster runs on the wall clock, not in virtual time")
	}
	if err == nil && clock != nil && options.Receiver != nil {
		err = domain.ErrInvalid.Errorf("a receiver is sent events on the wall clock, not in virtual time")
	}
	if err != nil {
		return nil, err
	}
	e := &Engine{options: options, now: clock, system: options.System}
	if clock == nil {
		e.now = func() time.Time { return time.Now().UTC() }
	}
	e.meter = meter.New(e.now)
	rules := options.Rules
	if rules.Queues == nil {
		rules = domain.DefaultRules()
	}
	standIn, err := newEdition(rules)
	if err != nil {
		return nil, err
	}
	standIn.standIn = true
	e.inForce.Store(standIn)
	if e.system == nil {
		e.system = newSystem()
	}
	e.life, e.end = context.WithCancel(context.Background())
	e.lastLife, e.halt = context.WithCancel(context.Background())
	e.wire(clock == nil)
	if err := e.openRules(ctx, rules, clock == nil); err != nil {
		return nil, errors.Join(fmt.Errorf("storing the rules: %w", err), e.Close())
	}
	if err := e.startCourier(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("storing the cursor of the events' receiver: %w", err), e.Close())
	}
	props := actor.PropsFromProducer(func() actor.Actor { return newFront(e) })
	if front, err := e.system.Root.SpawnNamed(props, options.Name); err == nil {
		e.front = front
	} else {
		taken := fmt.Errorf("the name %q is taken in this actor system; give each engine its own", options.Name)
		return nil, errors.Join(taken, e.Close())
	}
	if clock == nil {
		e.attend(ctx)
	}
	if options.Cluster != nil {
		if err := e.join(ctx); err != nil {
			return nil, errors.Join(fmt.Errorf("joining the cluster: %w", err), e.Close())
		}
	} else if err := e.resume(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("resuming from the store: %w", err), e.Close())
	}
	return e, nil
}

func (e *Engine) wire(clocked bool) {
	o := e.options
	e.store = watch(store.Unwrap(o.Store), e.meter, o.Logger)
	e.feed = feed.New(e.life, e.store, o.poll())
	e.store.committed = e.feed.Notify
	g := &guard.Guard{Log: o.Logger, Panicked: e.meter.Panicked, Probe: o.probe}
	e.roster = roster.Start(e.lastLife, e.system.Root, o.Name, e.store, g)
	config := &region.Config{
		Life: e.lastLife, Store: e.store, Roster: e.roster, Guard: g, Meter: e.meter, Now: e.now, Rules: e.poolRules,
		RulesVersion: func() int { return e.inForce.Load().version },
		Setup:        region.Setup{Node: call.Address(o.Cluster), NewID: newID, RestoredAt: e.store.RestoredAt()},
		Waiting:      &e.waiting,
		MaxWaiting:   o.MaxWaiting,
		Workers:      o.Workers,
		Place:        e.placer(),
		Rescheduled:  o.rescheduled,
		Sleepless:    o.sleepless,
	}
	config.Virtual = !clocked
	config.Announce = e.announce
	e.herald.Send = e.recheck
	config.Learned = e.store.learned.of
	if config.Place != nil {
		config.Setup.PlacementTimeout = o.PlacementTimeout
	}
	if clocked {
		config.Setup.LessonEvery = lessonEvery
		config.Setup.ReviewEvery = time.Second
		config.Setup.Portion = portion
	}
	if !o.unsummed {
		e.store.rulesVersion = config.RulesVersion
	}
	e.host = host.New(e.system.Root, o.Name, config, clocked)
	e.site = e.host
}

// lessonEvery is how much of what a region learns a crash can lose.
const lessonEvery = 2 * time.Second

// portion is how many seats of a tick are stored before the requests that have come meanwhile get a turn.
const portion = 128

// newID never repeats across restarts or nodes. Ids sort by time, which keeps the store's writes in key order.
func newID(kind byte) string { return string(kind) + "_" + uuid.Must(uuid.NewV7()).String() }

// resume starts every region that has live tickets, and then in a service the rest of those that were in use.
func (e *Engine) resume(ctx context.Context) error {
	if e.options.idle {
		return nil
	}
	keys, err := e.store.Regions(ctx)
	for _, key := range keys {
		if _, err := e.site.Call(ctx, key, &call.Wake{}); err != nil {
			return err
		}
	}
	if err == nil && e.options.onWallClock() {
		keys, err = e.store.Enrolled(ctx)
	}
	for i := 0; err == nil && i < len(keys); i++ {
		if !e.host.Crowded(keys[i]) {
			_, err = e.site.Call(ctx, keys[i], &call.Wake{})
		}
	}
	return err
}

// closeGrace is how long Close lets the commits that are under way finish.
const closeGrace = 3 * time.Second

// Close stops the engine's own actors, and ends its subscriptions and watches.
// Live tickets stay in the store, which stays open. It is safe to call twice.
func (e *Engine) Close() (err error) {
	e.closing.Do(func() {
		e.end()
		defer time.AfterFunc(closeGrace, e.halt).Stop()
		defer e.halt()
		if e.front != nil {
			err = e.system.Root.PoisonFuture(e.front).Wait()
		}
		if e.member != nil {
			e.member.Leave()
		}
		e.host.Close()
		e.workers.Wait()
		e.depart()
		e.feed.Wait()
		e.roster.Stop()
		if e.options.System == nil {
			e.system.Shutdown()
		}
	})
	return err
}

// Ready returns an error while the engine cannot take tickets.
func (e *Engine) Ready(ctx context.Context) error {
	if e.life.Err() != nil {
		return call.ErrStopped
	}
	if err := e.store.failure(); err != nil {
		return err
	}
	if e.member != nil {
		if err := e.member.Ready(); err != nil {
			return err
		}
	}
	_, _, err := e.store.Cursors(ctx)
	return err
}

// WriteMetrics writes the engine's metrics in Prometheus's text format.
func (e *Engine) WriteMetrics(w io.Writer) { e.meter.Write(w) }

// maxInFlight is how many requests may wait in mailboxes, which are unbounded.
const maxInFlight = 4096

func errInFlight() error {
	return domain.ErrOverloaded.Errorf("the limit of %d requests under way is reached", maxInFlight)
}

// ask takes a message to the owner of a key, past admission control.
func ask[R any](ctx context.Context, e *Engine, key store.Key, m call.Request[R]) (none R, err error) {
	defer e.inFlight.Add(-1)
	if e.inFlight.Add(1) > maxInFlight {
		return none, errInFlight()
	}
	if err := ctx.Err(); err != nil {
		return none, err
	}
	return call.Ask(ctx, e.site, key, m)
}

// write is [ask] for a message that needs the store to take it.
func write[R any](ctx context.Context, e *Engine, key store.Key, m call.Request[R]) (none R, err error) {
	if err := e.writable(); err != nil {
		return none, err
	}
	return ask(ctx, e, key, m)
}

func (e *Engine) writable() error {
	if e.store.failure() != nil { // the cause can name hosts and paths, and players see this
		return domain.ErrOverloaded.Errorf("the store takes no writes; the log says why")
	}
	return nil
}

// settle gives a method's error a code, and counts it. A context's error is kept for errors.Is.
func (e *Engine) settle(ctx context.Context, err *error) {
	if *err == nil {
		return
	}
	refusal := call.Refusal(*err)
	e.meter.Refused(refusal.Code)
	*err = refusal
	if refusal.Code == domain.ErrUnavailable && ctx.Err() != nil {
		*err = fmt.Errorf("%w: %w", domain.ErrUnavailable.Errorf("gave up waiting"), ctx.Err())
	}
}
