// Package postgres keeps an engine's state in a PostgreSQL database, in the
// schema "muster". One engine can use it alone, or the nodes of a cluster together.
package postgres

import (
	"context"
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

// Open opens the store in the database at a postgres:// URL, and makes its
// tables if need be. It migrates an older format, and refuses a newer one.
// The context bounds only the opening. No error repeats the URL's password.
func Open(ctx context.Context, url string) (*actors.Store, error) {
	db, err := open(ctx, url, migrations)
	if err != nil {
		return nil, err
	}
	return store.Wrap(shared{rows.New(db), db}), nil
}

// database is the driver.
type database struct {
	querier
	rows.Identity
	pool *pgxpool.Pool
	// process is this opening's name in the tables owners and attendance.
	process string
	hangUp  context.CancelFunc // closes every socket

	confirmed  atomic.Uint64 // the last cursor that is known to be on the standbys
	confirming chan struct{} // a lock
}

func open(ctx context.Context, url string, steps []rows.Migration) (*database, error) {
	config, err := configure(url)
	if err != nil {
		return nil, err
	}
	life, hangUp := context.WithCancel(context.Background())
	db := &database{process: rand.Text(), hangUp: hangUp, confirming: make(chan struct{}, 1)}
	manageSockets(life, config)
	db.Identity, err = migrate(ctx, config.ConnConfig, steps)
	if err != nil {
		hangUp()
		return nil, fmt.Errorf("opening the store in PostgreSQL at %s:%d: %w",
			config.ConnConfig.Host, config.ConnConfig.Port, err)
	}
	db.pool, err = pgxpool.NewWithConfig(life, config)
	if err != nil {
		hangUp()
		return nil, err
	}
	db.querier = querier{db.pool}
	return db, nil
}

func (db *database) Connections() int { return int(db.pool.Stat().MaxConns()) }

// farewell is how long Close waits for a server, or for calls that are under way.
const farewell = time.Second

func (db *database) Close() error {
	defer db.hangUp()
	defer time.AfterFunc(farewell, db.hangUp).Stop()
	db.pool.Close()
	return nil
}
