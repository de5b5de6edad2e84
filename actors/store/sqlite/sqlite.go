// Package sqlite keeps an engine's state in a folder, and needs no set-up and no cgo.
package sqlite

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
	"modernc.org/sqlite"
)

const (
	databaseFile = "muster.db"
	lockFile     = "muster.lock"
	readers      = 12
	busyTimeout  = 5 * time.Second
)

// Open opens the store in a folder, and makes both if need be. It migrates an
// older format, and refuses a newer one, or a folder that another process has open.
func Open(dir string) (*actors.Store, error) {
	db, err := open(dir)
	if err != nil {
		return nil, fmt.Errorf("opening the store in %s: %w", dir, err)
	}
	kept, err := rows.OpenAlone(context.Background(), db)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("opening the store in %s: %w", dir, err), db.Close())
	}
	return store.Wrap(kept), nil
}

// OpenExisting is [Open] for a folder that must have a store already.
func OpenExisting(dir string) (*actors.Store, error) {
	if err := checkExists(dir); err != nil {
		return nil, err
	}
	return Open(dir)
}

func checkExists(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, databaseFile)); err != nil {
		return fmt.Errorf("there is no store in %s: %w", dir, err)
	}
	return nil
}

// database is the driver. It has one connection that writes, and a few that read beside it.
type database struct {
	rows.Identity
	dir          string
	scrubber     scrubber
	checkpointer checkpointer
	lock         *flock.Flock
	readers      *sql.DB
	queries      sync.Map // the readers' statements, by their text

	mu         sync.Mutex // of the rest
	pool       *sql.DB
	writer     *sql.Conn
	statements map[string]*sql.Stmt // the writer's queries
	changes    changes
}

func open(dir string) (_ *database, err error) {
	// As durable as fsync, but it does not wait for the file's timestamps. A system without it keeps fsync.
	_, _ = sqlite.Fdatasync(true)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	db := &database{dir: dir, lock: flock.New(filepath.Join(dir, lockFile)), statements: map[string]*sql.Stmt{}}
	db.changes.prepared = map[string]driver.Stmt{}
	if locked, err := db.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, errors.New("another process is using it; stop that one, or choose another folder")
	}
	defer func() {
		if err != nil {
			_ = db.Close() // the first error is the one to tell
		}
	}()
	if err := makePrivate(dir); err != nil {
		return nil, err
	}
	// The cache is small, since SQLite walks all of it after each commit that has split a page.
	db.pool, err = connect(dir, "synchronous(FULL)", "secure_delete(true)", "cache_size(-12288)",
		fmt.Sprintf("wal_autocheckpoint(%d)", 2*checkpointPages), "journal_size_limit(50331648)")
	if err != nil {
		return nil, err
	}
	db.writer, err = db.pool.Conn(context.Background())
	if err != nil {
		return nil, err
	}
	if err := db.migrate(migrations); err != nil {
		return nil, err
	}
	if err := db.adopt(); err != nil {
		return nil, err
	}
	if err := db.checkpointer.start(db.pool, &db.mu, filepath.Join(dir, databaseFile)); err != nil {
		return nil, err
	}
	db.readers, err = connect(dir, "query_only(true)")
	if err != nil {
		return nil, err
	}
	db.readers.SetMaxOpenConns(readers)
	db.readers.SetMaxIdleConns(readers)
	db.Identity, err = rows.ReadIdentity(context.Background(), db)
	return db, err
}

// makePrivate keeps other users from the store, which has the secret behind players' tokens.
// SQLite gives the files that it makes beside the database the same mode.
func makePrivate(dir string) error {
	const private = 0o600
	path := filepath.Join(dir, databaseFile)
	// Only a new file is opened here, since closing one drops all the process's locks on it.
	if file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, private); err == nil {
		return file.Close()
	} else if !errors.Is(err, fs.ErrExist) {
		return err
	}
	for _, suffix := range []string{"", "-wal", "-shm"} {
		// A file that is another user's keeps the mode which they gave it.
		err := os.Chmod(path+suffix, private)
		if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrPermission) {
			return err
		}
	}
	return nil
}

// connect names the file as a URL, so that a folder's name may have any character.
func connect(dir string, pragmas ...string) (*sql.DB, error) {
	path, err := filepath.Abs(filepath.Join(dir, databaseFile))
	if err != nil {
		return nil, err
	}
	patience := fmt.Sprintf("busy_timeout(%d)", busyTimeout.Milliseconds())
	query := url.Values{"_pragma": append(pragmas, patience, "temp_store(MEMORY)")}
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	return sql.Open("sqlite", file.String())
}

// Close closes the writer last, which folds the write-ahead log into the database.
func (db *database) Close() (err error) {
	db.checkpointer.stop()
	if db.readers != nil {
		_ = db.scrubAtClose() // the next opening does what is left
		err = db.readers.Close()
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	for _, statement := range db.statements {
		err = errors.Join(err, statement.Close())
	}
	err = errors.Join(err, db.changes.close())
	if db.writer != nil {
		err = errors.Join(err, db.writer.Close())
	}
	if db.pool != nil {
		err = errors.Join(err, db.pool.Close())
	}
	_ = db.checkpointer.file.Close() // nothing was written to it, and it may be nil
	return errors.Join(err, db.lock.Unlock())
}
