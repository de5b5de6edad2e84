package postgres

import (
	"context"

	"github.com/muster/muster/actors/store/internal/rows"
)

// A commit can be visible before a synchronous standby has it: after the server restarts, or after someone cancels
// its wait. An event that was announced then would be gone after a promotion, and its cursor used again.
// So an event is shown only once a commit that came after it has succeeded, since a standby takes them in order.

func (db *database) Write(ctx context.Context, w *rows.Writes) (uint64, error) {
	last, err := db.querier.Write(ctx, w)
	if err == nil && last > 0 {
		db.confirmed.Store(last)
	}
	return last, err
}

// Confirm makes such a commit, if the server has standbys to wait for.
func (db *database) Confirm(ctx context.Context, cursor uint64) error {
	if cursor <= db.confirmed.Load() {
		return nil
	}
	select {
	case db.confirming <- struct{}{}:
		defer func() { <-db.confirming }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if cursor <= db.confirmed.Load() {
		return nil
	}
	_, err := db.Exec(ctx, "UPDATE store SET format = format WHERE current_setting('synchronous_standby_names') <> ''")
	if err == nil {
		db.confirmed.Store(cursor)
	}
	return err
}

func (db *database) Cursors(ctx context.Context) (oldest, latest uint64, err error) {
	err = db.pool.QueryRow(ctx, "SELECT compacted, latest FROM store, counter").Scan(&oldest, &latest)
	if err == nil {
		err = db.Confirm(ctx, latest)
	}
	return oldest, latest, err
}
