package sqlite

import (
	"context"
	"database/sql"
	"encoding/json"
	"math"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

const (
	latestCursor = "coalesce((SELECT max(last) FROM journal), compacted)"
	liveRegions  = "SELECT DISTINCT queue, region FROM tickets WHERE ended_at = 0 ORDER BY queue, region"
)

// each calls scan on every row of a query.
func each(found *sql.Rows, err error, scan func(*sql.Rows) error) error {
	if err != nil {
		return err
	}
	defer found.Close()
	for found.Next() {
		if err := scan(found); err != nil {
			return err
		}
	}
	return found.Err()
}

// collect runs a query on a reading connection. It is not interrupted, as that would cost the connection.
func collect[T any](db *database, query string, args []any, fields func(*T) []any) (all []T, err error) {
	found, err := db.readers.Query(query, args...) //nolint:rowserrcheck // each does
	err = each(found, err, func(row *sql.Rows) error {
		all = append(all, *new(T))
		return row.Scan(fields(&all[len(all)-1])...)
	})
	return all, err
}

// Get prefers the writer's connection if that is free, since a commit empties the caches of the others.
func (db *database) Get(_ context.Context, table rows.Table, ids []string) (map[string][]byte, error) {
	list, err := json.Marshal(ids)
	if err != nil {
		return nil, err
	}
	query := "SELECT t.id, t.body FROM json_each(?) AS wanted CROSS JOIN " + string(table) + " AS t ON t.id = wanted.value"
	run := func(args ...any) (*sql.Rows, error) { return db.readers.Query(query, args...) }
	if db.mu.TryLock() {
		defer db.mu.Unlock()
		statement, err := db.prepare(query) //nolint:sqlclosecheck // kept until Close
		if err != nil {
			return nil, err
		}
		run = statement.Query
	}
	bodies := map[string][]byte{}
	found, err := run(string(list)) //nolint:rowserrcheck // each does
	return bodies, each(found, err, func(row *sql.Rows) error {
		var id string
		var body []byte
		err := row.Scan(&id, &body)
		bodies[id] = body
		return err
	})
}

func (db *database) Bodies(_ context.Context, query string, args ...any) ([][]byte, error) {
	return collect(db, query, args, func(body *[]byte) []any { return []any{body} })
}

func (db *database) Pages(_ context.Context, after uint64) ([]rows.Page, error) {
	return collect(db, "SELECT last, events, at, body FROM journal WHERE last > ? ORDER BY last LIMIT 16", []any{int64(min(after, math.MaxInt64))},
		func(p *rows.Page) []any { return []any{&p.Last, &p.Events, &p.At, &p.Body} })
}

func (db *database) Cursors(context.Context) (oldest, latest uint64, err error) {
	err = db.readers.QueryRow("SELECT compacted, "+latestCursor+" FROM store").Scan(&oldest, &latest)
	return oldest, latest, err
}

func (db *database) Regions(context.Context) ([]store.Key, error) {
	return collect(db, liveRegions, nil,
		func(k *store.Key) []any { return []any{&k.Queue, &k.Region} })
}
