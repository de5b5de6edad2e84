package live

import "github.com/hashicorp/go-memdb"

// A table is the name of one in go-memdb, which has one kind of live record by its id.
type table[R any] string

type row[R any] struct {
	id     string
	record *R
}

const byID = "id"

func (t table[R]) schema() *memdb.TableSchema {
	index := &memdb.IndexSchema{Name: byID, Unique: true, Indexer: idIndex[R]{}}
	return &memdb.TableSchema{Name: string(t), Indexes: map[string]*memdb.IndexSchema{byID: index}}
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

func (t table[R]) get(txn *memdb.Txn, id string) (record *R, held bool) {
	found, held := must(txn.First(string(t), byID, id)).(*row[R])
	if !held {
		return nil, false
	}
	return found.record, true
}

func (t table[R]) put(txn *memdb.Txn, id string, record *R) {
	must(0, txn.Insert(string(t), &row[R]{id, record}))
}

// drop does nothing to an id that the table lacks.
func (t table[R]) drop(txn *memdb.Txn, id string) {
	if err := txn.Delete(string(t), &row[R]{id: id}); err != memdb.ErrNotFound { //nolint:errorlint // never wrapped
		must(0, err)
	}
}
