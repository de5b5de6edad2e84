package rater

import (
	"context"
	"reflect"

	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/ladder"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/rating"
)

func init() {
	call.Register[*Sort]("sort_pool")
	call.Register[*Inherit]("inherit_pool")
	call.Register[*Load]("load_pool")
	call.Register[*Delete]("delete_pool")
}

// A pool is one's record in a ledger.
type pool struct {
	*store.Pool
	// current is set once its ladder has been held to the rules, and revised once it is in the batch.
	current, revised bool
}

// pool returns one that was read, with the ladder that the rules give it.
func (l *ledger) pool(name string) *pool {
	p := l.pools[store.PoolKey(name)]
	if !p.current {
		p.current = true
		l.setLadder(p, LadderOf(l.rules, p.Pool))
	}
	return p
}

// revisePool lets a pool's record be changed.
func (l *ledger) revisePool(p *pool) {
	if !p.revised {
		p.Pool = new(*p.Pool)
		p.revised = true
		p.Revision++
		l.batch.Pools = append(l.batch.Pools, p.Pool)
	}
}

func (l *ledger) setLadder(p *pool, to ladder.Ladder) {
	if reflect.DeepEqual(p.Ladder, to) {
		return
	}
	outdated := to.Sigma != p.Ladder.Sigma && !p.SortedBy(to)
	l.revisePool(p)
	if outdated {
		p.Unsorted, p.SortedTo = true, ""
	}
	p.Ladder = to
}

// sortPage is how many ratings one [Sort] looks at.
const sortPage = 4000

// Sort brings a pool's ladder up to date, and the scores of some of its ratings. It is to be repeated until it replies
// with a record that is not unsorted.
type Sort struct {
	call.Returns[*store.Pool]
	Pool string `json:"pool"`
}

func (m *Sort) need(n *needs) {
	n.pools = append(n.pools, m.Pool)
	n.sorting = m.Pool
}

func (l *ledger) readUnsorted(ctx context.Context, from store.Store, p *pool) (err error) {
	if p.Unsorted {
		next := store.Board{Pool: p.Key, ByPlayer: true, Past: &store.Mark{Player: p.SortedTo}, Limit: sortPage}
		l.unsorted, err = from.Board(ctx, next)
	}
	return err
}

func (m *Sort) serve(l *ledger) (call.Reply, error) {
	p := l.pool(m.Pool)
	if !p.Unsorted {
		return p.Pool, nil
	}
	l.revisePool(p)
	for _, r := range l.unsorted {
		p.SortedTo = r.Player
		if score := p.Ladder.Score(r.Rating); score != r.Score {
			r.Score = score
			r.Revision++
			l.batch.Ratings = append(l.batch.Ratings, r)
		}
	}
	if len(l.unsorted) < sortPage {
		p.Unsorted, p.SortedTo = false, ""
	}
	return p.Pool, nil
}

// Inherit gives a pool what another has learned, and its ladder unless a queue gives it one.
// A pool that has learned from a match of its own is left as it is.
type Inherit struct {
	call.Returns[call.Done]
	Pool string `json:"pool"`
	From string `json:"from"`
}

func (m *Inherit) need(n *needs) { n.pools = append(n.pools, m.Pool, m.From) }

func (m *Inherit) serve(l *ledger) (call.Reply, error) {
	heir, from := l.pool(m.Pool), l.pool(m.From)
	if !heir.Played {
		learned := from.Learned
		learned.Calibration = rating.Calibration{} // the new season shows its own
		l.start(heir, from.Ladder, learned)
	}
	return call.Done{}, nil
}

// Load gives a pool what a history has taught under a queue's rules, and their ladder unless a queue gives it one.
type Load struct {
	call.Returns[call.Done]
	Pool    string         `json:"pool"`
	Ladder  ladder.Ladder  `json:"ladder"`
	Learned rating.Learned `json:"learned"`
}

func (m *Load) need(n *needs) { n.pools = append(n.pools, m.Pool) }

func (m *Load) serve(l *ledger) (call.Reply, error) {
	l.start(l.pool(m.Pool), m.Ladder, m.Learned)
	return call.Done{}, nil
}

// start gives a pool what was learned on some ladder. What another model has learned never replaces the adaptive one's,
// whereas that is kept for a pool that may yet move to it.
func (l *ledger) start(p *pool, on ladder.Ladder, learned rating.Learned) {
	if on.Model == "" {
		return
	}
	if judge(l.rules, p.Key, "") == nil {
		l.setLadder(p, on)
	}
	if on.Model == p.Ladder.Model || on.Model == domain.RatingAdaptive {
		l.revisePool(p)
		p.Learned = learned
	}
}

// Delete keeps the matches that are under way from rating in a pool, whose ratings are then to be dropped.
type Delete struct {
	call.Returns[call.Done]
	Pool string `json:"pool"`
	// Under is a version of the rules in which no queue uses it.
	Under int `json:"under"`
	// Emptied says that its ratings are gone, so that the rest of it can be forgotten.
	Emptied bool `json:"emptied,omitempty"`
}

func (m *Delete) need(n *needs) { n.pools = append(n.pools, m.Pool) }

func (m *Delete) serve(l *ledger) (call.Reply, error) {
	p := l.pool(m.Pool)
	l.revisePool(p)
	p.DeletedUnder = &m.Under
	if m.Emptied {
		p.Learned = rating.Learned{}
		p.Played = false
		l.setLadder(p, ladder.Unused())
	}
	return call.Done{}, nil
}

// deletedSince reports whether a pool was deleted after a match formed.
func (l *ledger) deletedSince(p *pool, m *domain.Match) bool {
	switch {
	case p.DeletedUnder == nil:
		return false
	case *p.DeletedUnder == 0: // rules that are not stored have no versions
		return judge(l.rules, p.Key, m.Queue) == nil
	}
	return m.RulesVersion <= *p.DeletedUnder
}
