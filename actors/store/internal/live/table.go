package live

import "github.com/hashicorp/go-memdb"

// A table has one kind of record, by its id.
type table[R any] struct {
	name string
	// isLive says that a record, which is not nil, stays however old it is.
	isLive func(*R) bool
}

// A row with no record says that the store has none.
type row[R any] struct {
	id     string
	record *R
	// commit is the number of the one that made it, or 0 if it was read from the database.
	commit int64
}

const byID = "id"

func (t table[R]) schema() *memdb.TableSchema {
	index := &memdb.IndexSchema{Name: byID, Unique: true, Indexer: idIndex[R]{}}
	return &memdb.TableSchema{Name: t.name, Indexes: map[string]*memdb.IndexSchema{byID: index}}
}

// idIndex spares go-memdb the reflection of its own indexers.
type idIndex[R any] struct{}

func (idIndex[R]) FromObject(object any) (bool, []byte, error) {
	return true, []byte(object.(*row[R]).id), nil
}

func (idIndex[R]) FromArgs(args ...any) ([]byte, error) {
	if len(args) == 0 {
		return nil, nil
	}
	return []byte(args[0].(string)), nil
}

// must is for go-memdb's errors, which all mean that a call does not fit the schema.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// get returns nil for an id that the table knows nothing of.
func (t table[R]) get(txn *memdb.Txn, id string) *row[R] {
	found, _ := must(txn.First(t.name, byID, id)).(*row[R])
	return found
}

func (t table[R]) put(txn *memdb.Txn, id string, record *R, commit int64) {
	must(0, txn.Insert(t.name, &row[R]{id, record, commit}))
}

// drop does nothing to an id that the table knows nothing of.
func (t table[R]) drop(txn *memdb.Txn, id string) {
	if err := txn.Delete(t.name, &row[R]{id: id}); err != memdb.ErrNotFound { //nolint:errorlint // never wrapped
		must(0, err)
	}
}

// spent lists the rows that are not live, and whose commit is no later than a given one.
func (t table[R]) spent(txn *memdb.Txn, through int64) (rows []*row[R]) {
	all := must(txn.Get(t.name, byID))
	for next := all.Next(); next != nil; next = all.Next() {
		r := next.(*row[R])
		live := r.record != nil && t.isLive(r.record)
		if !live && r.commit <= through {
			rows = append(rows, r)
		}
	}
	return rows
}
