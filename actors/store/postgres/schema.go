package postgres

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
)

//go:embed format1.sql
var format1 string

// migrations take a store from each format to the next; the first makes format
// 1. Released ones never change, and testdata keeps a store of each format.
var migrations = []string{format1}

// migrationLock lets one of the nodes that start together migrate: "MSTR".
const migrationLock = 0x4d535452

// migrate brings the store to the last format, and reads its secret.
func (db *database) migrate(ctx context.Context, tx pgx.Tx, steps []string) error {
	if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", migrationLock); err != nil {
		return err
	}
	format, err := readFormat(ctx, tx)
	if err != nil {
		return err
	} else if format > len(steps) {
		return fmt.Errorf("it has format %d, and this release reads up to format %d; use the release that wrote it, or a later one", format, len(steps))
	}
	for ; format < len(steps); format++ {
		if _, err := tx.Exec(ctx, steps[format]); err != nil {
			return fmt.Errorf("migrating from format %d: %w", format, err)
		}
		if format == 0 {
			_, err = tx.Exec(ctx, "INSERT INTO store (format, secret, compacted) VALUES (1, $1, 0)", []byte(rand.Text()))
		} else {
			_, err = tx.Exec(ctx, "UPDATE store SET format = $1", format+1)
		}
		if err != nil {
			return err
		}
	}
	return tx.QueryRow(ctx, "SELECT secret FROM store").Scan(&db.secret)
}

// readFormat returns 0 where there is no store yet, and then leaves an empty schema for one.
func readFormat(ctx context.Context, tx pgx.Tx) (format int, err error) {
	var encoding string
	var schema, ours bool
	var tables int
	err = tx.QueryRow(ctx, `
		SELECT current_setting('server_encoding'), EXISTS (SELECT FROM pg_namespace WHERE nspname = 'muster'),
			count(*), count(*) FILTER (WHERE tablename IN ('store', 'counter')) = 2
		FROM pg_tables WHERE schemaname = 'muster'`).Scan(&encoding, &schema, &tables, &ours)
	switch {
	case err != nil:
	case encoding != "UTF8" && encoding != "SQL_ASCII":
		err = fmt.Errorf("the database's encoding is %s, which cannot hold every id; create one with UTF8", encoding)
	case ours:
		err = tx.QueryRow(ctx, "SELECT format FROM muster.store").Scan(&format)
	case tables > 0:
		err = errors.New(`the schema "muster" has some other program's tables`)
	case !schema:
		_, err = tx.Exec(ctx, "CREATE SCHEMA muster")
	}
	return format, err
}
