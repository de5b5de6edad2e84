package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/muster/muster/actors/store/internal/rows"
)

// Tidy works in short transactions, so that tickets are stored in between.
func (db *database) Tidy(ctx context.Context) (err error) {
	for spare := int64(1); spare > 0 && err == nil; err = cmp.Or(err, ctx.Err()) {
		err = db.transact(func() (err error) {
			spare, err = db.shrink()
			return err
		})
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.scrub()
	return err
}

// rebuildable is the size of a database that can be written anew while tickets wait.
const rebuildable = 32 << 20

// scrub follows erasures. SQLite zeroes a row that it deletes, but not a copy that it left
// in a page's spare room when it once moved the row. Only a rebuild ends those. It needs the lock.
func (db *database) scrub() {
	if !db.erased {
		return
	}
	size, err := db.number("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")
	if err == nil && size <= rebuildable {
		_, err = db.writer.ExecContext(context.Background(), "VACUUM")
	}
	db.erased = !db.emptyLog() || err != nil
}

// emptyLog ends the pages as they were before, unless a reader is still using them. It needs the lock.
func (db *database) emptyLog() (done bool) {
	var busy int
	err := db.writer.QueryRowContext(context.Background(), "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int))
	return err == nil && busy == 0
}

// shrink gives some free pages back to the disk, while they are over a quarter of the file.
func (db *database) shrink() (int64, error) {
	spare, err := db.number("SELECT freelist_count > max(64, page_count / 4) FROM pragma_freelist_count, pragma_page_count")
	if err != nil || spare == 0 {
		return 0, err
	}
	// It frees one page for each row that is read.
	freed, err := db.writer.QueryContext(context.Background(), "PRAGMA incremental_vacuum(1000)") //nolint:rowserrcheck // each does
	return spare, each(freed, err, func(rows.Scan) error { return nil })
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
