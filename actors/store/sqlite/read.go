package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"strings"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

const latestCursor = "coalesce((SELECT max(last) FROM journal), compacted)"

// each calls visit on every row of a query.
func each(found *sql.Rows, err error, visit func(rows.Scan) error) error {
	if err != nil {
		return err
	}
	defer found.Close()
	for scan := found.Scan; found.Next(); {
		if err := visit(scan); err != nil {
			return err
		}
	}
	return found.Err()
}

// Query runs on a reading connection, until its context ends.
func (db *database) Query(ctx context.Context, query string, args []any, visit func(rows.Scan) error) error {
	if !store.IsOwn(ctx) && !strings.HasPrefix(query, "EXPLAIN") {
		// The driver interrupts a query only before its first row, so this has it find all its rows by then.
		query = "WITH found AS MATERIALIZED (" + query + ") SELECT * FROM found"
	}
	return db.read(ctx, query, args, visit)
}

func (db *database) read(ctx context.Context, query string, args []any, visit func(rows.Scan) error) error {
	statement, known := db.queries.Load(query)
	if !known {
		prepared, err := db.readers.PrepareContext(ctx, query) //nolint:sqlclosecheck // closed with the readers
		if err != nil {
			return err
		}
		statement, _ = db.queries.LoadOrStore(query, prepared)
	}
	found, err := statement.(*sql.Stmt).QueryContext(ctx, args...) //nolint:rowserrcheck // each does
	return each(found, err, visit)
}

func (db *database) Connections() int { return readers }

// Lookup lends the engine's own work the writer's connection if that is free,
// since a commit empties the others' caches.
func (db *database) Lookup(ctx context.Context, query string, values []string, visit func(rows.Scan) error) error {
	var condition, arg string
	if len(values) == 1 {
		condition, arg = " = ?", values[0]
	} else {
		list, err := json.Marshal(values)
		if err != nil {
			return err
		}
		condition, arg = " IN (SELECT value FROM json_each(?))", string(list)
	}
	if !store.IsOwn(ctx) || !db.mu.TryLock() {
		return db.read(ctx, query+condition, []any{arg}, visit)
	}
	defer db.mu.Unlock()
	return transaction{db}.Query(ctx, query+condition, []any{arg}, visit)
}

func (db *database) Cursors(ctx context.Context) (oldest, latest uint64, err error) {
	const query = "SELECT compacted, " + latestCursor + " FROM store"
	err = db.read(ctx, query, nil, func(scan rows.Scan) error { return scan(&oldest, &latest) })
	return oldest, latest, err
}

// Confirm has nothing to wait for: SQLite shows a commit only once it is synced.
func (db *database) Confirm(context.Context, uint64) error { return nil }
