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

func newTable() *memdb.MemDB {
	return must(memdb.NewMemDB(&memdb.DBSchema{Tables: map[string]*memdb.TableSchema{
		table: {Name: table, Indexes: map[string]*memdb.IndexSchema{"id": {Name: "id", Unique: true, Indexer: pageIndex{}}}},
	}}))
}

// A draft is a page on its way to the table.
type draft struct{ stored, next *page }

// blank stands for a page that is not in the table.
var blank = new(page)

// write applies some lists of changes in one transaction.
func write(db *memdb.MemDB, lists [][]change) {
	drafts := draftPages(db, lists) // first, since a read inside the transaction makes it copy its nodes again
	txn := db.Txn(true)
	for _, d := range drafts {
		if d.next.length > 0 {
			must(0, txn.Insert(table, d.next))
		} else if d.stored != blank {
			must(0, txn.Delete(table, d.stored))
		}
	}
	txn.Commit()
}

func draftPages(db *memdb.MemDB, lists [][]change) (drafts []draft) {
	txn := db.Txn(false)
	drafted := map[uint64]*page{}
	var next *page
	for _, changes := range lists {
		for _, c := range changes {
			number := c.seq / pageSize
			if next == nil || next.number != number {
				next = drafted[number]
			}
			if next == nil {
				stored, _ := must(txn.First(table, "id", number)).(*page)
				stored = cmp.Or(stored, blank)
				next = &page{number, stored.length, stored.tickets}
				drafted[number] = next
				drafts = append(drafts, draft{stored, next})
			}
			next.apply(c)
		}
	}
	return drafts
}

func (p *page) apply(c change) {
	if c.added {
		p.tickets[c.seq%pageSize] = c.entry
		p.length++
	} else {
		p.tickets[c.seq%pageSize] = nil
		p.length--
	}
}

// Oldest yields the tickets oldest first.
func (v *View) Oldest() iter.Seq[*search.Entry] {
	return func(yield func(*search.Entry) bool) {
		db := v.byAge
		if len(v.unwritten) > 0 {
			db = db.Snapshot()
			write(db, v.unwritten)
		}
		rows := must(db.Txn(false).Get(table, "id"))
		for row := rows.Next(); row != nil; row = rows.Next() {
			for _, e := range &row.(*page).tickets {
				if e != nil && !yield(e) {
					return
				}
			}
		}
	}
}
