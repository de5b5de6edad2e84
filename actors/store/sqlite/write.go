package sqlite

import (
	"context"
	"database/sql"
	"errors"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// transact runs work in a transaction on the writer's connection.
func (db *database) transact(work func() error) (err error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if _, err := db.exec("BEGIN IMMEDIATE"); err != nil {
		return err
	}
	committed := false
	defer func() {
		if !committed {
			_, _ = db.exec("ROLLBACK") // fails only if the error has rolled back already
		}
	}()
	if err = work(); err == nil {
		_, err = db.exec("COMMIT")
	}
	committed = err == nil
	return err
}

// prepare, exec and number need the lock.

func (db *database) prepare(query string) (statement *sql.Stmt, err error) {
	if statement = db.statements[query]; statement == nil {
		if statement, err = db.writer.PrepareContext(context.Background(), query); err == nil {
			db.statements[query] = statement
		}
	}
	return statement, err
}

func (db *database) exec(query string, args ...any) (changed int64, err error) {
	statement, err := db.prepare(query) //nolint:sqlclosecheck // kept until Close
	if err != nil {
		return 0, err
	}
	result, err := statement.Exec(args...)
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

// number runs a query for one integer.
func (db *database) number(query string, args ...any) (n int64, err error) {
	statement, err := db.prepare(query) //nolint:sqlclosecheck // kept until Close
	if err == nil {
		err = statement.QueryRow(args...).Scan(&n)
	}
	return n, err
}

func (db *database) Write(_ context.Context, w *rows.Writes) error {
	return db.transact(func() error {
		for _, f := range w.Fences {
			epoch, err := db.number("SELECT epoch FROM owners WHERE queue = ? AND region = ?", f.Key.Queue, f.Key.Region)
			if err != nil && !errors.Is(err, sql.ErrNoRows) {
				return err
			} else if epoch != f.Epoch {
				return &store.FencedError{Key: f.Key}
			}
		}
		tables := []struct {
			rows  []rows.Row
			write func(*rows.Row) (int64, error)
		}{{w.Tickets, db.writeTicket}, {w.Matches, db.writeMatch}, {w.Players, db.writePlayer}, {w.Ratings, db.writeRatings}}
		for _, table := range tables {
			for i := range table.rows {
				if changed, err := table.write(&table.rows[i]); err != nil {
					return err
				} else if changed == 0 {
					return store.ErrConflict
				}
			}
		}
		return db.writePages(w.Pages)
	})
}

// Each of these returns 0 if the row conflicts with the stored one.

func (db *database) writeTicket(r *rows.Row) (int64, error) {
	const insert = "INSERT INTO tickets (id, queue, region, state, ended_at, body) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO "
	if r.New {
		return db.exec(insert+"NOTHING", r.ID, r.Queue, r.Region, r.State, r.EndedAt, r.Body)
	}
	return db.exec(insert+"UPDATE SET state = excluded.state, ended_at = excluded.ended_at, body = excluded.body",
		r.ID, r.Queue, r.Region, r.State, r.EndedAt, r.Body)
}

func (db *database) writeMatch(r *rows.Row) (int64, error) {
	return db.exec("INSERT OR REPLACE INTO matches (id, queue, region, state, ended_at, ready_at, body) VALUES (?, ?, ?, ?, ?, ?, ?)",
		r.ID, r.Queue, r.Region, r.State, r.EndedAt, r.ReadyAt, r.Body)
}

func (db *database) writePlayer(r *rows.Row) (int64, error) {
	switch {
	case r.Body == nil && r.Replaces == 0:
		return db.number("SELECT NOT EXISTS (SELECT 1 FROM players WHERE id = ?)", r.ID)
	case r.Body == nil:
		return db.exec("DELETE FROM players WHERE id = ? AND version = ?", r.ID, r.Replaces)
	case r.Replaces == 0:
		return db.exec("INSERT INTO players (id, version, body) VALUES (?, ?, ?) ON CONFLICT DO NOTHING", r.ID, r.Version, r.Body)
	}
	return db.exec("UPDATE players SET version = ?, body = ? WHERE id = ? AND version = ?", r.Version, r.Body, r.ID, r.Replaces)
}

func (db *database) writeRatings(r *rows.Row) (int64, error) {
	if r.Body == nil {
		_, err := db.exec("DELETE FROM ratings WHERE id = ?", r.ID)
		return 1, err
	}
	return db.exec("INSERT INTO ratings (id, body) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body", r.ID, r.Body)
}

func (db *database) writePages(pages []rows.Page) error {
	for _, p := range pages {
		_, err := db.exec("INSERT INTO journal (last, events, at, body) VALUES ((SELECT "+latestCursor+" FROM store) + ?1, ?1, ?2, ?3)", p.Events, p.At, p.Body)
		if err != nil {
			return err
		}
	}
	return nil
}

func (db *database) Claim(_ context.Context, key store.Key, _ string) (store.Fence, error) {
	fence := store.Fence{Key: key}
	err := db.transact(func() (err error) {
		fence.Epoch, err = db.number(
			"INSERT INTO owners (queue, region, epoch) VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET epoch = epoch + 1 RETURNING epoch", key.Queue, key.Region)
		return err
	})
	return fence, err
}
