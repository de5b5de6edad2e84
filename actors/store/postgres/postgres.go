// Package postgres keeps an engine's state in a PostgreSQL database, in the
// schema "muster". One engine can use it alone, or the nodes of a cluster together.
package postgres

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

const (
	// Both can be set in the URL, as connect_timeout and pool_max_conns.
	connectTimeout = 5 * time.Second
	connections    = 10
)

// Open opens the store in the database at a postgres:// URL, and makes its
// tables if need be. It migrates an older format, and refuses a newer one.
// The context bounds only the opening. No error repeats the URL's password.
func Open(ctx context.Context, url string) (*actors.Store, error) {
	db, err := open(ctx, url, migrations)
	if err != nil {
		return nil, err
	}
	return store.Wrap(shared{rows.Store{Driver: db}, db}), nil
}

// shared adds what a cluster needs to what every store does.
type shared struct {
	rows.Store
	db *database
}

// database is the driver.
type database struct {
	pool   *pgxpool.Pool
	secret []byte
}

func open(ctx context.Context, url string, steps []string) (*database, error) {
	config, err := configure(url)
	if err != nil {
		return nil, err
	}
	db := new(database)
	if db.pool, err = pgxpool.NewWithConfig(context.WithoutCancel(ctx), config); err != nil {
		return nil, err
	}
	if err := pgx.BeginFunc(ctx, db.pool, func(tx pgx.Tx) error { return db.migrate(ctx, tx, steps) }); err != nil {
		db.pool.Close()
		return nil, fmt.Errorf("opening the store in PostgreSQL at %s:%d: %w", config.ConnConfig.Host, config.ConnConfig.Port, err)
	}
	return db, nil
}

func configure(url string) (*pgxpool.Config, error) {
	scheme, rest, _ := strings.Cut(url, "://")
	// An @ in the path is the end of a password with a bare slash, which errors would show as the database's name.
	beforeQuery, _, _ := strings.Cut(rest, "?")
	_, path, _ := strings.Cut(beforeQuery, "/")
	config, err := pgxpool.ParseConfig(url)
	if err != nil || scheme != "postgres" && scheme != "postgresql" || strings.Contains(path, "@") {
		// pgx's error quotes the URL, and hides a password only where it can find one.
		return nil, domain.ErrInvalid.Errorf("the store's URL is not like postgres://USER:PASSWORD@HOST:5432/DATABASE?sslmode=require; " +
			"percent-encode any punctuation in the password, and check its parameters and the files that they name")
	}
	if !strings.Contains(url, "pool_max_conns=") {
		config.MaxConns = connections
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, session)
		return err
	}
	return config, nil
}

// session is what each connection needs, whatever the server's defaults. An
// answer must mean stored, and a paused process must not keep its locks.
const session = `
	SET search_path = muster;
	SET client_encoding = 'UTF8';
	SET jit = off;
	SET plan_cache_mode = force_custom_plan;
	SET default_transaction_isolation = 'read committed';
	SET idle_in_transaction_session_timeout = '5s';
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

func (db *database) Secret() []byte { return db.secret }

func (db *database) Close() error {
	db.pool.Close()
	return nil
}
