package host

import (
	"cmp"
	"context"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
)

// lastWordFor is how long a region that is leaving has to store what it learned.
const lastWordFor = 2 * time.Second

// remove needs the lock.
func (h *Host) remove(g *guest) {
	delete(h.regions, g.Key)
	h.names[g.Key.Queue]--
	if h.names[g.Key.Queue] == 0 {
		delete(h.names, g.Key.Queue)
	}
}

// stop gives a region a last message.
// If that fails, a lesson is a little older, or a name stays listed until its region next runs.
func (g *guest) stop(last call.Message) {
	ctx, cancel := context.WithTimeout(context.Background(), lastWordFor)
	defer cancel()
	_, _ = g.Call(ctx, last)
	g.Stop()
}

// retire lets a region go if nobody is calling it and it is still done, and reports whether it did.
func (h *Host) retire(g *guest, done func(*guest) bool) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.regions[g.Key] != g || h.closed || g.callers.Load() > 0 || !done(g) {
		return false
	}
	h.remove(g)
	h.running.Go(func() { g.stop(&region.Retire{}) })
	return true
}

// evict needs the lock. It retires the region of a queue that has been idle longest, if there is one.
func (h *Host) evict(queue string) bool {
	var oldest *guest
	var since time.Time
	for key, g := range h.regions {
		at, idle := g.IdleSince()
		if key.Queue != queue || !idle || g.callers.Load() != 0 {
			continue
		}
		if oldest == nil || cmp.Or(at.Compare(since), store.CompareKeys(key, oldest.Key)) < 0 {
			oldest, since = g, at
		}
	}
	if oldest == nil {
		return false
	}
	h.remove(oldest)
	if h.clocked {
		h.running.Go(func() { oldest.stop(&region.Retire{}) })
	} else {
		oldest.stop(&region.Retire{}) // so that what its successor finds never depends on timing
	}
	return true
}

// dismiss stops a region that has a newer owner.
func (h *Host) dismiss(key store.Key, g *guest) {
	h.mu.Lock()
	if h.regions[key] == g {
		h.remove(g)
	}
	h.mu.Unlock()
	g.Stop()
}

// Release stops a region or the rating actor, if it runs here. Its state stays in the store.
func (h *Host) Release(key store.Key) {
	stop := func() {}
	h.mu.Lock()
	if g := h.regions[key]; g != nil {
		h.remove(g)
		stop = func() { g.stop(&region.Remember{}) }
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
		h.running.Go(func() { h.Release(r.Key) })
	}
	h.Release(store.RatingActor)
	h.running.Wait()
}
