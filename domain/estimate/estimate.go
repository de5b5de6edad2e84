// Package estimate tells tickets how long they will wait, from how long others
// in their region did.
//
// It keeps a life table: for each span of waiting, the chance that a ticket
// which got that far is matched within the span. Tickets that cancelled or
// still wait count for the spans that they lasted. The region's table forgets
// quickly, to follow the traffic. Slower factors scale it for a ticket's role
// or party size, its best site, and its place on a fixed grid over MMR and
// latency. A factor with little data is 1, which falls back to the wider area.
// A ticket has no chance until its windows reach enough players, or a place
// where matches have formed.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package estimate

import (
	"math"
	"time"

	"github.com/muster/muster/domain"
)

// leastGuess is the chance of a match in a span that no ticket has reached yet.
const leastGuess = 0.3

// levels are the shares still waiting at p50 and p90. They are a little under
// 0.5 and 0.1, since the table hears of a span's matches before its survivors,
// and the slowest tickets have causes that no factor sees. The estimates study checks them.
var levels = [2]float64{0.465, 0.072}

// A Wait is one ticket that the estimator follows.
type Wait struct {
	queuedAt int64
	keys     keys
	players  uint8
	span     uint8
	ended    bool
}

// An Estimator follows one region. Times are Unix nanoseconds, and never go back.
type Estimator struct {
	ends     []int64   // of each span
	waiting  [][]*Wait // in each span, oldest first, with some that have ended
	timeout  int64
	live     int
	due      int64 // when a wait next leaves its span
	table    table
	crowd    crowd
	queue    *domain.Queue
	sameTags []string
	roles    []string
}

// New returns an estimator with no data. Its spans start at one tick and grow.
func New(q *domain.Queue) *Estimator {
	e := &Estimator{timeout: int64(q.Timeout), due: math.MaxInt64, crowd: newCrowd(q),
		queue: q, sameTags: sameTagsOf(q), roles: q.RoleNames()}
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
	w := &Wait{queuedAt: queuedAt, keys: keysOf(p), players: uint8(p.Players)}
	e.crowd.add(w.keys, int32(w.players))
	e.live++
	e.enter(w, e.spanOf(now-queuedAt))
	return w
}

// End notes that a ticket was matched, or gave up.
func (e *Estimator) End(w *Wait, matched bool, now int64) {
	e.advance(now)
	w.ended = true
	e.crowd.add(w.keys, -int32(w.players))
	if matched {
		e.table.record(w.keys, int(w.span), 1, 1)
	} else {
		e.table.record(w.keys, int(w.span), e.share(int(w.span), now-w.queuedAt), 0)
	}
	e.live--
	if e.live == 0 {
		e.Forget()
	}
}

// Forget stops following every ticket, and keeps what was learned.
func (e *Estimator) Forget() {
	clear(e.waiting)
	e.crowd.empty()
	e.live = 0
	e.due = math.MaxInt64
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
	w.span = uint8(span)
	if span < len(e.ends)-1 {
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
		if len(queue) == 0 {
			e.waiting[span] = nil
			continue
		}
		e.waiting[span] = queue
		e.due = min(e.due, queue[0].queuedAt+end)
	}
}

// Estimate returns the whole wait of a ticket, or nil before the region's first match. A ticket that has
// waited must be one that is followed, and is never told less than that. Estimate changes nothing.
func (e *Estimator) Estimate(p Profile, waited int64) *domain.Estimate {
	if !e.table.SeenMatch {
		return nil
	}
	at := spot{keys: keysOf(p), ownRange: p.ownRange}
	waited = max(waited, 0)
	if waited > 0 {
		at.own = p.Players // it is followed
	}
	alone := p.Players < e.crowd.least && !e.crowd.holds(at.own+1, at, waited)
	found := e.quantiles(at, waited, alone)
	seconds := func(ns float64) float64 { return math.Ceil(ns/1e7) / 100 }
	return &domain.Estimate{P50S: seconds(found[0]), P90S: seconds(found[1]), NobodyInReach: alone}
}

// quantiles walks the life table from a wait on. One that looks endless is given as the timeout.
func (e *Estimator) quantiles(at spot, waited int64, alone bool) (found [len(levels)]float64) {
	span := e.spanOf(waited)
	for span < len(e.ends) && !e.crowd.mayMatch(&e.table, at, e.ends[span]) {
		span++
	}
	var scales [phases]float64
	next := 0      // the first level that is not yet found
	waiting := 1.0 // the share of such tickets that still wait
	chance := 0.0  // of a match in the last span
	for ; span < len(e.ends) && next < len(levels) && waited < e.timeout; span++ {
		from := max(waited, e.start(span))
		phase := e.table.Phase[span]
		guess := max(chance, leastGuess)
		if scales[phase] == 0 {
			scales[phase] = e.table.scale(at.keys, phase)
		}
		if alone && waited > 0 && e.table.Spans[span][matches] == 0 {
			guess = 0 // nobody is in reach, and no ticket has matched after such a wait
		}
		chance = e.table.chance(span, scales[phase], guess)
		after := waiting * (1 - chance*(1-e.share(span, from)))
		for ; next < len(levels) && after <= levels[next]; next++ {
			intoSpan := float64(e.ends[span]-from) * (waiting - levels[next]) / (waiting - after)
			found[next] = min(float64(from)+intoSpan, float64(e.timeout))
		}
		waiting = after
	}
	for ; next < len(levels); next++ {
		found[next] = float64(max(waited, e.timeout))
	}
	return found
}
