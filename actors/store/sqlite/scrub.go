package sqlite

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// SQLite zeroes a row that it deletes, but not a copy that it left in a page's spare room when it once moved
// the row. So after an erasure, passes through the file zero that room. They go on until whatever named the
// player has expired, as that leaves such copies too. https://sqlite.org/fileformat2.html has a page's layout.

const (
	// scrubPages is the most that one transaction rewrites while tickets wait.
	scrubPages = 128
	// scrubBytes is how much of the file one sweep looks through.
	scrubBytes = 128 << 20
	// restPerByte spaces the passes that no new erasure calls for, to a megabyte a second.
	restPerByte = time.Microsecond
	// lastScrubFor is how long Close scrubs. The next opening starts a pass again.
	lastScrubFor = 3 * time.Second
	// logPatience is how long emptying the log may wait for readers, since writes wait with it.
	logPatience = 20 * time.Millisecond

	firstPage = 2 // the one before has the schema
)

// A scrubber is the state of those passes.
type scrubber struct {
	urgent atomic.Bool // an erasure calls for a pass

	mu   sync.Mutex
	next int64 // the page to go on from, or 0 between passes
	// settles is the store's named_at, if all that it stands for had expired when this pass began.
	settles   int64
	restUntil time.Time
}

// noteNamed moves named_at on while anything that will not expire by the clock alone may name an erased player.
const noteNamed = `UPDATE store SET named_at = ?
	WHERE EXISTS (SELECT 1 FROM erasures) OR EXISTS (SELECT 1 FROM seats WHERE erased = 1)`

// startPass starts one if it is due, after a compaction up to a horizon.
func (db *database) startPass(ctx context.Context, h store.Horizon) error {
	s := &db.scrubber
	var namedAt int64
	var forgetting bool // so players' records are still changing, and this pass will not be the last
	urgent := s.urgent.Swap(false)
	err := db.read(ctx, "SELECT named_at, EXISTS (SELECT 1 FROM erasures) FROM store", nil, func(scan rows.Scan) error {
		return scan(&namedAt, &forgetting)
	})
	if err != nil || forgetting {
		s.urgent.Store(true)
	}
	if err != nil || namedAt == 0 {
		return err
	}
	s.settles = 0
	if namedAt < min(rows.Micros(h.Tickets), rows.Micros(h.Events)) {
		s.settles = namedAt
	}
	if urgent || s.settles != 0 || time.Now().After(s.restUntil) {
		s.next = firstPage
	}
	return nil
}

// scrub goes on with a pass for some bytes, or to its end.
func (db *database) scrub(ctx context.Context, bytes int64) error {
	s := &db.scrubber
	for s.next != 0 && bytes > 0 {
		file, err := readLayout(ctx, db)
		if err != nil {
			return err
		}
		if s.next > file.pages {
			return db.endPass(ctx, file)
		}
		if err := db.scrubFrom(ctx, file, s.next); err != nil {
			return err
		}
		s.next += scrubPages
		bytes -= scrubPages * file.pageSize
	}
	return nil
}

// endPass leaves the pass open if the log cannot be emptied yet, so that the next sweep tries again.
func (db *database) endPass(ctx context.Context, file layout) error {
	s := &db.scrubber
	if emptied, err := db.emptyLog(); !emptied {
		return err
	}
	s.next = 0
	s.restUntil = time.Now().Add(time.Duration(file.pages*file.pageSize) * restPerByte)
	_, err := db.Exec(ctx, "UPDATE store SET named_at = 0 WHERE named_at = ?", s.settles)
	return err
}

// scrubFrom looks at some pages beside the writer, and takes its lock only for those that need it.
func (db *database) scrubFrom(ctx context.Context, file layout, first int64) error {
	const pages = `WITH RECURSIVE wanted (n) AS (VALUES (?1) UNION ALL SELECT n + 1 FROM wanted WHERE n < ?2)
		SELECT pgno, data FROM wanted CROSS JOIN sqlite_dbpage ON pgno = n`
	var stained []int64
	err := db.read(ctx, pages, []any{first, first + scrubPages - 1}, func(scan rows.Scan) error {
		var p page
		err := scan(p.fields()...)
		if err == nil && file.wipe(p) {
			stained = append(stained, p.number)
		}
		return err
	})
	if err != nil || len(stained) == 0 {
		return err
	}
	return db.transact(func() error {
		for _, number := range stained {
			if err := (transaction{db}).scrubPage(ctx, file, number); err != nil {
				return fmt.Errorf("scrubbing page %d: %w", number, err)
			}
		}
		return nil
	})
}

// scrubPage reads a page again, since a commit may have changed it.
func (tx transaction) scrubPage(ctx context.Context, file layout, number int64) error {
	found, err := rows.Collect(ctx, tx, (*page).fields, "SELECT pgno, data FROM sqlite_dbpage WHERE pgno = ?", number)
	if err != nil || len(found) == 0 || !file.wipe(found[0]) {
		return err
	}
	_, err = tx.exec("UPDATE sqlite_dbpage SET data = ? WHERE pgno = ?", found[0].data, number)
	return err
}

// scrubAtClose makes a whole pass if there is time.
func (db *database) scrubAtClose() error {
	ctx, cancel := context.WithTimeout(context.Background(), lastScrubFor)
	defer cancel()
	s := &db.scrubber
	s.mu.Lock()
	defer s.mu.Unlock()
	s.urgent.Store(true)
	if err := db.startPass(ctx, store.Horizon{}); err != nil {
		return err
	}
	return db.scrub(ctx, math.MaxInt64)
}

// emptyLog ends the pages as they were before, unless a reader is still using them.
func (db *database) emptyLog() (emptied bool, err error) {
	db.checkpointer.mu.Lock()
	defer db.checkpointer.mu.Unlock()
	db.mu.Lock()
	defer db.mu.Unlock()
	ctx := context.Background()
	waitAtMost := func(d time.Duration) error {
		_, err := db.writer.ExecContext(ctx, fmt.Sprint("PRAGMA busy_timeout = ", d.Milliseconds()))
		return err
	}
	if err := waitAtMost(logPatience); err != nil {
		return false, err
	}
	var busy int
	err = db.writer.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, new(int), new(int))
	return err == nil && busy == 0, errors.Join(err, waitAtMost(busyTimeout))
}
