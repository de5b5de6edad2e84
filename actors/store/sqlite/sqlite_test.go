package sqlite

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/store/storetest"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
	"golang.org/x/sync/errgroup"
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
	next := append(migrations[:len(migrations):len(migrations)], rows.Migration{Schema: "ALTER TABLE store ADD COLUMN note TEXT DEFAULT 'new'"})
	if err := db.migrate(append(next, rows.Migration{Schema: "NONSENSE"})); err == nil {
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
			t := ticket(fmt.Sprint(i))
			t.State, t.EndedAt, t.Players[0].Name = domain.TicketCancelled, ended, strings.Repeat("x", 1000)
			b.Changes = append(b.Changes, t.After(nil))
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

func ticket(id string) *store.Ticket {
	t := &store.Ticket{Ticket: domain.Ticket{State: domain.TicketSearching, QueuedAt: time.Now()}}
	t.ID, t.Queue, t.Region, t.Players = id, "ranked", "EU", []domain.Player{{ID: "player-" + id, MMR: new(1500.0)}}
	return t
}

// count returns how often some text is in the store's files.
func count(dir, text string) (n int) {
	for _, file := range must(filepath.Glob(filepath.Join(dir, databaseFile+"*"))) {
		n += bytes.Count(must(os.ReadFile(file)), []byte(text))
	}
	return n
}

func TestABodyIsWrittenOnce(t *testing.T) {
	dir := t.TempDir()
	kept := must(Open(dir))
	var was *store.Ticket
	next := ticket("t")
	next.Data = []byte(`"a lot of data"`)
	for _, state := range []domain.TicketState{domain.TicketSearching, domain.TicketAccepting, domain.TicketPlacing, domain.TicketMatched} {
		next.State = state
		must(0, store.Unwrap(kept).Commit(t.Context(), &store.Batch{At: time.Now(), Changes: []store.Change{next.After(was)}}))
		was, next = next, new(*next)
	}
	if n := count(dir, "a lot of data"); n != 1 { // the log still has every page as each commit wrote it
		t.Errorf("it was written %d times", n)
	}
	must(0, kept.Close())
}

func TestTheFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("files have no modes here")
	}
	dir := t.TempDir()
	for range 2 { // a new store, and one that an earlier release left open to all
		kept := must(Open(dir))
		files := must(filepath.Glob(filepath.Join(dir, "*")))
		for _, file := range files {
			if mode := must(os.Stat(file)).Mode(); mode != 0o600 || len(files) != 4 {
				t.Errorf("%s, one of %d files, has the mode %v", file, len(files), mode)
			}
		}
		must(0, kept.Close())
		must(0, os.Chmod(filepath.Join(dir, databaseFile), 0o644))
	}
}

func TestAnErasedPlayerLeavesTheFiles(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	kept := opened(t, dir)
	engine := must(actors.Start(ctx, actors.Options{Store: kept}))
	defer engine.Close()
	id := func(i int) string { return fmt.Sprintf("someone-%04d.", i*7919%3000) }
	for round := range 6 { // in no order, and twice, so that pages split and rows move
		var ratings []domain.PlayerRating
		for i := range 1000 {
			ratings = append(ratings, domain.PlayerRating{ID: id(round*1000 + i), Rating: domain.Rating{MMR: float64((i*31 + round*577) % 3000)}})
		}
		must(0, engine.SetRatings(ctx, "ranked", ratings))
	}
	const erased = 100
	erasing := new(errgroup.Group)
	for i := range erased {
		erasing.Go(func() error { return engine.ErasePlayer(ctx, id(i)) })
	}
	must(0, errors.Join(erasing.Wait(), store.Unwrap(kept).Compact(ctx, store.Horizon{})))
	for i := range erased + 1 {
		if n := count(dir, id(i)); (n == 0) != (i < erased) {
			t.Errorf("%s is in the files %d times", id(i), n)
		}
	}
}

func TestDamagedRowsAreSetAside(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	rules := must(domain.ParseRules([]byte("queues:\n  ranked: {team_size: 5}")))
	kept := must(Open(dir))
	engine := must(actors.Start(ctx, actors.Options{Store: kept, Rules: rules}))
	for _, id := range []string{"body", "head", "null", "player", "sound"} {
		_, _, err := engine.CreateTicket(ctx, ticket(id).TicketRequest)
		must(0, err)
	}
	must(0, errors.Join(engine.Close(), kept.Close()))
	alter(dir, `UPDATE bodies SET body = '{"id":' WHERE name LIKE '% body'; UPDATE tickets SET head = x'ff00' WHERE id = 'head';
		UPDATE tickets SET head = 'null' WHERE id = 'null'; UPDATE players SET head = '[' WHERE id = 'player-player';
		UPDATE journal SET body = 'x{}' WHERE last = 2`)

	var log bytes.Buffer
	kept = opened(t, dir)
	engine = must(actors.Start(ctx, actors.Options{Store: kept, Rules: rules, Logger: slog.New(slog.NewTextHandler(&log, nil))}))
	if waiting := must(engine.Queues(ctx))[0].Tickets; waiting != 2 {
		t.Errorf("%d tickets wait", waiting)
	}
	var cursors []uint64
	for _, e := range must(store.Unwrap(kept).Events(ctx, 0)) {
		cursors = append(cursors, e.Cursor)
	}
	must(engine.CancelTicket(ctx, "player"))
	for _, id := range []string{"body", "head", "null", "player"} {
		again := ticket(id).TicketRequest
		again.ID = ""
		if _, _, err := engine.CreateTicket(ctx, again); err != nil {
			t.Errorf("the player of %s cannot queue again: %v", id, err)
		}
	}
	must(0, engine.Close())
	aside := must(rows.Collect(ctx, store.Unwrap(kept).(rows.Querier), rows.Column[string], "SELECT id FROM damaged ORDER BY id"))
	if got := fmt.Sprint(aside, cursors, strings.Count(log.String(), "level=ERROR")); got != "[body head null player-player] [3 4 5] 6" {
		t.Errorf("got %s, with the log\n%s", got, &log)
	}
}
