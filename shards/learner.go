package shards

import (
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

const (
	// A learner forecasts that the latest arrivals will come again. It needs a few to start.
	fullSample  = 2048
	leastSample = 256
	// worthwhile is the share of broadcasts that a new partition must predict, to be taken for that alone.
	worthwhile = 0.85
)

// A Learner keeps a region's partition fit for the traffic that it has seen.
type Learner struct {
	queue   *domain.Queue
	layout  Layout
	current *Partition

	sample               []Forecast // a ring
	seen                 int
	seenAtTry, seenAtUse int
	triedAt              int64
}

// NewLearner starts from the layout's partition for no traffic.
func NewLearner(q *domain.Queue, region string) *Learner {
	layout := NewLayout(q.Layout, q.Bands.MaxShare)
	return &Learner{queue: q, layout: layout, current: layout.Partition(PlaneOf(q, region), nil)}
}

// Partition returns the one in use.
func (l *Learner) Partition() *Partition { return l.current }

// Observe notes an arrival. Its predicted range is its windows at its expected wait.
func (l *Learner) Observe(e *search.Entry) {
	if l.queue.Layout == domain.LayoutSingle || l.queue.Layout == domain.LayoutGrid {
		return
	}
	wait := 0.0
	if e.Ticket.Estimate != nil {
		wait = e.Ticket.Estimate.P50S
	}
	f := Forecast{Rect{PointOf(e), PointOf(e)}, Point{l.queue.MMRWindow.After(wait), l.queue.LatencyWindow.After(wait)}}
	if len(l.sample) < fullSample {
		l.sample = append(l.sample, f)
	} else {
		l.sample[l.seen%fullSample] = f
	}
	l.seen++
}

// Relearn reports whether it has moved to a better partition. A move costs a
// pass over the waiting tickets, so it waits for half as many arrivals.
func (l *Learner) Relearn(now int64, waiting int) bool {
	due := l.queue.Bands.Relearn > 0 && now-l.triedAt >= int64(l.queue.Bands.Relearn)
	if l.seenAtTry < fullSample {
		due = due || l.seen >= min(2*l.seenAtTry, fullSample)
	}
	if !due || l.seen-l.seenAtTry < leastSample || l.seen-l.seenAtUse < waiting/2 {
		return false
	}
	l.seenAtTry, l.triedAt = l.seen, now
	next, t := l.layout.Partition(l.current.Plane, l.sample), newTraffic(l.current.Plane, l.sample)
	load := t.busiest(l.current)
	relieves := float64(load) > l.queue.Bands.MaxShare*float64(len(l.sample)) && t.busiest(next) < load
	saves := float64(t.cost(t.ranges, next.Owner)) < worthwhile*float64(t.cost(t.ranges, l.current.Owner))
	if relieves || saves {
		l.current, l.seenAtUse = next, l.seen
	}
	return relieves || saves
}
