package sqlite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// Tidy works in short transactions, so that tickets are stored in between.
func (db *database) Tidy(ctx context.Context, h store.Horizon) error {
	db.scrubber.mu.Lock()
	defer db.scrubber.mu.Unlock()
	if _, err := db.Exec(ctx, noteNamed, rows.Micros(time.Now())); err != nil {
		return err
	}
	if db.scrubber.next == 0 { // shrinking moves pages, and would take some behind a pass
		if err := db.shrinkAll(ctx); err != nil {
			return err
		}
		if err := db.startPass(ctx, h); err != nil {
			return err
		}
	}
	return db.scrub(ctx, scrubBytes)
}

func (db *database) shrinkAll(ctx context.Context) (err error) {
	for spare := int64(1); spare > 0 && err == nil; err = cmp.Or(err, ctx.Err()) {
		err = db.transact(func() (err error) {
			spare, err = db.shrink()
			return err
		})
	}
	return err
}

// shrink gives some free pages back to the disk, while they are over a quarter of the file.
func (db *database) shrink() (int64, error) {
	const query = "SELECT freelist_count > max(64, page_count / 4) FROM pragma_freelist_count, pragma_page_count"
	spare, err := db.number(query)
	if err != nil || spare == 0 {
		return 0, err
	}
	// It frees one page for each row that is read.
	const vacuum = "PRAGMA incremental_vacuum(1000)"
	freed, err := db.writer.QueryContext(context.Background(), vacuum) //nolint:rowserrcheck // each does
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
	err = errors.Join(err, partial.Sync(), partial.Close())
	if err != nil {
		return fmt.Errorf("copying the store: %w", err)
	}
	if err := os.Rename(partial.Name(), target); err != nil {
		return err
	}
	if folder, err := os.Open(to); err == nil {
		_ = folder.Sync() // makes the new name durable, on systems that can
		_ = folder.Close()
	}
	return nil
}
