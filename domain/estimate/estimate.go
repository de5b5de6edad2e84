// Package estimate tells tickets how long they will wait, from how long others
// in their region did.
//
// It keeps a life table: for each span of waiting, the chance that a ticket
// which got that far is matched within the span. Tickets that cancelled or
// still wait count for the spans that they lasted. The region's table forgets
// quickly, to follow the traffic. Slower factors scale it for a ticket's role
// or party size, its best site, its place on a fixed grid over MMR and latency,
// and the share of its neighbours that sites and rules let it meet. A factor with
// little data is 1, which falls back to the wider area. A ticket has no chance
// until it reaches enough waiting players, or tickets that have been matched.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package estimate

import (
	"math"
	"sort"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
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
	place    int32 // in the sample
	keys     keys
	players  uint8
	span     uint8
	ended    bool
}

// An Estimator follows one region, for one goroutine at a time. Times are Unix nanoseconds, and never go back.
type Estimator struct {
	ends    []int64   // of each span
	waiting [][]*Wait // in each span, oldest first, with some that have ended
	timeout int64
	now     int64 // the latest that it was told
	due     int64 // when a wait next leaves its span
	table   table
	crowd   crowd
	sample  sample
	roles   []string
}

// New returns an estimator with no data. Its spans start at one tick and grow.
func New(q *domain.Queue) *Estimator {
	e := &Estimator{timeout: int64(q.Timeout), due: math.MaxInt64, crowd: newCrowd(q),
		sample: newSample(q), roles: q.RoleNames()}
	for end := time.Duration(0); end < q.Timeout; {
		end += max(q.Tick, (end / 5).Truncate(q.Tick))
		e.ends = append(e.ends, int64(end))
	}
	e.waiting = make([][]*Wait, len(e.ends))
	e.table = newTable(len(e.ends))
	return e
}

// Follow starts to follow a ticket. Older tickets must be followed first.
func (e *Estimator) Follow(t *search.Entry, queuedAt, now int64) *Wait {
	e.advance(now)
	w := &Wait{queuedAt: queuedAt}
	e.place(w, t)
	e.table.noteArrival(w.keys)
	e.enter(w, e.spanOf(now-queuedAt))
	return w
}

// Change notes that a ticket has other players now, and keeps its wait.
func (e *Estimator) Change(w *Wait, t *search.Entry) {
	e.crowd.add(w.keys, -int32(w.players))
	e.sample.remove(w)
	e.place(w, t)
}

func (e *Estimator) place(w *Wait, t *search.Entry) {
	w.keys = keysOf(t, e.roles, e.sample.present(t, e.now-t.QueuedAt))
	w.players = uint8(t.Size())
	e.crowd.add(w.keys, int32(w.players))
	e.sample.add(w, t)
}

// End notes that a ticket was matched, or gave up.
func (e *Estimator) End(w *Wait, matched bool, now int64) {
	e.advance(now)
	w.ended = true
	e.crowd.add(w.keys, -int32(w.players))
	gone := e.sample.remove(w)
	if matched {
		e.sample.keep(gone, now)
		e.table.record(w.keys, int(w.span), 1, 1)
	} else {
		e.table.record(w.keys, int(w.span), e.share(int(w.span), now-w.queuedAt), 0)
	}
	if len(e.sample.waiting) == 0 {
		clear(e.waiting)
		e.due = math.MaxInt64
	}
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
	e.now = now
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

// Entry returns the ticket that is followed under a request's id, or else one like the request that has waited so
// long. A request with no id stands for any player of its rating, picks and pings, whatever their tags.
func (e *Estimator) Entry(request domain.TicketRequest, waited int64) *search.Entry {
	t := &domain.Ticket{TicketRequest: request, QueuedAt: time.Unix(0, e.now-waited)}
	if request.ID != "" {
		mmr, _ := t.Means()
		if followed := e.sample.find(request.ID, mmr); followed != nil {
			return followed
		}
	}
	return e.sample.sight.Entry(t)
}

// Estimate returns the whole wait of a ticket, or nil before the region's first match. A ticket that has
// waited must be one that is followed, and is never told less than that.
func (e *Estimator) Estimate(t *search.Entry, waited int64) *domain.Estimate {
	if !e.table.SeenMatch {
		return nil
	}
	waited = max(waited, 0)
	span, r := e.firstOpen(t, waited)
	at := keysOf(t, e.roles, r)
	alone := e.alone(t, at, waited)
	found := e.quantiles(at, span, waited, alone)
	if span > e.spanOf(waited) && span < len(e.ends) {
		// Few wait so long, so the table knows little of it. Once its reach opens it does as well as a newcomer.
		for i, newcomer := range e.quantiles(at, 0, 0, false) {
			found[i] = min(found[i], float64(e.ends[span])+newcomer)
		}
	}
	seconds := func(ns float64) float64 { return math.Ceil(ns/1e7) / 100 }
	return &domain.Estimate{
		P50S: seconds(found[0]), P90S: seconds(found[1]),
		NobodyInReach: alone, NoMatchInSight: found[0] >= float64(e.timeout),
	}
}

// firstOpen finds the span from which sites and rules leave a ticket room for a match, and its reach then.
// That is past the last span if they never do.
func (e *Estimator) firstOpen(t *search.Entry, waited int64) (int, reach) {
	first, last := e.spanOf(waited), len(e.ends)-1
	if e.sample.allMeet(t) {
		return first, reach{}
	}
	if r := e.sample.present(t, waited); r.open() {
		return first, r
	}
	// A reach that opens as a span ends counts for that span, since its last tick is then.
	after := func(span int) reach { return e.sample.survey(t, waited, min(e.ends[span], e.timeout-1)) }
	r := after(last)
	if r.seen == 0 {
		return first, r // nothing is known of who comes near, and the grid has the last word
	}
	if !r.open() {
		return last + 1, r
	}
	open := first + sort.Search(last-first, func(i int) bool {
		earlier := after(first + i)
		if earlier.open() {
			r = earlier
		}
		return earlier.open()
	})
	return open, r
}

// alone reports whether a ticket needs others, and none of those who wait is in its reach.
func (e *Estimator) alone(t *search.Entry, at keys, waited int64) bool {
	if t.Size() >= e.crowd.least {
		return false
	}
	own := 0
	if waited > 0 {
		own = t.Size() // it is followed
	}
	return !e.crowd.holds(own+1, at, waited) || e.sample.alone(t, waited)
}

// quantiles walks the life table from a span on. A wait that looks endless is given as the timeout.
func (e *Estimator) quantiles(at keys, span int, waited int64, alone bool) (found [len(levels)]float64) {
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
			scales[phase] = e.table.scale(at, phase)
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
