package shards

import (
	"math"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

const (
	// A learner forecasts that the latest arrivals will come again. It needs a few to start.
	fullSample  = 2048
	leastSample = 256
	// worthwhile is the share of broadcasts that a new partition must predict, to be taken for that alone.
	worthwhile = 0.85
	// significance is how many standard errors a trend must be from none, to be believed.
	significance = 4
)

// A Learner keeps a region's partition fit for the traffic that it has seen.
type Learner struct {
	queue   *domain.Queue
	layout  Layout
	current *Partition

	sample []Forecast // a ring of the latest arrivals
	seen   int        // arrivals so far
	// These are what seen was when it last checked its partition, last planned another, and last moved to one.
	seenAtCheck, seenAtPlan, seenAtMove int
	checkedAt                           int64
}

// NewLearner starts from the layout's partition for no traffic.
func NewLearner(q *domain.Queue, region string) *Learner {
	layout := NewLayout(q.Layout, q.Bands.MaxShare)
	return &Learner{queue: q, layout: layout, current: layout.Partition(planeOf(q, region), nil)}
}

// Partition returns the one in use.
func (l *Learner) Partition() *Partition { return l.current }

// Observe notes an arrival. Its predicted range is its windows and open sites at its expected wait.
func (l *Learner) Observe(e *search.Entry) {
	if l.queue.Layout == domain.LayoutSingle || l.queue.Layout == domain.LayoutGrid {
		return
	}
	wait := 0.0
	if e.Ticket.Estimate != nil {
		wait = e.Ticket.Estimate.P50S
	}
	at := l.current.Plane.Locate(e)
	windows := Point{l.queue.MMRWindow.After(wait), l.queue.LatencyWindow.After(wait)}
	f := Forecast{Roams: Rect{at, at}, Sees: windows, Sites: e.OpenSites(l.queue, wait)}
	if len(l.sample) < fullSample {
		l.sample = append(l.sample, f)
	} else {
		l.sample[l.seen%fullSample] = f
	}
	l.seen++
}

// Relearn reports whether it has moved to a better partition.
func (l *Learner) Relearn(now int64, waiting int) bool {
	if !l.isDue(now, waiting) {
		return false
	}
	forecasts := l.forecast(min(l.seen-l.seenAtCheck, fullSample) / 2)
	l.seenAtCheck, l.checkedAt = l.seen, now
	load := busiest(l.current, forecasts)
	overloaded := float64(load) > l.queue.Bands.MaxShare*float64(len(l.sample))
	planIsRecent := l.seen < min(2*l.seenAtPlan, l.seenAtPlan+4*fullSample)
	if planIsRecent && !overloaded {
		return false // planning is costly, and much the same sample gives much the same plan
	}
	l.seenAtPlan = l.seen
	next := l.layout.Partition(l.current.Plane, forecasts)
	t := newTraffic(l.current.Plane, forecasts)
	relieves := overloaded && busiest(next, forecasts) < load
	saves := float64(t.cost(t.ranges, next.Owner)) < worthwhile*float64(t.cost(t.ranges, l.current.Owner))
	if !relieves && !saves {
		return false
	}
	l.current = next
	l.seenAtMove = l.seen
	return true
}

// isDue reports whether to check the partition: by the clock, or each time that a sample which is not yet full doubles.
func (l *Learner) isDue(now int64, waiting int) bool {
	if l.seen-l.seenAtCheck < leastSample {
		return false
	}
	if l.seen-l.seenAtMove < waiting/2 {
		return false // a move costs a pass over the waiting tickets, so it waits for half as many arrivals
	}
	period := int64(l.queue.Bands.Relearn)
	periodPassed := period > 0 && now-l.checkedAt >= period
	sampleDoubled := l.seenAtCheck < fullSample && l.seen >= min(2*l.seenAtCheck, fullSample)
	return periodPassed || sampleDoubled
}

// busiest returns how many of some tickets the busiest band of a partition serves.
func busiest(p *Partition, tickets []Forecast) int {
	loads := make([]int, p.bands)
	for i := range tickets {
		if band := p.Owner(p.Plane.CellOf(tickets[i].Roams.Min)); band != NoBand {
			loads[band]++
		}
	}
	return slices.Max(loads)
}

// forecast returns the sample as it would be so many arrivals from now. If
// the players' MMR is on the move, a plan for where they were is soon overloaded.
func (l *Learner) forecast(ahead int) []Forecast {
	oldest := l.seen % len(l.sample)
	forecasts := slices.Concat(l.sample[oldest:], l.sample[:oldest])
	slope := trend(forecasts)
	for i := range forecasts {
		at := &forecasts[i].Roams
		at.Min.X += slope * float64(len(forecasts)+ahead-i)
		at.Max = at.Min
	}
	return forecasts
}

// trend is the least-squares rise in MMR from one forecast to the next, or 0 if it may be chance.
func trend(forecasts []Forecast) float64 {
	var sum, squares, products, spread float64
	n := float64(len(forecasts))
	for i, f := range forecasts {
		place := float64(i) - (n-1)/2
		mmr := f.Roams.Min.X
		sum += mmr
		squares += mmr * mmr
		products += place * mmr
		spread += place * place
	}
	slope := products / spread
	variance := squares/n - sum*sum/n/n
	if math.Abs(slope) > significance*math.Sqrt(variance/spread) {
		return slope
	}
	return 0
}
