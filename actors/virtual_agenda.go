package actors

import (
	"container/heap"
	"slices"
	"sync"
	"time"

	"github.com/muster/muster/actors/internal/region"
	"github.com/muster/muster/actors/internal/store"
)

// A timeline is a heap of things to do, soonest first.
type timeline[T any] []timed[T]

type timed[T any] struct {
	at   time.Time
	what T
}

func (l timeline[T]) Len() int           { return len(l) }
func (l timeline[T]) Less(i, j int) bool { return l[i].at.Before(l[j].at) }
func (l timeline[T]) Swap(i, j int)      { l[i], l[j] = l[j], l[i] }
func (l *timeline[T]) Push(x any)        { *l = append(*l, x.(timed[T])) }

func (l *timeline[T]) Pop() any {
	last := (*l)[len(*l)-1]
	*l = (*l)[:len(*l)-1]
	if len(*l) == 0 {
		*l = nil
	}
	return last
}

func (l *timeline[T]) add(at time.Time, what T) { heap.Push(l, timed[T]{at, what}) }
func (l *timeline[T]) take() timed[T]           { return heap.Pop(l).(timed[T]) }

// An agenda has each region's next tick with work, so that finding the first costs nothing for those that rest.
type agenda struct {
	ticks timeline[*region.Region] // with some that next no longer has
	next  map[*region.Region]time.Time

	mu      sync.Mutex
	changed map[*region.Region]bool
}

// note may be called from any goroutine.
func (a *agenda) note(r *region.Region) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.changed == nil {
		a.changed = map[*region.Region]bool{}
	}
	a.changed[r] = true
}

// firstTick is the first that has work, by what the regions have answered so far.
func (v *Virtual) firstTick() (time.Time, bool) {
	a := &v.agenda
	a.mu.Lock()
	changed := a.changed
	a.changed = nil
	a.mu.Unlock()
	for r := range changed {
		at, due := r.Due()
		if soonest := v.soonestTick(r); at.Before(soonest) {
			at = soonest
		}
		if !due {
			delete(a.next, r)
		} else if !at.Equal(a.next[r]) {
			a.next[r] = at
			a.ticks.add(at, r)
		}
	}
	for len(a.ticks) > 0 {
		if first := a.ticks[0]; first.at.Equal(a.next[first.what]) {
			return first.at, true
		}
		a.ticks.take()
	}
	return time.Time{}, false
}

// takeDue removes the regions that have work at the first tick, and returns them in the order of their keys.
func (a *agenda) takeDue(at time.Time) (due []*region.Region) {
	for len(a.ticks) > 0 && !a.ticks[0].at.After(at) {
		if first := a.ticks.take(); first.at.Equal(a.next[first.what]) {
			due = append(due, first.what)
			delete(a.next, first.what)
		}
	}
	slices.SortFunc(due, func(a, b *region.Region) int { return store.CompareKeys(a.Key, b.Key) })
	return due
}

// soonestTick is a region's first tick from now on that has not been run.
func (v *Virtual) soonestTick(r *region.Region) time.Time {
	if now := v.Now(); now.After(v.ticked) {
		return r.NextTick(now.Add(-1))
	}
	return r.NextTick(v.ticked)
}
