package band

import (
	"container/heap"
	"slices"

	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

const (
	// crowded is the number of arrivals near a bucket above which it is cheaper to
	// wake the bucket than to ask each sleeper. A needless wake-up changes nothing.
	crowded = 64
	// fewSleepers is how many a bucket may have for its interest to shrink when a sleeper leaves.
	fewSleepers = 16
)

// An interest is the arrivals that may help some sleepers.
type interest struct {
	sees  shards.Sight
	wants search.Traits
}

func (h *interest) metBy(plane *shards.Plane, arrival *search.Entry) bool {
	return arrival.Traits&h.wants != 0 && plane.Sees(&h.sees, arrival)
}

func (h interest) join(other interest) interest {
	return interest{h.sees.Join(other.sees), h.wants | other.wants}
}

// A sleeperIndex holds sleeping anchors, in a bucket for each cell, so that an
// arrival costs nothing in the buckets that it is far from.
type sleeperIndex struct {
	plane    *shards.Plane
	sleepers map[*search.Entry]*sleeping
	buckets  []*bucket // in the order of their cells
	timers   timers
	listed   []interest // each bucket's, or nil if they must be listed again
}

type bucket struct {
	cell     int
	sleepers []*sleeping
	interest // at least that of its sleepers
}

type sleeping struct {
	search.Sleeper
	interest

	bucket             *bucket
	inBucket, inTimers int
}

func (x *sleeperIndex) admit(sleepers []search.Sleeper) {
	if x.sleepers == nil && len(sleepers) > 0 {
		x.sleepers = map[*search.Entry]*sleeping{}
	}
	for _, given := range sleepers {
		s := &sleeping{Sleeper: given, interest: interest{x.plane.SightOf(&given), given.Wants}}
		cell := x.plane.CellOf(x.plane.Locate(given.Anchor))
		at, found := x.find(cell)
		if !found {
			x.buckets = slices.Insert(x.buckets, at, &bucket{cell: cell, interest: s.interest})
		}
		b := x.buckets[at]
		s.bucket, s.inBucket = b, len(b.sleepers)
		b.sleepers = append(b.sleepers, s)
		b.interest = b.join(s.interest)
		x.sleepers[given.Anchor] = s
		x.listed = nil
		heap.Push(&x.timers, s)
	}
}

func (x *sleeperIndex) find(cell int) (at int, found bool) {
	return slices.BinarySearchFunc(x.buckets, cell, func(b *bucket, cell int) int { return b.cell - cell })
}

func (x *sleeperIndex) remove(s *sleeping) {
	b := s.bucket
	last := len(b.sleepers) - 1
	b.sleepers[s.inBucket] = b.sleepers[last]
	b.sleepers[s.inBucket].inBucket = s.inBucket
	b.sleepers = slices.Delete(b.sleepers, last, last+1)
	x.listed = nil
	if last == 0 {
		at, _ := x.find(b.cell)
		x.buckets = slices.Delete(x.buckets, at, at+1)
	} else if last <= fewSleepers {
		b.interest = b.sleepers[0].interest
		for _, other := range b.sleepers[1:] {
			b.interest = b.join(other.interest)
		}
	}
	heap.Remove(&x.timers, s.inTimers)
	delete(x.sleepers, s.Anchor)
	if len(x.sleepers) == 0 && cap(x.timers) > fewSleepers {
		*x = sleeperIndex{plane: x.plane} // maps never shrink
	}
}

// hear forgets the sleepers that left, and wakes those that an arrival might help.
func (x *sleeperIndex) hear(changes []change) (woken []*search.Entry) {
	if len(x.sleepers) == 0 || len(changes) == 0 {
		return nil
	}
	for _, c := range changes {
		if c.arrived {
			continue
		}
		if s := x.sleepers[c.entry]; s != nil {
			x.remove(s)
		}
	}
	near := make([]*search.Entry, 0, crowded+1)
	for _, b := range slices.Backward(x.buckets) { // a bucket that empties goes
		near = near[:0]
		for i := range changes {
			if c := &changes[i]; c.arrived && !c.quiet && b.metBy(x.plane, c.entry) {
				near = append(near, c.entry)
				if len(near) > crowded {
					break
				}
			}
		}
		for i := len(b.sleepers) - 1; i >= 0 && len(near) > 0; i-- {
			s := b.sleepers[i]
			wakes := func(e *search.Entry) bool { return s.metBy(x.plane, e) && s.Wakes(e) }
			if len(near) > crowded || slices.ContainsFunc(near, wakes) {
				woken = append(woken, s.Anchor)
				x.remove(s)
			}
		}
	}
	return woken
}

// wakeDue appends to woken those whose time has passed.
func (x *sleeperIndex) wakeDue(woken []*search.Entry, now int64) []*search.Entry {
	for x.due() < now {
		woken = append(woken, x.timers[0].Anchor)
		x.remove(x.timers[0])
	}
	return woken
}

// due is the last moment at which everyone is still asleep.
func (x *sleeperIndex) due() int64 {
	if len(x.timers) == 0 {
		return search.Never
	}
	return x.timers[0].Until
}

// interests lists the interest of each bucket.
func (x *sleeperIndex) interests() []interest {
	if x.listed == nil && len(x.buckets) > 0 {
		x.listed = make([]interest, 0, len(x.buckets))
		for _, b := range x.buckets {
			x.listed = append(x.listed, b.interest)
		}
	}
	return x.listed
}

// timers is a heap of sleepers, soonest first.
type timers []*sleeping

func (t timers) Len() int           { return len(t) }
func (t timers) Less(i, j int) bool { return t[i].Until < t[j].Until }

func (t timers) Swap(i, j int) {
	t[i], t[j] = t[j], t[i]
	t[i].inTimers, t[j].inTimers = i, j
}

func (t *timers) Push(s any) {
	s.(*sleeping).inTimers = len(*t)
	*t = append(*t, s.(*sleeping))
}

func (t *timers) Pop() any {
	last := len(*t) - 1
	s := (*t)[last]
	*t = slices.Delete(*t, last, last+1)
	return s
}
