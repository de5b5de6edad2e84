// Package host runs the regions and the rating actor that live in this process.
// It starts each when it is first called, and feeds regions their ticks.
package host

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/shards"
)

// A Host is the [call.Site] of a single process.
type Host struct {
	root   *actor.RootContext
	name   string
	config *region.Config
	// clocked hosts tick by the wall clock. The others are ticked by their owner.
	clocked bool

	mu      sync.RWMutex
	regions map[store.Key]*region.Region
	rater   *call.Mailbox
	closed  bool
	running sync.WaitGroup
}

// New returns a host with nothing running.
func New(root *actor.RootContext, name string, config *region.Config, clocked bool) *Host {
	return &Host{root: root, name: name, config: config, clocked: clocked, regions: map[store.Key]*region.Region{}}
}

// Config returns what the host's actors share.
func (h *Host) Config() *region.Config { return h.config }

// Call serves a message here.
func (h *Host) Call(ctx context.Context, key store.Key, m call.Message) (call.Reply, error) {
	if key == store.RatingActor {
		r, err := h.ratings()
		if err != nil {
			return nil, err
		}
		return r.Call(ctx, m)
	}
	r, err := h.Region(key)
	if err != nil {
		return nil, err
	}
	return r.Call(ctx, m)
}

// Watch starts a watch here.
func (h *Host) Watch(ctx context.Context, key store.Key, near domain.WaitQuery) (call.Watch, error) {
	r, err := h.Region(key)
	if err != nil {
		return nil, err
	}
	w, err := r.Watch(ctx, shards.Point{X: near.MMR, Y: near.LatencyMS})
	if err != nil {
		return nil, err
	}
	return w, nil
}

// Keys lists the regions that run here.
func (h *Host) Keys(context.Context) ([]store.Key, error) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return slices.SortedFunc(maps.Keys(h.regions), store.CompareKeys), nil
}

// Regions returns those that run here, in the order of their keys.
func (h *Host) Regions() []*region.Region {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return slices.SortedFunc(maps.Values(h.regions), func(a, b *region.Region) int { return store.CompareKeys(a.Key, b.Key) })
}

// Region returns a region, which it starts if need be.
func (h *Host) Region(key store.Key) (*region.Region, error) {
	h.mu.RLock()
	r := h.regions[key]
	h.mu.RUnlock()
	if r != nil {
		return r, nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if r = h.regions[key]; r != nil {
		return r, nil
	} else if h.closed {
		return nil, call.ErrStopped
	}
	if err := h.checkRoom(key); err != nil {
		return nil, err
	}
	r = region.Start(h.root, h.name, h.config, key, func() { go h.Release(key) })
	h.regions[key] = r
	h.running.Go(func() { h.tick(r) })
	return r, nil
}

func (h *Host) checkRoom(key store.Key) error {
	names := 0
	for other := range h.regions {
		if other.Queue == key.Queue {
			names++
		}
	}
	// Regions that the rules list always have room, whatever ran under earlier rules.
	if _, q, err := h.config.Rules().Queue(key.Queue); err == nil && len(q.Regions) == 0 && names >= domain.MaxRegions {
		return domain.ErrInvalid.Errorf("%q would be one more than the limit of %d regions a queue", key.Region, domain.MaxRegions).In("region")
	}
	return nil
}

// recheckEvery is how soon a region with a long tick notices that new rules shortened it.
const recheckEvery = time.Second

// tick feeds a region until it stops. A tick that overruns makes it skip the next.
func (h *Host) tick(r *region.Region) {
	for h.clocked {
		next := r.NextTick(time.Now())
		wait := time.Until(next)
		select {
		case <-time.After(min(wait, recheckEvery)):
			if wait > recheckEvery && time.Until(next) > 0 {
				continue
			}
			_, _ = r.Tick(next)(context.Background()) // the region logs a failure, and reloads
		case <-r.Stopped():
			return
		}
	}
	<-r.Stopped()
}

func (h *Host) ratings() (*call.Mailbox, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, call.ErrStopped
	}
	if c := h.config; h.rater == nil {
		h.rater = rater.Start(h.root, h.name, rater.Config{
			Store: c.Store, Guard: c.Guard, Node: c.Node, Now: c.Now, Rules: c.Rules, Fenced: func() { go h.Release(store.RatingActor) },
		})
	}
	return h.rater, nil
}

// Release stops a region or the rating actor, if it runs here. Its state stays in the store.
func (h *Host) Release(key store.Key) {
	stop := func() {}
	h.mu.Lock()
	if r := h.regions[key]; r != nil {
		delete(h.regions, key)
		stop = r.Stop
	} else if key == store.RatingActor && h.rater != nil {
		stop, h.rater = h.rater.Stop, nil
	}
	h.mu.Unlock()
	stop()
}

// Close stops everything that runs here, and waits for it.
func (h *Host) Close() {
	h.mu.Lock()
	h.closed = true
	h.mu.Unlock()
	for _, r := range h.Regions() {
		h.Release(r.Key)
	}
	h.Release(store.RatingActor)
	h.running.Wait()
}
