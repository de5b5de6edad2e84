// Package host runs the regions and the rating actor that live in this process.
// It starts each when it is first called, feeds regions their ticks, and lets
// those go that have nothing left to do.
package host

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/rater"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Host is the [call.Site] of a single process.
type Host struct {
	root   *actor.RootContext
	name   string
	config *region.Config
	// clocked hosts tick by the wall clock. The others are ticked by their owner.
	clocked bool

	mu      sync.RWMutex
	regions map[store.Key]*guest
	names   map[string]int // how many regions each queue has
	rater   *call.Mailbox
	closed  bool
	running sync.WaitGroup
}

// A guest is a region that runs here. It stays for as long as anyone is calling it.
type guest struct {
	*region.Region
	callers atomic.Int64
}

// New returns a host with nothing running.
func New(root *actor.RootContext, name string, config *region.Config, clocked bool) *Host {
	return &Host{
		root:    root,
		name:    name,
		config:  config,
		clocked: clocked,
		regions: map[store.Key]*guest{},
		names:   map[string]int{},
	}
}

// Call serves a message here.
func (h *Host) Call(ctx context.Context, key store.Key, m call.Message) (call.Reply, error) {
	if key == store.RatingActor {
		r, err := h.ratings()
		if err != nil {
			return nil, err
		}
		return r.Call(ctx, m)
	}
	g, err := h.enter(key, call.IsResuming(m))
	if err != nil {
		return nil, err
	}
	reply, err := g.Call(ctx, m)
	g.callers.Add(-1)
	if err != nil && g.NeverUsed() { // a refused ticket takes no name
		h.retire(g, (*guest).NeverUsed)
	}
	return reply, err
}

// Watch starts a watch here.
func (h *Host) Watch(ctx context.Context, key store.Key, near domain.WaitQuery) (call.Watch, error) {
	g, err := h.enter(key, false)
	if err != nil {
		return nil, err
	}
	defer g.callers.Add(-1)
	return g.Watch(ctx, near)
}

// Keys lists the regions that run here.
func (h *Host) Keys(context.Context) ([]store.Key, error) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return slices.SortedFunc(maps.Keys(h.regions), store.CompareKeys), nil
}

// Regions returns those that run here, in no order.
func (h *Host) Regions() (regions []*region.Region) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, g := range h.regions {
		regions = append(regions, g.Region)
	}
	return regions
}

// Region returns a region, which it starts if need be. It is for the one goroutine that drives a host without a clock.
func (h *Host) Region(key store.Key) (*region.Region, error) {
	g, err := h.enter(key, false)
	if err != nil {
		return nil, err
	}
	g.callers.Add(-1)
	return g.Region, nil
}

// enter returns a region with one more caller. At its queue's limit, the one that has been idle longest makes room.
func (h *Host) enter(key store.Key, pastLimit bool) (*guest, error) {
	h.mu.RLock()
	g := h.regions[key]
	if g != nil {
		g.callers.Add(1)
	}
	h.mu.RUnlock()
	if g != nil {
		return g, nil
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	g = h.regions[key]
	if g == nil {
		if h.closed {
			return nil, call.ErrStopped
		} else if h.crowded(key) && !h.evict(key.Queue) && !pastLimit {
			return nil, domain.ErrInvalid.Errorf("%q would be one more than the limit of %d regions a queue",
				key.Region, domain.MaxRegions).In("region")
		}
		g = new(guest)
		g.Region = region.Start(h.root, h.name, h.config, key, func() { go h.dismiss(key, g) })
		h.regions[key] = g
		h.names[key.Queue]++
		if h.clocked {
			h.running.Go(func() { h.tick(g) })
		}
	}
	g.callers.Add(1)
	return g, nil
}

// Crowded reports whether a region could start only in place of another.
func (h *Host) Crowded(key store.Key) bool {
	h.mu.RLock()
	defer h.mu.RUnlock()
	return h.crowded(key)
}

// Regions that the rules list always have room, whatever ran under earlier rules.
func (h *Host) crowded(key store.Key) bool {
	if h.names[key.Queue] < domain.MaxRegions || h.regions[key] != nil {
		return false
	}
	_, q, err := h.config.Rules().Queue(key.Queue)
	return err == nil && len(q.Regions) == 0
}

// recheckEvery is how soon a region with a long tick notices that new rules shortened it.
const recheckEvery = time.Second

// tick feeds a region until it stops.
func (h *Host) tick(g *guest) {
	spent := func(g *guest) bool { return g.Spent(time.Now()) }
	for !spent(g) || !h.retire(g, spent) {
		next := g.NextTick(time.Now())
		wait := time.Until(next)
		select {
		case <-time.After(min(wait, recheckEvery)):
			if wait <= recheckEvery || time.Until(next) <= 0 {
				g.Tick(next)
			}
		case <-g.Stopped():
			return
		}
	}
}

func (h *Host) ratings() (*call.Mailbox, error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.closed {
		return nil, call.ErrStopped
	}
	if h.rater == nil {
		c := h.config
		h.rater = rater.Start(h.root, h.name, rater.Config{
			Life:   c.Life,
			Store:  c.Store,
			Guard:  c.Guard,
			Node:   c.Setup.Node,
			Now:    c.Now,
			Rules:  c.Rules,
			Fenced: func() { go h.Release(store.RatingActor) },
		})
	}
	return h.rater, nil
}
