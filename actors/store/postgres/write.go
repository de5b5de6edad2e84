package postgres

import (
	"context"
	"errors"
	"strconv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// A querier runs statements on a pool, or in a transaction.
type querier struct {
	on interface {
		Query(context.Context, string, ...any) (pgx.Rows, error)
		Exec(context.Context, string, ...any) (pgconn.CommandTag, error)
	}
}

func (q querier) Query(ctx context.Context, query string, args []any, each func(rows.Scan) error) error {
	found, err := q.on.Query(ctx, query, args...)
	if err != nil {
		return err
	}
	defer found.Close()
	for scan := found.Scan; found.Next(); {
		if err := each(scan); err != nil {
			return err
		}
	}
	return found.Err()
}

func (q querier) Lookup(ctx context.Context, query string, values []string, each func(rows.Scan) error) error {
	return q.Query(ctx, query+" = ANY ($1)", []any{values}, each)
}

func (q querier) Exec(ctx context.Context, statement string, args ...any) (int64, error) {
	done, err := q.on.Exec(ctx, statement, args...)
	return done.RowsAffected(), err
}

// The SQLSTATEs after which nothing was stored.
const (
	staleFence      = "MU001"
	staleTicket     = "MU002"
	staleMatch      = "MU003"
	uniqueViolation = "23505"
	deadlock        = "40P01"
)

func (q querier) Write(ctx context.Context, w *rows.Writes) (last uint64, err error) {
	args := []any{
		w.Fences, w.Tickets, w.Matches, w.Bodies, w.Players, w.Ratings, w.History, w.Pools,
		w.Erasures, w.Lessons, w.Rules, w.Pages, w.Tallies, w.Folded, w.Hours,
	}
	const statement = "SELECT write_batch($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)"
	err = q.Query(ctx, statement, args, func(scan rows.Scan) error { return scan(&last) })
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		switch refusal.Code {
		case uniqueViolation, deadlock:
			err = store.ErrConflict
		case staleTicket:
			err = &store.StaleError{Ticket: refusal.Detail}
		case staleMatch:
			err = &store.StaleError{Match: refusal.Detail}
		case staleFence:
			if i, bad := strconv.Atoi(refusal.Detail); bad == nil {
				err = w.Fences[i].Stale()
			}
		}
	}
	return last, err
}

func (db *database) Claim(ctx context.Context, key store.Key, node string) (store.Fence, error) {
	fence := store.Fence{Key: key}
	claimed := db.pool.QueryRow(ctx, rows.Claim, key.Queue, key.Region, node, rows.FirstEpoch(), db.process)
	err := claimed.Scan(&fence.Epoch)
	return fence, err
}

// Probe drops the pool's connections if it fails, since one that is silent is seldom alone.
func (db *database) Probe(ctx context.Context) error {
	_, err := db.Exec(ctx, "UPDATE counter SET latest = latest")
	if err != nil {
		db.pool.Reset()
	}
	return err
}

// Tidy is autovacuum's job.
func (db *database) Tidy(context.Context, store.Horizon) error { return nil }

// Disk cannot tell the free room, since the server does not.
func (db *database) Disk(ctx context.Context) (store.Disk, error) {
	disk := store.Disk{Free: store.Unknown}
	err := db.pool.QueryRow(ctx, "SELECT pg_database_size(current_database())").Scan(&disk.Used)
	return disk, err
}
