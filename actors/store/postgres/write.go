package postgres

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// The SQLSTATEs after which nothing was stored.
const (
	staleFence      = "MU001"
	uniqueViolation = "23505"
	deadlock        = "40P01"
)

const writeBatch = "SELECT write_batch($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, " +
	"$14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26)"

func (db *database) Write(ctx context.Context, w *rows.Writes) error {
	_, err := db.pool.Exec(ctx, writeBatch, arguments(w)...)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch refusal.Code {
		case uniqueViolation, deadlock:
			return store.ErrConflict
		case staleFence:
			if i, err := strconv.Atoi(refusal.Detail); err == nil {
				return &store.FencedError{Key: w.Fences[i].Key}
			}
		}
	}
	return err
}

// columns is rows turned on their side. With no rows each is nil, which is NULL.
type columns struct {
	id, queue, region, state            []string
	endedAt, readyAt, version, replaces []int64
	body                                [][]byte
	fresh                               []bool
}

func columnsOf(table []rows.Row) (c columns) {
	for _, r := range table {
		c.id, c.body, c.fresh = append(c.id, r.ID), append(c.body, r.Body), append(c.fresh, r.New)
		c.queue, c.region, c.state = append(c.queue, r.Queue), append(c.region, r.Region), append(c.state, r.State)
		c.endedAt, c.readyAt = append(c.endedAt, r.EndedAt), append(c.readyAt, r.ReadyAt)
		c.version, c.replaces = append(c.version, r.Version), append(c.replaces, r.Replaces)
	}
	return c
}

// arguments are those of write_batch.
func arguments(w *rows.Writes) []any {
	var queues, regions []string
	var epochs, times []int64
	var events []int32
	var pages [][]byte
	for _, f := range w.Fences {
		queues, regions, epochs = append(queues, f.Key.Queue), append(regions, f.Key.Region), append(epochs, f.Epoch)
	}
	for _, p := range w.Pages {
		events, times, pages = append(events, int32(p.Events)), append(times, p.At), append(pages, p.Body)
	}
	t, m, p, r := columnsOf(w.Tickets), columnsOf(w.Matches), columnsOf(w.Players), columnsOf(w.Ratings)
	return []any{
		queues, regions, epochs,
		t.id, t.queue, t.region, t.state, t.endedAt, t.body, t.fresh,
		m.id, m.queue, m.region, m.state, m.endedAt, m.readyAt, m.body,
		p.id, p.version, p.replaces, p.body,
		r.id, r.body,
		events, times, pages,
	}
}

func (db *database) Claim(ctx context.Context, key store.Key, node string) (store.Fence, error) {
	fence := store.Fence{Key: key}
	err := db.pool.QueryRow(ctx, `
		INSERT INTO owners (queue, region, epoch, node) VALUES ($1, $2, 1, $3)
		ON CONFLICT (queue, region) DO UPDATE SET epoch = owners.epoch + 1, node = excluded.node RETURNING epoch`,
		key.Queue, key.Region, node).Scan(&fence.Epoch)
	return fence, err
}

func (s shared) Enrol(ctx context.Context, key store.Key, limit int) (listed bool, err error) {
	err = s.db.pool.QueryRow(ctx, "SELECT enrol($1, $2, $3)", key.Queue, key.Region, limit).Scan(&listed)
	return listed, err
}

const (
	dropEnded = `DELETE FROM %[1]s WHERE id = ANY (ARRAY(
		SELECT id FROM %[1]s WHERE ended_at > 0 AND ended_at < $1 ORDER BY ended_at LIMIT 5000 FOR UPDATE SKIP LOCKED))`
	// dropPages deletes from the journal's start, so that what is left has no gap.
	dropPages = `
		WITH old AS (SELECT max(last) AS last FROM (SELECT last, at FROM journal ORDER BY last LIMIT 1000) AS first WHERE at < $1),
		marked AS (UPDATE store SET compacted = old.last FROM old WHERE compacted < old.last RETURNING compacted)
		DELETE FROM journal WHERE last <= (SELECT compacted FROM marked)`
)

// Compact works in short statements, and may run on several nodes at once.
func (db *database) Compact(ctx context.Context, h store.Horizon) error {
	for query, before := range map[string]int64{
		fmt.Sprintf(dropEnded, rows.Tickets): rows.Micros(h.Tickets),
		fmt.Sprintf(dropEnded, rows.Matches): rows.Micros(h.Matches),
		dropPages:                            rows.Micros(h.Events),
	} {
		for more := true; more; {
			done, err := db.pool.Exec(ctx, query, before)
			if err != nil {
				return err
			}
			more = done.RowsAffected() > 0
		}
	}
	return nil
}

func (db *database) Probe(ctx context.Context) error {
	_, err := db.pool.Exec(ctx, "UPDATE counter SET latest = latest")
	return err
}
