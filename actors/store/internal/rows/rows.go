// Package rows is the part of a store that SQLite and PostgreSQL share: records
// as rows of JSON, the journal as pages of them, and the queries that list them.
package rows

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Table has at least the columns id and body.
type Table string

// The tables of records.
const (
	Tickets Table = "tickets"
	Matches Table = "matches"
	Players Table = "players"
	Ratings Table = "ratings"
)

// A Driver is one database. Its last methods are those of [store.Store].
type Driver interface {
	// Get returns the bodies that a table has of these ids.
	Get(ctx context.Context, table Table, ids []string) (map[string][]byte, error)
	// Bodies runs a query, with arguments $1, $2 and so on, that selects one body a row.
	Bodies(ctx context.Context, query string, args ...any) ([][]byte, error)
	// Pages returns the first few pages of the journal that end after a cursor.
	Pages(ctx context.Context, after uint64) ([]Page, error)
	// Write numbers the pages on from the journal's last event, and stores everything or nothing.
	Write(context.Context, *Writes) error

	Cursors(context.Context) (oldest, latest uint64, err error)
	Claim(ctx context.Context, key store.Key, node string) (store.Fence, error)
	Regions(context.Context) ([]store.Key, error)
	Compact(context.Context, store.Horizon) error
	Probe(context.Context) error
	Secret() []byte
	Close() error
}

// A Store keeps its records in a database.
type Store struct{ Driver }

func (s Store) Tickets(ctx context.Context, ids ...string) ([]*store.Ticket, error) {
	return get[store.Ticket](ctx, s, Tickets, ids)
}

func (s Store) Matches(ctx context.Context, ids ...string) ([]*store.Match, error) {
	return get[store.Match](ctx, s, Matches, ids)
}

func (s Store) Players(ctx context.Context, ids ...string) ([]*store.Player, error) {
	return get[store.Player](ctx, s, Players, ids)
}

func (s Store) Ratings(ctx context.Context, players ...string) ([]*store.Ratings, error) {
	return get[store.Ratings](ctx, s, Ratings, players)
}

func get[R any](ctx context.Context, d Driver, table Table, ids []string) ([]*R, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	found, err := d.Get(ctx, table, ids)
	bodies := make([][]byte, len(ids))
	for i, id := range ids {
		bodies[i] = found[id]
	}
	return decodeAll[R](bodies, err)
}

func decodeAll[R any](bodies [][]byte, err error) ([]*R, error) {
	records := make([]*R, len(bodies))
	for i := 0; i < len(bodies) && err == nil; i++ {
		if bodies[i] != nil {
			records[i], err = decode[R](bodies[i])
		}
	}
	if err != nil {
		return nil, err
	}
	return records, nil
}

func decode[R any](body []byte) (*R, error) {
	record := new(R)
	if err := json.Unmarshal(body, record); err != nil {
		return nil, fmt.Errorf("a stored %T is damaged: %w", *record, err)
	}
	return record, nil
}

func (s Store) ListTickets(ctx context.Context, f store.Filter) ([]*store.Ticket, error) {
	return decodeAll[store.Ticket](s.list(ctx, Tickets, f, "ended_at = 0"))
}

func (s Store) ListMatches(ctx context.Context, f store.Filter) ([]*store.Match, error) {
	return decodeAll[store.Match](s.list(ctx, Matches, f, "ended_at = 0 AND ready_at = 0"))
}

// unended are the states of tickets and matches that have no end time.
var unended = []string{string(domain.TicketSearching), string(domain.TicketAccepting), string(domain.TicketPlacing), string(domain.MatchReady)}

// sortedPages is the most pages of one listing that are each sorted from all that is live.
const sortedPages = 8

// list reads what is live by an index that skips all that has ended, but is not in the order
// of ids: one that is would slow every create. So a long listing goes on along the ids instead.
func (s Store) list(ctx context.Context, table Table, f store.Filter, live string) ([][]byte, error) {
	condition := "TRUE"
	if f.Live {
		condition = live
	} else if slices.Contains(unended, f.State) {
		condition = "ended_at = 0"
		if f.After != "" && f.Limit > 0 {
			whole, args := selection(table, store.Filter{Key: f.Key, State: f.State}, condition)
			if beyond, err := s.Bodies(ctx, fmt.Sprint(whole, " LIMIT 1 OFFSET ", sortedPages*f.Limit), args...); err != nil {
				return nil, err
			} else if len(beyond) > 0 {
				condition = "TRUE"
			}
		}
	}
	query, args := selection(table, f, condition)
	if query += " ORDER BY id"; f.Limit > 0 {
		query += fmt.Sprint(" LIMIT ", f.Limit)
	}
	return s.Bodies(ctx, query, args...)
}

// selection builds the query for a condition and a filter's values. Only constants become SQL.
func selection(table Table, f store.Filter, condition string) (query string, args []any) {
	conditions := []string{condition}
	where := func(condition string, arg any) {
		args = append(args, arg)
		conditions = append(conditions, fmt.Sprintf("%s $%d", condition, len(args)))
	}
	for _, c := range [][2]string{{"queue =", f.Queue}, {"region =", f.Region}, {"state =", f.State}, {"id >", f.After}} {
		if c[1] != "" {
			where(c[0], c[1])
		}
	}
	if !f.ReadyBefore.IsZero() {
		where("state =", string(domain.MatchReady))
		where("ended_at = 0 AND ready_at > 0 AND ready_at <", Micros(f.ReadyBefore))
	}
	return fmt.Sprintf("SELECT body FROM %s WHERE %s", table, strings.Join(conditions, " AND ")), args
}
