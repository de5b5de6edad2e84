package shards

import (
	"cmp"
	"encoding/binary"
	"iter"

	"github.com/hashicorp/go-memdb"
	"github.com/muster/muster/domain/search"
)

const (
	table = "tickets"
	// pageSize is how many tickets share a row. A write to go-memdb costs
	// more than matching a ticket does, and neighbours in age come and go together.
	pageSize = 64
)

// A page is a row of the table: the tickets with one run of sequence numbers. It is copied on write.
type page struct {
	number  uint64
	tickets [pageSize]*search.Entry
}

// pageIndex is the table's one index. Its order is age order.
type pageIndex struct{}

func (pageIndex) FromObject(row any) (bool, []byte, error) {
	return true, binary.BigEndian.AppendUint64(nil, row.(*page).number), nil
}

func (pageIndex) FromArgs(args ...any) ([]byte, error) {
	return binary.BigEndian.AppendUint64(nil, args[0].(uint64)), nil
}

// must is for go-memdb's errors, which all mean that a call does not fit the schema.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A Queue holds a region's searching tickets, by age and by MMR. It has one
// writer. Changes are gathered, and written together when a view is next asked for.
type Queue struct {
	db      *memdb.MemDB
	view    *View
	pending []change
	length  int
}

type change struct {
	entry *search.Entry
	added bool
}

// NewQueue returns an empty queue.
func NewQueue() *Queue {
	db := must(memdb.NewMemDB(&memdb.DBSchema{Tables: map[string]*memdb.TableSchema{
		table: {Name: table, Indexes: map[string]*memdb.IndexSchema{"id": {Name: "id", Unique: true, Indexer: pageIndex{}}}},
	}}))
	return &Queue{db: db, view: &View{byAge: db.Snapshot(), starts: []int{0}}}
}

// Add puts in a ticket that is not there.
func (q *Queue) Add(e *search.Entry) {
	q.pending, q.length = append(q.pending, change{e, true}), q.length+1
}

// Remove takes out a ticket that is there.
func (q *Queue) Remove(e *search.Entry) {
	q.pending, q.length = append(q.pending, change{e, false}), q.length-1
}

// Len is the number of tickets.
func (q *Queue) Len() int { return q.length }

// View returns a snapshot with every change so far.
func (q *Queue) View() *View {
	if len(q.pending) > 0 {
		added, removed := q.write()
		next := q.view.with(added, removed)
		next.byAge = q.db.Snapshot()
		q.view, q.pending = next, nil
	}
	return q.view
}

// A draft is a page on its way to the table.
type draft struct{ stored, next *page }

// write applies the pending changes in one transaction, and returns their net effect.
func (q *Queue) write() (added, removed []*search.Entry) {
	drafts := q.draft() // first, since a read inside the transaction makes it copy its nodes again
	txn := q.db.Txn(true)
	for _, d := range drafts {
		for i, e := range &d.next.tickets {
			if was := d.stored.tickets[i]; e != nil && was == nil {
				added = append(added, e)
			} else if e == nil && was != nil {
				removed = append(removed, was)
			}
		}
		if d.next.tickets != blank.tickets {
			must(0, txn.Insert(table, d.next))
		} else if d.stored != blank {
			must(0, txn.Delete(table, d.stored))
		}
	}
	txn.Commit()
	return added, removed
}

// blank stands for a page that is not in the table.
var blank = new(page)

func (q *Queue) draft() (drafts []draft) {
	txn, pages := q.db.Txn(false), map[uint64]*page{}
	var last *page
	for _, c := range q.pending {
		if number := c.entry.Seq / pageSize; last == nil || last.number != number {
			if last = pages[number]; last == nil {
				stored, _ := must(txn.First(table, "id", number)).(*page)
				stored = cmp.Or(stored, blank)
				last = &page{number, stored.tickets}
				pages[number], drafts = last, append(drafts, draft{stored, last})
			}
		}
		if last.tickets[c.entry.Seq%pageSize] = nil; c.added {
			last.tickets[c.entry.Seq%pageSize] = c.entry
		}
	}
	return drafts
}

// Oldest yields the tickets oldest first.
func (v *View) Oldest() iter.Seq[*search.Entry] {
	return func(yield func(*search.Entry) bool) {
		rows := must(v.byAge.Txn(false).Get(table, "id"))
		for row := rows.Next(); row != nil; row = rows.Next() {
			for _, e := range &row.(*page).tickets {
				if e != nil && !yield(e) {
					return
				}
			}
		}
	}
}
