package region

import (
	"encoding/json"
	"sync"
	"time"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/estimate"
	"github.com/muster/muster/domain/search"
)

// Learning is what a region has learned from its traffic.
// It outlives each core, and others may read estimates from it meanwhile.
type Learning struct {
	mu        sync.RWMutex
	estimator *estimate.Estimator // nil until a core has loaded
	worth     search.Worth        // for the core alone
	recent    *recent             // likewise
}

// A lesson is learning as it is stored.
type lesson struct {
	Estimates json.RawMessage `json:"estimates"`
	Worth     search.Worth    `json:"worth"`
	Recent    json.RawMessage `json:"recent,omitempty"`
}

// Estimate asks for the waits of tickets that have waited so long. They need only what an estimate depends on.
type Estimate struct {
	call.Returns[[]*domain.Estimate]
	reads
	Tickets []domain.TicketRequest `json:"tickets"`
	Waited  time.Duration          `json:"waited"`
}

// Remember stores what has been learned since that was last done.
type Remember struct {
	call.Returns[call.Done]
	alone
}

func init() { call.Register[*Estimate]("estimate") }

// Timeout makes it [call.Brief].
func (*Estimate) Timeout() time.Duration { return 500 * time.Millisecond }

func (m *Estimate) step(c *Core) (call.Reply, error) { return m.from(c.learning), nil }

// From answers for a region that is not running, by its stored lesson.
func (m *Estimate) From(q *domain.Queue, stored []byte) []*domain.Estimate {
	var l Learning
	l.restart(q, stored)
	return m.from(&l)
}

func (m *Estimate) from(l *Learning) []*domain.Estimate {
	all := make([]*domain.Estimate, len(m.Tickets))
	for i, request := range m.Tickets {
		all[i] = l.estimateAfter(request, m.Waited)
	}
	return all
}

func (*Remember) step(c *Core) (call.Reply, error) {
	c.lesson.due = c.lesson.due || c.recent.unsaved.arrivals
	c.remember()
	return call.Done{}, nil
}

// remember makes no commit for arrivals alone. Those are still waiting, and can be counted in the queue.
func (c *Core) remember() {
	if c.lesson.due || c.recent.unsaved.matches {
		c.staged.Lesson = c.learning.save()
		c.lesson.due = false
		c.recent.unsaved = unsaved{}
		c.lesson.savedAt = c.now
	}
}

// restart follows no ticket, and keeps what was learned here, or else what was stored. Rules
// that give that another meaning, and damage, cost no more than a fresh start.
func (l *Learning) restart(q *domain.Queue, stored []byte) {
	if l.loaded() {
		stored = l.save()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.estimator = estimate.New(q)
	var known lesson
	if json.Unmarshal(stored, &known) == nil {
		l.worth = known.Worth
		_ = l.estimator.Restore(known.Estimates)
	}
	next := newRecent(q, known.Recent)
	if l.recent != nil {
		next.unsaved = l.recent.unsaved
	}
	l.recent = next
}

func (l *Learning) loaded() bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.estimator != nil
}

func (l *Learning) save() []byte {
	l.mu.RLock()
	defer l.mu.RUnlock()
	text, _ := json.Marshal(lesson{l.estimator.Save(), l.worth, l.recent.save()}) // its numbers are finite
	return text
}

// follow starts to follow a ticket, or if it has a wait already goes on with its new entry.
func (l *Learning) follow(w *estimate.Wait, t *search.Entry, since, now time.Time) *estimate.Wait {
	l.mu.Lock()
	defer l.mu.Unlock()
	if w != nil {
		l.estimator.Change(w, t)
		return w
	}
	return l.estimator.Follow(t, since.UnixNano(), now.UnixNano())
}

func (l *Learning) end(w *estimate.Wait, matched bool, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.estimator.End(w, matched, now.UnixNano())
}

// estimate is for a ticket that is about to be queued.
func (l *Learning) estimate(t *search.Entry) *domain.Estimate {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.estimator.Estimate(t, 0)
}

func (l *Learning) estimateAfter(request domain.TicketRequest, waited time.Duration) *domain.Estimate {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.estimator.Estimate(l.estimator.Entry(request, int64(waited)), int64(waited))
}
