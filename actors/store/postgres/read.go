package postgres

import (
	"context"
	"math"

	"github.com/jackc/pgx/v5"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

func collect[T any](ctx context.Context, db *database, scan pgx.RowToFunc[T], query string, args ...any) ([]T, error) {
	found, err := db.pool.Query(ctx, query, args...)
	if err != nil {
		return nil, err
	}
	return pgx.CollectRows(found, scan)
}

func (db *database) Get(ctx context.Context, table rows.Table, ids []string) (map[string][]byte, error) {
	type record struct {
		ID   string
		Body []byte
	}
	found, err := collect(ctx, db, pgx.RowToStructByPos[record], "SELECT id, body FROM "+string(table)+" WHERE id = ANY ($1)", ids)
	bodies := make(map[string][]byte, len(found))
	for _, r := range found {
		bodies[r.ID] = r.Body
	}
	return bodies, err
}

func (db *database) Bodies(ctx context.Context, query string, args ...any) ([][]byte, error) {
	return collect(ctx, db, pgx.RowTo[[]byte], query, args...)
}

func (db *database) Pages(ctx context.Context, after uint64) ([]rows.Page, error) {
	scan := func(row pgx.CollectableRow) (p rows.Page, err error) {
		err = row.Scan(&p.Last, &p.Events, &p.At, &p.Body)
		return p, err
	}
	return collect(ctx, db, scan, "SELECT last, events, at, body FROM journal WHERE last > $1 ORDER BY last LIMIT 32", int64(min(after, math.MaxInt64)))
}

func (db *database) Cursors(ctx context.Context) (oldest, latest uint64, err error) {
	err = db.pool.QueryRow(ctx, "SELECT compacted, latest FROM store, counter").Scan(&oldest, &latest)
	return oldest, latest, err
}

// Regions hops along the index from one region to the next, since every node asks every second.
func (db *database) Regions(ctx context.Context) ([]store.Key, error) {
	return collect(ctx, db, pgx.RowToStructByPos[store.Key], `
		WITH RECURSIVE live AS (
			(SELECT queue, region FROM tickets WHERE ended_at = 0 ORDER BY queue, region LIMIT 1)
			UNION ALL
			SELECT next.* FROM live, LATERAL (
				SELECT queue, region FROM tickets WHERE ended_at = 0 AND (queue, region) > (live.queue, live.region)
				ORDER BY queue, region LIMIT 1) AS next)
		SELECT queue, region FROM live ORDER BY queue, region`)
}

func (s shared) Enrolled(ctx context.Context) ([]store.Key, error) {
	return collect(ctx, s.db, pgx.RowToStructByPos[store.Key], "SELECT queue, region FROM owners WHERE queue <> '' ORDER BY queue, region")
}
