package postgres

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/muster/muster/actors/store/internal/rows"
)

var (
	//go:embed format1.sql
	format1 string
	//go:embed format2.sql
	format2 string
	//go:embed format3.sql
	format3 string
	//go:embed format3_write.sql
	format3Write string
)

// migrations take a store from each format to the next; the first makes format
// 1. Released ones never change, and testdata keeps a store of each format.
var migrations = []rows.Migration{
	{Schema: format1},
	{Schema: format2, Records: rows.FromFormat1},
	{Schema: format3 + format3Write, Records: rows.FromFormat2},
}

// migrationLock lets one of the nodes that start together migrate: "MSTR".
const migrationLock = 0x4d535452

// unhurried lets a transaction take as long as a large store needs.
const unhurried = "SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0; " +
	"SET LOCAL idle_in_transaction_session_timeout = '1min'"

// migrate brings the store to the last format in one transaction, and notes a restore.
func migrate(ctx context.Context, config *pgx.ConnConfig, steps []rows.Migration) (id rows.Identity, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return id, err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, session); err != nil {
		return id, err
	}
	err = pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, fmt.Sprintf("%s; SELECT pg_advisory_xact_lock(%d)", unhurried, migrationLock)); err != nil {
			return err
		}
		format, err := readFormat(ctx, tx)
		if err != nil {
			return err
		}
		if format > len(steps) {
			return rows.TooNew(format, len(steps))
		}
		if format < len(steps) {
			if err := upgrade(ctx, tx, format, steps[format:]); err != nil {
				return fmt.Errorf("migrating from format %d: %w", format, err)
			}
		}
		if err := adopt(ctx, tx); err != nil {
			return err
		}
		id, err = rows.ReadIdentity(ctx, querier{tx})
		return err
	})
	return id, err
}

// here names the server's files, the database and the table. A restore of a dump, or a database
// made from a template, changes at least one. A standby has the same, so a failover is no restore.
const here = `SELECT concat_ws('/', system_identifier, d.oid, 'store'::regclass::oid)
	FROM pg_control_system(), pg_database d WHERE datname = current_database()`

// adopt notes a restore if the store was last opened somewhere else.
func adopt(ctx context.Context, tx pgx.Tx) error {
	var home *string // nil in a store that is new, or was of an earlier format
	var present string
	if err := tx.QueryRow(ctx, "SELECT home, ("+here+") FROM store").Scan(&home, &present); err != nil {
		return err
	}
	if home != nil && *home == present {
		return nil
	}
	if _, err := tx.Exec(ctx, "UPDATE store SET home = $1", present); err != nil || home == nil {
		return err
	}
	if _, err := tx.Exec(ctx, "SELECT FROM counter FOR UPDATE"); err != nil { // keeps commits from numbering events
		return err
	}
	cursor, err := rows.NoteRestore(ctx, querier{tx}, time.Now())
	if err != nil {
		return err
	}
	_, err = tx.Exec(ctx, "UPDATE counter SET latest = $1", cursor)
	return err
}

// upgrade takes the steps that follow a format.
func upgrade(ctx context.Context, tx pgx.Tx, format int, steps []rows.Migration) error {
	for _, step := range steps {
		if _, err := tx.Exec(ctx, step.Schema); err != nil {
			return err
		}
	}
	if format == 0 {
		const first = "INSERT INTO store (format, secret, compacted) VALUES (0, $1, 0)"
		if _, err := tx.Exec(ctx, first, []byte(rand.Text())); err != nil {
			return err
		}
	}
	if err := learnRowTypes(ctx, tx.Conn()); err != nil {
		return err
	}
	if err := rows.MoveRecords(ctx, querier{tx}, steps); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, "UPDATE store SET format = $1", format+len(steps))
	return err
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
