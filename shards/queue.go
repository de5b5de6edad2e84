package shards

import (
	"cmp"
	"encoding/binary"
	"iter"
	"math/bits"

	"github.com/hashicorp/go-memdb"
	"github.com/muster/muster/domain/search"
)

const (
	table = "tickets"
	// pageSize is how many tickets share a row. A write to go-memdb costs
	// more than matching a ticket does, and neighbours in age come and go together.
	pageSize = 256
)

// A page is a row of the table: the tickets with one run of sequence numbers. It is copied on write.
type page struct {
	number  uint64
	length  int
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

// Add puts in a ticket that is not there. It may have the Seq of one that has been removed.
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
		q.view, q.pending = next, emptied(q.pending)
	}
	return q.view
}

// emptied keeps a buffer's memory for the next changes, unless a burst made it large.
func emptied(changes []change) []change {
	if clear(changes); cap(changes) > 1<<12 {
		return nil
	}
	return changes[:0]
}

// A draft is a page on its way to the table.
type draft struct {
	stored, next *page
	touched      [pageSize / 64]uint64 // the slots in which the two may differ
}

// write applies the pending changes in one transaction, and returns their net effect.
func (q *Queue) write() (added, removed []key) {
	drafts, arrivals := q.draft() // first, since a read inside the transaction makes it copy its nodes again
	added, removed = make([]key, 0, arrivals), make([]key, 0, len(q.pending)-arrivals)
	txn := q.db.Txn(true)
	for _, d := range drafts {
		for word, slots := range d.touched {
			for ; slots != 0; slots &= slots - 1 {
				i := word*64 + bits.TrailingZeros64(slots)
				was, is := d.stored.tickets[i], d.next.tickets[i]
				if was != is && was != nil {
					removed = append(removed, keyOf(was))
				}
				if was != is && is != nil {
					added = append(added, keyOf(is))
				}
			}
		}
		if d.next.length > 0 {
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

func (q *Queue) draft() (drafts []draft, arrivals int) {
	txn, places := q.db.Txn(false), map[uint64]int{}
	var d *draft
	for _, c := range q.pending {
		number, slot := c.entry.Seq/pageSize, c.entry.Seq%pageSize
		if d == nil || d.next.number != number {
			place, drafted := places[number]
			if !drafted {
				stored, _ := must(txn.First(table, "id", number)).(*page)
				stored = cmp.Or(stored, blank)
				place, places[number] = len(drafts), len(drafts)
				drafts = append(drafts, draft{stored: stored, next: &page{number, stored.length, stored.tickets}})
			}
			d = &drafts[place]
		}
		if d.touched[slot/64] |= 1 << (slot % 64); c.added {
			d.next.tickets[slot], d.next.length, arrivals = c.entry, d.next.length+1, arrivals+1
		} else {
			d.next.tickets[slot], d.next.length = nil, d.next.length-1
		}
	}
	return drafts, arrivals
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
