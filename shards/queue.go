package shards

import (
	"slices"

	"github.com/hashicorp/go-memdb"
	"github.com/muster/muster/domain/search"
)

const (
	// Changes wait for the table until they outnumber the tickets, since a tick seldom needs more of the age
	// order than its first ticket. At least so many may wait, and at most so many.
	leastUnwritten, mostUnwritten = 256, 4096
	// scanPerChange is how many tickets can be looked at for the cost of writing one change.
	scanPerChange = 32
)

// A Queue holds a region's searching tickets, by age and by MMR. It has one
// writer. Changes are gathered, and applied together when a view is next asked for.
type Queue struct {
	db        *memdb.MemDB
	view      *View
	pending   []change
	unwritten int   // changes that the view has, and the table lacks
	keys      []key // scratch
	length    int
	oldest    *search.Entry // nil if it must be looked up
}

type change struct {
	key
	added bool
}

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	db := newTable()
	return &Queue{db: db, view: &View{byAge: db.Snapshot(), starts: []int{0}}}
}

// Add puts in a ticket that is not there. It may have the Seq of one that has been removed.
func (q *Queue) Add(e *search.Entry) {
	if q.length == 0 || q.oldest != nil && e.Seq < q.oldest.Seq {
		q.oldest = e
	}
	q.pending = append(q.pending, change{key: keyOf(e), added: true})
	q.length++
}

// Remove takes out a ticket that is there.
func (q *Queue) Remove(e *search.Entry) {
	if e == q.oldest {
		q.oldest = nil
	}
	q.pending = append(q.pending, change{key: keyOf(e)})
	q.length--
}

// Len is the number of tickets.
func (q *Queue) Len() int { return q.length }

// Oldest returns the first ticket in line, or nil. It seldom needs a new view: changes wait until they
// outnumber the last one's tickets, or a burst that comes in parts would rewrite the whole order for each.
func (q *Queue) Oldest() *search.Entry {
	if q.oldest == nil || len(q.pending) > max(leastUnwritten, q.view.Len()) {
		q.View()
	}
	return q.oldest
}

// View returns a snapshot with every change so far.
func (q *Queue) View() *View {
	if len(q.pending) == 0 {
		return q.view
	}
	next := q.view.with(q.net())
	q.unwritten += len(q.pending)
	tooManyWait := q.unwritten > min(max(leastUnwritten, q.length), mostUnwritten)
	scanCostsMore := q.oldest == nil && q.length > scanPerChange*len(q.pending)
	if tooManyWait || scanCostsMore || q.length == 0 {
		write(q.db, append(slices.Clip(q.view.unwritten), q.pending))
		next.byAge = q.db.Snapshot()
		q.unwritten = 0
	} else {
		next.byAge = q.view.byAge
		next.unwritten = append(q.view.unwritten, slices.Clone(q.pending)) // earlier views read only their own part
	}
	q.view = next
	q.pending = emptied(q.pending)
	q.keys = emptied(q.keys)
	if q.oldest == nil {
		q.oldest = next.first()
	}
	return next
}

// net returns the effect of the pending changes, without the tickets that both came and went.
func (q *Queue) net() (added, removed []key) {
	added, removed = q.sortedChanges()
	// A key is struck out by making it zero.
	struck := func(k key) bool { return k.entry == nil }
	rest := removed
	for i, k := range added {
		for len(rest) > 0 && (struck(rest[0]) || rest[0].less(k)) {
			rest = rest[1:]
		}
		// A ticket's entries may share a place in the order, so each removal at that place is looked at.
		for j := 0; j < len(rest) && (struck(rest[j]) || !k.less(rest[j])); j++ {
			if rest[j] == k {
				added[i], rest[j] = key{}, key{}
				break
			}
		}
	}
	return slices.DeleteFunc(added, struck), slices.DeleteFunc(removed, struck)
}

// sortedChanges lists the pending changes in MMR order. The two lists are the two ends of the scratch buffer.
func (q *Queue) sortedChanges() (added, removed []key) {
	q.keys = slices.Grow(q.keys, len(q.pending))[:len(q.pending)]
	front, back := 0, len(q.keys)
	for _, c := range q.pending {
		if c.added {
			q.keys[front] = c.key
			front++
		} else {
			back--
			q.keys[back] = c.key
		}
	}
	added, removed = q.keys[:front:front], q.keys[front:]
	sortKeys(added)
	sortKeys(removed)
	return added, removed
}

// emptied keeps a buffer's memory for the next changes, unless a burst made it large.
func emptied[T any](buffer []T) []T {
	if cap(buffer) > mostUnwritten {
		return nil
	}
	clear(buffer)
	return buffer[:0]
}
