package sqlite

import (
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"github.com/muster/muster/actors/store/internal/rows"
)

// applicationID marks a database as Muster's: "MSTR".
const applicationID = 0x4d535452

var (
	//go:embed format1.sql
	format1 string
	//go:embed format2.sql
	format2 string
	//go:embed format3.sql
	format3 string
)

// migrations take a store from each format to the next; the first makes format
// 1. Released ones never change, and testdata keeps a store of each format.
var migrations = []rows.Migration{
	{Schema: format1},
	{Schema: format2, Records: rows.FromFormat1},
	{Schema: format3, Records: rows.FromFormat2},
}

// migrate brings the store to the last format, in one transaction. It changes nothing in a file that it refuses.
func (db *database) migrate(steps []rows.Migration) error {
	ctx := context.Background()
	var application, format, tables int
	err := db.writer.QueryRowContext(ctx,
		"SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) "+
			"FROM pragma_application_id, pragma_user_version",
	).Scan(&application, &format, &tables)
	switch {
	case err != nil:
		return err
	case tables > 0 && application != applicationID:
		return errors.New(databaseFile + " is some other program's database")
	case format > len(steps):
		return rows.TooNew(format, len(steps))
	}
	if format == len(steps) {
		return nil
	}
	if format == 0 {
		// The first two take effect only in a new file, so they must come before the third.
		const layout = "PRAGMA page_size = 4096; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL"
		if _, err := db.writer.ExecContext(ctx, layout); err != nil {
			return err
		}
	}
	err = db.transact(func() error {
		for _, step := range steps[format:] {
			if _, err := db.writer.ExecContext(ctx, step.Schema); err != nil {
				return fmt.Errorf("migrating from format %d: %w", format, err)
			}
		}
		if format == 0 {
			if _, err := db.exec("INSERT INTO store (secret, compacted) VALUES (?, 0)", []byte(rand.Text())); err != nil {
				return err
			}
		}
		if err := rows.MoveRecords(ctx, transaction{db}, steps[format:]); err != nil {
			return fmt.Errorf("migrating from format %d: %w", format, err)
		}
		stamp := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(steps))
		_, err := db.writer.ExecContext(ctx, stamp)
		return err
	})
	if err == nil && format > 0 {
		// This gives back the old tables' room, and with it whatever an earlier release left of erased players.
		// The store is sound without it, so a disk with no room for it stops nothing.
		_, _ = db.writer.ExecContext(ctx, "PRAGMA temp_store = FILE; VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
		_, err = db.writer.ExecContext(ctx, "PRAGMA temp_store = MEMORY")
	}
	return err
}

// adopt notes a restore if the file is a backup that has never been opened.
// Such a one alone has no write-ahead log, whichever release made it.
func (db *database) adopt() error {
	ctx := context.Background()
	var mode string
	if err := db.writer.QueryRowContext(ctx, "PRAGMA journal_mode").Scan(&mode); err != nil || mode == "wal" {
		return err
	}
	err := db.transact(func() error {
		_, err := rows.NoteRestore(ctx, transaction{db}, time.Now())
		return err
	})
	if err != nil {
		return err
	}
	_, err = db.writer.ExecContext(ctx, "PRAGMA journal_mode = WAL")
	return err
}
