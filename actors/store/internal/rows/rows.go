// Package rows is the part of a store that SQLite and PostgreSQL share: records
// as rows of JSON, the journal as pages of them, and the queries that list them.
package rows

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/muster/muster/actors/internal/storage"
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

// A Driver is one database. Its last methods are those of [storage.Store].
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
	Claim(ctx context.Context, key storage.Key, node string) (storage.Fence, error)
	Regions(context.Context) ([]storage.Key, error)
	Compact(context.Context, storage.Horizon) error
	Probe(context.Context) error
	Secret() []byte
	Close() error
}

// A Store keeps its records in a database.
type Store struct{ Driver }

func (s Store) Tickets(ctx context.Context, ids ...string) ([]*storage.Ticket, error) {
	return get[storage.Ticket](ctx, s, Tickets, ids)
}

func (s Store) Matches(ctx context.Context, ids ...string) ([]*storage.Match, error) {
	return get[storage.Match](ctx, s, Matches, ids)
}

func (s Store) Players(ctx context.Context, ids ...string) ([]*storage.Player, error) {
	return get[storage.Player](ctx, s, Players, ids)
}

func (s Store) Ratings(ctx context.Context, players ...string) ([]*storage.Ratings, error) {
	return get[storage.Ratings](ctx, s, Ratings, players)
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

func (s Store) ListTickets(ctx context.Context, f storage.Filter) ([]*storage.Ticket, error) {
	query, args := listing(Tickets, f, "ended_at = 0")
	return decodeAll[storage.Ticket](s.Bodies(ctx, query, args...))
}

func (s Store) ListMatches(ctx context.Context, f storage.Filter) ([]*storage.Match, error) {
	query, args := listing(Matches, f, "ended_at = 0 AND ready_at = 0")
	return decodeAll[storage.Match](s.Bodies(ctx, query, args...))
}

// unended are the states of tickets and matches that have no end time.
var unended = []string{string(domain.TicketSearching), string(domain.TicketAccepting), string(domain.TicketPlacing), string(domain.MatchReady)}

// listing builds a filter's query. Only constants become SQL.
func listing(table Table, f storage.Filter, live string) (query string, args []any) {
	conditions := []string{"TRUE"}
	where := func(condition string, arg any) {
		args = append(args, arg)
		conditions = append(conditions, fmt.Sprintf("%s $%d", condition, len(args)))
	}
	for _, c := range [][2]string{{"queue =", f.Queue}, {"region =", f.Region}, {"state =", f.State}, {"id >", f.After}} {
		if c[1] != "" {
			where(c[0], c[1])
		}
	}
	if f.Live {
		conditions = append(conditions, live)
	} else if slices.Contains(unended, f.State) {
		conditions = append(conditions, "ended_at = 0") // for the index, which skips all that have ended
	}
	if !f.ReadyBefore.IsZero() {
		where("state =", string(domain.MatchReady))
		where("ended_at = 0 AND ready_at > 0 AND ready_at <", Micros(f.ReadyBefore))
	}
	query = fmt.Sprintf("SELECT body FROM %s WHERE %s ORDER BY id", table, strings.Join(conditions, " AND "))
	if f.Limit > 0 {
		query += fmt.Sprint(" LIMIT ", f.Limit)
	}
	return query, args
}
