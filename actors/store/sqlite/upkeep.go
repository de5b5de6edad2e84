package sqlite

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// Compact works in short transactions, so that tickets are stored in between.
func (db *database) Compact(ctx context.Context, h store.Horizon) error {
	ended := func(table rows.Table, before int64) func() (int64, error) {
		query := fmt.Sprintf("DELETE FROM %[1]s WHERE rowid IN (SELECT rowid FROM %[1]s WHERE ended_at > 0 AND ended_at < ? LIMIT 1000)", table)
		return func() (int64, error) { return db.exec(query, before) }
	}
	steps := []func() (int64, error){
		ended(rows.Tickets, rows.Micros(h.Tickets)),
		ended(rows.Matches, rows.Micros(h.Matches)),
		func() (int64, error) { return db.dropPages(rows.Micros(h.Events)) },
		db.shrink,
	}
	for _, step := range steps {
		for done := int64(1); done > 0; {
			err := db.transact(func() (err error) {
				done, err = step()
				return err
			})
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropPages deletes some old pages from the journal's start, so that what is left has no gap.
func (db *database) dropPages(before int64) (int64, error) {
	last, err := db.number("SELECT coalesce(max(last), 0) FROM (SELECT last, at FROM journal ORDER BY last LIMIT 100) WHERE at < ?", before)
	if err != nil || last == 0 {
		return 0, err
	}
	if _, err := db.exec("UPDATE store SET compacted = ?", last); err != nil {
		return 0, err
	}
	return db.exec("DELETE FROM journal WHERE last <= ?", last)
}

// shrink gives some free pages back to the disk, while they are over a quarter of the file.
func (db *database) shrink() (int64, error) {
	spare, err := db.number("SELECT freelist_count > max(64, page_count / 4) FROM pragma_freelist_count, pragma_page_count")
	if err != nil || spare == 0 {
		return 0, err
	}
	// It frees one page for each row that is read.
	freed, err := db.writer.QueryContext(context.Background(), "PRAGMA incremental_vacuum(1000)") //nolint:rowserrcheck // each does
	return spare, each(freed, err, func(*sql.Rows) error { return nil })
}

// Probe wants room for a commit of a useful size.
func (db *database) Probe(context.Context) error {
	for _, size := range []int{256 << 10, 0} {
		err := db.transact(func() error {
			_, err := db.exec("UPDATE store SET probe = randomblob(?)", size)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Backup copies the store in a folder, which may be in use, to a folder that has none. [Open] opens the copy.
func Backup(ctx context.Context, dir, to string) error {
	target := filepath.Join(to, databaseFile)
	if err := checkExists(dir); err != nil {
		return err
	}
	if _, err := os.Stat(target); err == nil {
		return fmt.Errorf("%s has a store already; choose a new folder: %w", to, fs.ErrExist)
	}
	if err := os.MkdirAll(to, 0o700); err != nil {
		return err
	}
	partial, err := os.CreateTemp(to, databaseFile+".partial-*")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	source, err := connect(dir)
	if err != nil {
		return errors.Join(err, partial.Close())
	}
	defer source.Close()
	_, err = source.ExecContext(ctx, "VACUUM INTO ?", partial.Name())
	if err = errors.Join(err, partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("copying the store: %w", err)
	}
	if err := os.Rename(partial.Name(), target); err != nil {
		return err
	}
	if folder, err := os.Open(to); err == nil {
		_, _ = folder.Sync(), folder.Close() // makes the new name durable, on systems that can
	}
	return nil
}
