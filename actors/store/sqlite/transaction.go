package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"slices"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// transact runs work in a transaction on the writer's connection.
func (db *database) transact(work func() error) (err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if _, err := db.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			_, _ = db.exec("ROLLBACK") // fails only if the error has rolled back already
		}
	}()
	err = work()
	if err == nil {
		_, err = db.exec("COMMIT")
	}
	committed = err == nil
	db.checkpointer.notify()
	return err
}

// prepare, exec and number need the lock.

func (db *database) prepare(query string) (statement *sql.Stmt, err error) {
	statement = db.statements[query]
	if statement == nil {
		statement, err = db.writer.PrepareContext(context.Background(), query)
		if err == nil {
			db.statements[query] = statement
		}
	}
	return statement, err
}

func (db *database) exec(query string, args ...any) (changed int64, err error) {
	err = db.writer.Raw(func(conn any) error {
		changed, err = db.changes.run(conn.(driver.Conn), query, args)
		return err
	})
	return changed, err
}

// number runs a query for one integer.
func (db *database) number(query string, args ...any) (n int64, err error) {
	statement, err := db.prepare(query) //nolint:sqlclosecheck // kept until Close
	if err == nil {
		err = statement.QueryRow(args...).Scan(&n)
	}
	return n, err
}

// A transaction is the writer's connection, for one who has the lock.
type transaction struct{ *database }

func (tx transaction) Query(_ context.Context, query string, args []any, visit func(rows.Scan) error) error {
	statement, err := tx.prepare(query) //nolint:sqlclosecheck // kept until Close
	if err != nil {
		return err
	}
	found, err := statement.Query(args...) //nolint:rowserrcheck // each does
	return each(found, err, visit)
}

func (tx transaction) Exec(_ context.Context, statement string, args ...any) (int64, error) {
	return tx.exec(statement, args...)
}

func (db *database) Exec(ctx context.Context, statement string, args ...any) (changed int64, err error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	err = db.transact(func() error {
		changed, err = db.exec(statement, args...)
		return err
	})
	return changed, err
}

func (db *database) Write(ctx context.Context, w *rows.Writes) (last uint64, err error) {
	err = db.transact(func() error {
		last, err = transaction{db}.Write(ctx, w)
		return err
	})
	if err == nil && slices.ContainsFunc(w.Erasures, func(e rows.Erasure) bool { return e.Pool == "" }) {
		db.scrubber.urgent.Store(true)
		_, _ = db.emptyLog() // failing that, the pass does
	}
	return last, err
}

func (db *database) Claim(_ context.Context, key store.Key, node string) (store.Fence, error) {
	fence := store.Fence{Key: key}
	err := db.transact(func() (err error) {
		fence.Epoch, err = db.number(rows.Claim, key.Queue, key.Region, node, rows.FirstEpoch(), "")
		return err
	})
	return fence, err
}
