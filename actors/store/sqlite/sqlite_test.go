package sqlite

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/store/storetest"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func opened(t *testing.T, dir string) *actors.Store {
	store := must(Open(dir))
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func TestSuite(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store {
		return store.Unwrap(opened(t, filepath.Join(t.TempDir(), "odd ?#% name")))
	})
}

func wantRefusal(t *testing.T, dir, cause string) {
	t.Helper()
	if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %q", err, cause)
	}
}

func alter(dir, statement string) {
	db := must(sql.Open("sqlite", filepath.Join(dir, databaseFile)))
	must(db.Exec(statement))
	must(0, db.Close())
}

func TestRefusals(t *testing.T) {
	dir := t.TempDir()
	store := must(Open(dir))
	wantRefusal(t, dir, "another process")
	must(0, store.Close())
	alter(dir, "PRAGMA user_version = 99")
	wantRefusal(t, dir, "format 99")

	dir = t.TempDir()
	alter(dir, "CREATE TABLE recipes (name)")
	wantRefusal(t, dir, "other program")
}

func TestAMigrationIsAllOrNothing(t *testing.T) {
	db := must(open(t.TempDir()))
	defer db.Close()
	next := append(migrations[:len(migrations):len(migrations)], "ALTER TABLE store ADD COLUMN note TEXT DEFAULT 'new'")
	if err := db.migrate(append(next, "NONSENSE")); err == nil {
		t.Fatal("a bad step passed")
	}
	if format := must(db.number("PRAGMA user_version")); format != int64(len(migrations)) {
		t.Fatalf("format %d after a failed migration", format)
	}
	must(0, db.migrate(next))
	if n := must(db.number("SELECT count(*) FROM store, pragma_user_version WHERE note = 'new' AND user_version = ?", len(next))); n != 1 {
		t.Error("the step did not run")
	}
}

func TestDiskFollowsWhatIsLive(t *testing.T) {
	dir, ended := t.TempDir(), time.Unix(1000, 0)
	size := func(work func(store.Store)) int64 {
		kept := must(Open(dir))
		work(store.Unwrap(kept))
		must(0, kept.Close())
		return must(os.Stat(filepath.Join(dir, databaseFile))).Size()
	}
	full := size(func(s store.Store) {
		b := store.Batch{At: ended}
		for i := range 2500 {
			t := &store.Ticket{Ticket: domain.Ticket{State: domain.TicketCancelled, EndedAt: ended, Detail: strings.Repeat("x", 1000)}}
			t.ID = fmt.Sprint(i)
			b.Changes = append(b.Changes, store.Change{Ticket: t, New: true})
		}
		must(0, s.Commit(t.Context(), &b))
	})
	now := time.Now()
	compacted := size(func(s store.Store) {
		must(0, s.Compact(context.Background(), store.Horizon{Tickets: now, Matches: now, Events: now}))
	})
	if compacted > full/10 {
		t.Errorf("%d bytes after compaction, from %d", compacted, full)
	}
}

func TestAnUnknownKindOfEventIsAnError(t *testing.T) {
	db := must(open(t.TempDir()))
	defer db.Close()
	must(0, db.Write(t.Context(), &rows.Writes{Pages: []rows.Page{{Events: 1, At: 1, Body: []byte("x{}\n")}}}))
	if events, err := (rows.Store{Driver: db}).Events(t.Context(), 0); err == nil || !strings.Contains(err.Error(), "event 1 is of the kind 'x'") {
		t.Errorf("got %+v and %v", events, err)
	}
}
