package postgres

import (
	"context"
	"fmt"
	"io/fs"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

// copied are the tables that have the same columns in both databases.
var copied = []string{
	"owners", "lessons", "rules", "journal", "tickets", "unmatched", "matches", "seats", "bodies",
	"players", "ratings", "history", "pools", "damaged", "erasures", "endings", "spent", "deliveries",
	"rules_versions", "tallies", "hours",
}

// A source is a store in a database.
type source interface {
	rows.Driver
	File(context.Context) error
}

// copyPage is how many rows an import holds in memory.
const copyPage = 1000

// Import copies a SQLite store into the database at a URL: all of it or none.
// Event cursors and ticket tokens stay valid. No engine may be using either
// store, and a database whose store is not empty is refused with [fs.ErrExist].
func Import(ctx context.Context, url string, from *actors.Store) error {
	source, ok := store.Unwrap(from).(source)
	if !ok {
		return domain.ErrInvalid.Errorf("only a store in a database can be imported")
	}
	if err := source.File(ctx); err != nil {
		return err
	}
	oldest, latest, err := source.Cursors(ctx)
	if err != nil {
		return err
	}
	db, err := open(ctx, url, migrations)
	if err != nil {
		return err
	}
	defer db.Close()
	return pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error {
		if err := reserve(ctx, tx); err != nil {
			return err
		}
		const carry = `WITH carried AS (UPDATE store SET secret = $1, restored_at = $2, compacted = $3),
			unruled AS (DELETE FROM rules), unversioned AS (DELETE FROM rules_versions) UPDATE counter SET latest = $4`
		_, err := tx.Exec(ctx, carry, source.Secret(), rows.Micros(source.RestoredAt()), int64(oldest), int64(latest))
		for i := 0; i < len(copied) && err == nil; i++ {
			err = copyTable(ctx, tx, source, copied[i])
		}
		return err
	})
}

// reserve keeps other writers out of a store, and checks that there were none before.
func reserve(ctx context.Context, tx pgx.Tx) error {
	if _, err := tx.Exec(ctx, unhurried+"; LOCK owners, counter IN EXCLUSIVE MODE"); err != nil {
		return err
	}
	var used bool
	const query = "SELECT latest > 0 OR EXISTS (TABLE owners) OR EXISTS (TABLE players) " +
		"OR EXISTS (TABLE ratings) FROM counter"
	err := tx.QueryRow(ctx, query).Scan(&used)
	if err == nil && used {
		return fmt.Errorf("the database has a store that has been used; choose an empty one: %w", fs.ErrExist)
	}
	return err
}

func copyTable(ctx context.Context, tx pgx.Tx, source rows.Querier, table string) error {
	columns, err := rows.Collect(ctx, querier{tx}, rows.Column[string],
		"SELECT column_name::text FROM information_schema.columns WHERE table_schema = 'muster' AND table_name = $1", table)
	if err != nil {
		return err
	}
	var page [][]any
	flush := func() error {
		_, err := tx.CopyFrom(ctx, pgx.Identifier{table}, columns, pgx.CopyFromRows(page))
		page = page[:0]
		return err
	}
	all := "SELECT " + strings.Join(columns, ", ") + " FROM " + table
	err = source.Query(store.Own(ctx), all, nil, func(scan rows.Scan) error {
		values := make([]any, len(columns))
		into := make([]any, len(columns))
		for i := range values {
			into[i] = &values[i]
		}
		if err := scan(into...); err != nil {
			return err
		}
		page = append(page, values)
		if len(page) < copyPage {
			return nil
		}
		return flush()
	})
	if err != nil {
		return fmt.Errorf("copying %s: %w", table, err)
	}
	return flush()
}
