package postgres

import (
	"context"
	"errors"
	"net"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// session is what each connection needs, whatever the server's defaults. An answer must mean
// stored, a paused process must not keep its locks, and a statement that was given up must not queue for ever,
// nor run on. Only a server of release 14 or later, and not on Windows, can see that its client has gone.
const session = `
	SET search_path = muster;
	SET client_encoding = 'UTF8';
	SET jit = off;
	SET plan_cache_mode = force_custom_plan;
	SET default_transaction_isolation = 'read committed';
	SET idle_in_transaction_session_timeout = '5s';
	SET lock_timeout = '7s';
	DO $$ BEGIN
		SET client_connection_check_interval = '250ms';
	EXCEPTION WHEN undefined_object OR invalid_parameter_value THEN NULL;
	END $$;
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// rowTypes are those of write_batch's arguments.
var rowTypes = []string{
	"fence_row", "head_row", "body_row", "player_row", "rating_row",
	"pool_row", "move_row", "erasure_row", "lesson_row", "rules_row", "page_row", "tally_row", "hour_row",
}

func learnRowTypes(ctx context.Context, conn *pgx.Conn) error {
	var names []string
	for _, name := range rowTypes {
		names = append(names, "muster."+name, "muster._"+name)
	}
	types, err := conn.LoadTypes(ctx, names)
	conn.TypeMap().RegisterTypes(types)
	return err
}

// manageSockets makes every connection of a pool end with life, and lets none that has gone silent hold the others up.
func manageSockets(life context.Context, config *pgxpool.Config) {
	dial := config.ConnConfig.DialFunc
	config.ConnConfig.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return &socket{conn, context.AfterFunc(life, func() { _ = conn.Close() })}, nil
	}
	config.BeforeConnect = func(_ context.Context, c *pgx.ConnConfig) error {
		neverCancel(&c.Config)
		return nil
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		// The pool goes on connecting after its caller has given up, and would wait for ever.
		ctx, cancel := context.WithTimeout(ctx, config.ConnConfig.ConnectTimeout)
		defer cancel()
		_, err := conn.Exec(ctx, session)
		if err == nil {
			err = learnRowTypes(ctx, conn)
		}
		return err
	}
	config.BeforeClose = func(conn *pgx.Conn) {
		// pgx would wait 15 s for a broken connection's last words, and its place in the pool with it.
		if conn.IsClosed() {
			_ = conn.PgConn().Conn().Close()
		}
	}
}

type socket struct {
	net.Conn
	release func() bool
}

func (s *socket) Close() error {
	s.release()
	return s.Conn.Close()
}

// neverCancel keeps pgx from asking the server to cancel a statement that it has given up on, for which it dials
// again. A commit that is cancelled while it waits for a synchronous standby becomes visible without being there.
func neverCancel(c *pgconn.Config) {
	var connected atomic.Bool
	dial := c.DialFunc
	c.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		if connected.Load() {
			return nil, errors.ErrUnsupported
		}
		return dial(ctx, network, address)
	}
	c.AfterConnect = func(context.Context, *pgconn.PgConn) error {
		connected.Store(true)
		return nil
	}
}
