package postgres

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

// A dumper is a store in a database.
type dumper interface {
	store.Store
	Dump(context.Context, func(*rows.Writes) error) error
}

// Import copies a SQLite store into the database at a URL: all of it or none.
// Event cursors and ticket tokens stay valid. No engine may be using either
// store, and a database whose store is not empty is refused with [fs.ErrExist].
func Import(ctx context.Context, url string, from *actors.Store) error {
	source, ok := store.Unwrap(from).(dumper)
	if !ok {
		return domain.ErrInvalid.Errorf("only a store in a database can be imported")
	}
	oldest, _, err := source.Cursors(ctx)
	if err != nil {
		return err
	}
	db, err := open(ctx, url, migrations)
	if err != nil {
		return err
	}
	defer db.pool.Close()
	return pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error {
		if err := reserve(ctx, tx); err != nil {
			return err
		}
		const adopt = "WITH adopted AS (UPDATE store SET secret = $1, compacted = $2) UPDATE counter SET latest = $2"
		if _, err := tx.Exec(ctx, adopt, source.Secret(), int64(oldest)); err != nil {
			return err
		}
		return source.Dump(ctx, func(w *rows.Writes) error {
			_, err := tx.Exec(ctx, writeBatch, arguments(w)...)
			return err
		})
	})
}

// reserve keeps other writers out of a store, and checks that there were none before.
func reserve(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, "SET LOCAL idle_in_transaction_session_timeout = '1min'; LOCK owners, counter IN EXCLUSIVE MODE"); err != nil {
		return err
	}
	var used bool
	err := tx.QueryRow(ctx, "SELECT latest > 0 OR EXISTS (TABLE owners) OR EXISTS (TABLE players) OR EXISTS (TABLE ratings) FROM counter").Scan(&used)
	if err == nil && used {
		return fmt.Errorf("the database has a store that has been used; choose an empty one: %w", fs.ErrExist)
	}
	return err
}
