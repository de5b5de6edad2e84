// Package estimate tells tickets how long they will wait, from how long others
// in their region did.
//
// It keeps a life table: for each span of waiting, the chance that a ticket
// which got that far is matched within the span. Tickets that cancelled or
// still wait count for the spans that they lasted. The region's table forgets
// quickly, to follow the traffic. Slower factors scale it for a ticket's role
// or party size, and for its place on a fixed grid over MMR and latency. A
// factor with little data is 1, which falls back to the wider area.
package estimate

import (
	"math"
	"time"

	"github.com/muster/muster/domain"
)

// leastGuess is the chance of a match in a span that no ticket has reached yet.
const leastGuess = 0.3

// levels are the shares still waiting at p50 and p90. They are a little under
// 0.5 and 0.1, since the table hears of a span's matches before its survivors.
var levels = [2]float64{0.48, 0.085}

// A Profile is what an estimate depends on.
type Profile struct {
	MMR, LatencyMS float64
	Players        int
	// A solo's picks, as indexes into the queue's role names, or -1.
	Role, SecondaryRole int
}

// A Wait is one ticket that the estimator follows.
type Wait struct {
	queuedAt int64
	keys     keys
	span     uint8
	ended    bool
}

// An Estimator follows one region. Times are Unix nanoseconds, and never go back.
type Estimator struct {
	ends    []int64   // of each span
	waiting [][]*Wait // in each span, oldest first, with some that have ended
	live    int
	due     int64 // when a wait next leaves its span
	table   table
}

// New returns an estimator with no data. Its spans start at one tick and grow.
func New(q *domain.Queue) *Estimator {
	e := &Estimator{due: math.MaxInt64}
	for end := time.Duration(0); end < q.Timeout; {
		end += max(q.Tick, (end / 5).Truncate(q.Tick))
		e.ends = append(e.ends, int64(end))
	}
	e.waiting = make([][]*Wait, len(e.ends))
	e.table = newTable(len(e.ends))
	return e
}

// Follow starts to follow a ticket. Older tickets must be followed first.
func (e *Estimator) Follow(p Profile, queuedAt, now int64) *Wait {
	e.advance(now)
	w := &Wait{queuedAt: queuedAt, keys: keysOf(p)}
	e.live++
	e.enter(w, e.spanOf(now-queuedAt))
	return w
}

// End notes that a ticket was matched, or gave up.
func (e *Estimator) End(w *Wait, matched bool, now int64) {
	e.advance(now)
	w.ended = true
	if matched {
		e.table.record(w.keys, int(w.span), 1, 1)
	} else {
		e.table.record(w.keys, int(w.span), e.share(int(w.span), now-w.queuedAt), 0)
	}
	if e.live--; e.live == 0 {
		e.Forget()
	}
}

// Forget stops following every ticket, and keeps what was learned.
func (e *Estimator) Forget() {
	clear(e.waiting)
	e.live, e.due = 0, math.MaxInt64
}

func (e *Estimator) spanOf(wait int64) (span int) {
	for span < len(e.ends)-1 && wait > e.ends[span] {
		span++
	}
	return span
}

func (e *Estimator) start(span int) int64 {
	if span == 0 {
		return 0
	}
	return e.ends[span-1]
}

// share is how much of a span a wait has lasted.
func (e *Estimator) share(span int, wait int64) float64 {
	return max(0, min(1, float64(wait-e.start(span))/float64(e.ends[span]-e.start(span))))
}

func (e *Estimator) enter(w *Wait, span int) {
	if w.span = uint8(span); span < len(e.ends)-1 {
		e.waiting[span] = append(e.waiting[span], w)
		e.due = min(e.due, w.queuedAt+e.ends[span])
	}
}

// advance credits each waiting ticket with the spans that it has outlasted.
func (e *Estimator) advance(now int64) {
	e.table.age(now)
	if now <= e.due {
		return
	}
	e.due = math.MaxInt64
	for span, end := range e.ends {
		queue := e.waiting[span]
		for ; len(queue) > 0 && (queue[0].ended || now-queue[0].queuedAt > end); queue = queue[1:] {
			if w := queue[0]; !w.ended {
				e.table.record(w.keys, span, 1, 0)
				e.enter(w, span+1)
			}
			queue[0] = nil
		}
		if e.waiting[span] = queue; len(queue) > 0 {
			e.due = min(e.due, queue[0].queuedAt+end)
		} else {
			e.waiting[span] = nil
		}
	}
}

// Estimate returns the whole wait of a ticket that has waited so long already,
// or nil before the region's first match. It changes nothing.
func (e *Estimator) Estimate(p Profile, waited int64) *domain.Estimate {
	if !e.table.seenMatch {
		return nil
	}
	var found [2]float64
	var scales [phases]float64
	next := 0
	keys, waiting, chance := keysOf(p), 1.0, 0.0
	for span := e.spanOf(waited); span < len(e.ends) && next < len(levels); span++ {
		from := max(waited, e.start(span))
		phase := e.table.phase[span]
		if scales[phase] == 0 {
			scales[phase] = e.table.scale(keys, phase)
		}
		chance = min(e.table.base(span, max(chance, leastGuess))*scales[phase], 1)
		after := waiting * (1 - chance*(1-e.share(span, from)))
		for ; next < len(levels) && after <= levels[next]; next++ {
			found[next] = float64(from) + float64(e.ends[span]-from)*(waiting-levels[next])/(waiting-after)
		}
		waiting = after
	}
	for ; next < len(levels); next++ {
		found[next] = float64(max(waited, e.ends[len(e.ends)-1]))
	}
	return &domain.Estimate{P50S: math.Ceil(found[0]/1e7) / 100, P90S: math.Ceil(found[1]/1e7) / 100}
}
