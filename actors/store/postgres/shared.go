package postgres

import (
	"context"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// shared adds what several processes need to what every store does.
type shared struct {
	*rows.Store
	db *database
}

func (s shared) Enrol(ctx context.Context, key store.Key, limit int) (listed bool, err error) {
	err = s.db.pool.QueryRow(ctx, "SELECT enrol($1, $2, $3)", key.Queue, key.Region, limit).Scan(&listed)
	return listed, err
}

// place names this run of this server, the database and the table. However a copy
// was made, it has another, so the rows of attendance that came with it do not count.
const place = `(SELECT concat_ws('/', extract(epoch FROM pg_postmaster_start_time()), oid, 'attendance'::regclass::oid)
	FROM pg_database WHERE datname = current_database())`

// attending takes [store.AbsentAfter]. Only the server's clock counts.
const attending = "SELECT process FROM attendance WHERE seen_at > now() - $1::interval AND place = " + place

func (s shared) Process() string { return s.db.process }

func (s shared) Attend(ctx context.Context) error {
	const attend = `
		WITH long_gone AS (DELETE FROM attendance WHERE seen_at < now() - interval '1 hour' AND process <> $1)
		INSERT INTO attendance VALUES ($1, ` + place + `, now())
		ON CONFLICT (process) DO UPDATE SET place = excluded.place, seen_at = excluded.seen_at`
	_, err := s.db.Exec(ctx, attend, s.db.process)
	return err
}

func (s shared) Depart(ctx context.Context) error {
	_, err := s.db.Exec(ctx, "DELETE FROM attendance WHERE process = $1", s.db.process)
	return err
}

func (s shared) Attending(ctx context.Context) ([]string, error) {
	return rows.Collect(ctx, s.db, rows.Column[string], attending, store.AbsentAfter)
}

func (s shared) Abandoned(ctx context.Context) ([]store.Key, error) {
	const abandoned = "SELECT queue, region FROM owners WHERE retired_at = 0 AND process <> $2 AND process NOT IN (" +
		attending + ")"
	fields := func(k *store.Key) []any { return []any{&k.Queue, &k.Region} }
	return rows.Collect(ctx, s.db, fields, abandoned, store.AbsentAfter, s.db.process)
}
