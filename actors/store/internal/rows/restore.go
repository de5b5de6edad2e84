package rows

import (
	"context"
	"log/slog"
	"time"
)

// NoteRestore is for the transaction that first opens a copy of a store, whose original may have gone on.
//
// It moves the cursors past any that the original, or another copy, has used: to the time in
// microseconds, which rises faster than events come and is still exact in JavaScript. A page
// with no events marks where they go on, and the cursors before it are in no page.
func NoteRestore(ctx context.Context, q Querier, now time.Time) (cursor int64, err error) {
	const latestCursor = "SELECT coalesce((SELECT max(last) FROM journal), compacted) FROM store"
	latest, err := Collect(ctx, q, Column[int64], latestCursor)
	if err != nil {
		return 0, err
	}
	at := Micros(now)
	cursor = max(latest[0]+1, at)
	const mark = "INSERT INTO journal (last, events, at, body) VALUES ($1, 0, $2, '')"
	if _, err := q.Exec(ctx, mark, cursor, at); err != nil {
		return 0, err
	}
	if _, err := q.Exec(ctx, "UPDATE store SET restored_at = $1", at); err != nil {
		return 0, err
	}
	slog.Info("the store is a restored copy, so its event cursors skip ahead", "from", latest[0], "to", cursor)
	return cursor, nil
}

// Identity is what stays the same for as long as a store is open.
type Identity struct {
	secret     []byte
	restoredAt int64
}

// ReadIdentity returns that of a store of the present format.
func ReadIdentity(ctx context.Context, q Querier) (id Identity, err error) {
	err = q.Query(ctx, "SELECT secret, restored_at FROM store", nil, func(scan Scan) error {
		return scan(&id.secret, &id.restoredAt)
	})
	return id, err
}

func (id Identity) Secret() []byte { return id.secret }

func (id Identity) RestoredAt() time.Time {
	if id.restoredAt == 0 {
		return time.Time{}
	}
	return time.UnixMicro(id.restoredAt).UTC()
}
