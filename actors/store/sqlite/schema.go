package sqlite

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
)

// applicationID marks a database as Muster's: "MSTR".
const applicationID = 0x4d535452

// migrations take a store from each format to the next; the first makes format
// 1. Released ones never change, and testdata keeps a store of each format.
var migrations = []string{`
	CREATE TABLE store (secret BLOB NOT NULL, compacted INTEGER NOT NULL, probe BLOB);
	CREATE TABLE owners (queue TEXT, region TEXT, epoch INTEGER NOT NULL, PRIMARY KEY (queue, region)) WITHOUT ROWID;
	CREATE TABLE journal (last INTEGER PRIMARY KEY, events INTEGER NOT NULL, at INTEGER NOT NULL, body BLOB NOT NULL);
	CREATE TABLE tickets (
		id TEXT NOT NULL PRIMARY KEY, queue TEXT NOT NULL, region TEXT NOT NULL, state TEXT NOT NULL,
		ended_at INTEGER NOT NULL, body BLOB NOT NULL);
	CREATE INDEX tickets_by_end ON tickets (ended_at, queue, region);
	CREATE TABLE matches (
		id TEXT NOT NULL PRIMARY KEY, queue TEXT NOT NULL, region TEXT NOT NULL, state TEXT NOT NULL,
		ended_at INTEGER NOT NULL, ready_at INTEGER NOT NULL, body BLOB NOT NULL);
	CREATE INDEX matches_by_end ON matches (ended_at, ready_at);
	CREATE TABLE players (id TEXT PRIMARY KEY, version INTEGER NOT NULL, body BLOB NOT NULL) WITHOUT ROWID;
	CREATE TABLE ratings (id TEXT NOT NULL PRIMARY KEY, body BLOB NOT NULL);
`}

// migrate brings the store to the last format, in one transaction. It changes nothing in a file that it refuses.
func (db *database) migrate(steps []string) error {
	ctx := context.Background()
	var application, format, tables int
	err := db.writer.QueryRowContext(ctx,
		"SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id, pragma_user_version",
	).Scan(&application, &format, &tables)
	switch {
	case err != nil:
		return err
	case tables > 0 && application != applicationID:
		return errors.New(databaseFile + " is some other program's database")
	case format > len(steps):
		return fmt.Errorf("it has format %d, and this release reads up to format %d; use the release that wrote it, or a later one", format, len(steps))
	}
	// The first takes effect only in a new file, so it must come before the second.
	if _, err := db.writer.ExecContext(ctx, "PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL"); err != nil || format == len(steps) {
		return err
	}
	return db.transact(func() error {
		for _, step := range steps[format:] {
			if _, err := db.writer.ExecContext(ctx, step); err != nil {
				return fmt.Errorf("migrating from format %d: %w", format, err)
			}
		}
		if format == 0 {
			if _, err := db.exec("INSERT INTO store (secret, compacted) VALUES (?, 0)", []byte(rand.Text())); err != nil {
				return err
			}
		}
		_, err := db.writer.ExecContext(ctx, fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d", applicationID, len(steps)))
		return err
	})
}
