package sqlite

import (
	"context"
	"database/sql"
	"os"
	"runtime"
	"sync"
)

// checkpointPages is how long the write-ahead log grows before a checkpoint. If it should
// grow to twice that, the commit that finds it so makes one itself: see wal_autocheckpoint.
const checkpointPages = 6144

// A checkpointer copies the write-ahead log into the database while commits go on.
// SQLite would do it within a commit, and every request would wait for that.
type checkpointer struct {
	pool    *sql.DB
	writing sync.Locker // held by each commit
	// file is the database, or nil. Closing it drops all the process's locks on it, so that comes last.
	file *os.File

	// mu is held during a checkpoint, since SQLite refuses a second one meanwhile. It is taken before writing.
	mu        sync.Mutex
	committed chan struct{}
	cancel    context.CancelFunc // nil until it has started
	stopped   sync.WaitGroup
}

func (c *checkpointer) start(pool *sql.DB, writing sync.Locker, path string) (err error) {
	// Only Linux tells each descriptor of a write that failed. Elsewhere, a sync of ours could hide that from SQLite.
	if runtime.GOOS == "linux" {
		c.file, err = os.Open(path)
		if err != nil {
			return err
		}
	}
	c.pool = pool
	c.writing = writing
	c.committed = make(chan struct{}, 1)
	life, cancel := context.WithCancel(context.Background())
	c.cancel = cancel
	c.stopped.Go(func() { c.run(life) })
	return nil
}

// notify follows a commit, and never waits.
func (c *checkpointer) notify() {
	select {
	case c.committed <- struct{}{}:
	default:
	}
}

func (c *checkpointer) run(life context.Context) {
	for {
		select {
		case <-c.committed:
			_ = c.checkpointIfDue() // the log still has everything, and the next commit brings another try
		case <-life.Done():
			return
		}
	}
}

func (c *checkpointer) checkpointIfDue() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var logged, copied int
	err := c.pool.QueryRow("PRAGMA wal_checkpoint(NOOP)").Scan(new(int), &logged, &copied)
	if err != nil || logged < checkpointPages || copied == logged {
		return err
	}
	if err := c.copyLog(); err != nil {
		return err
	}
	if c.file != nil { // SQLite syncs only once it has caught up, and commits would wait for all of that
		if err := c.file.Sync(); err != nil {
			return err
		}
	}
	// The log starts again only when all of it is copied, so commits wait for the little that came meanwhile.
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.copyLog()
}

func (c *checkpointer) copyLog() error {
	_, err := c.pool.Exec("PRAGMA wal_checkpoint(PASSIVE)")
	return err
}

// stop waits for a checkpoint that is under way.
func (c *checkpointer) stop() {
	if c.cancel != nil {
		c.cancel()
	}
	c.stopped.Wait()
}
