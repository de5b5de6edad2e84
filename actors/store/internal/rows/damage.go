package rows

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

// A damage is a row that cannot be read, and why.
type damage struct {
	table string
	row   stored
	cause error
}

// setAside moves rows to the table "damaged", where an operator can look at them.
// If the store takes no writes they stay, and the next read of them tries again.
func setAside(ctx context.Context, q Querier, damaged []damage, tell func(error)) {
	var lost []string
	for _, d := range damaged {
		if d.table == tickets.name {
			lost = append(lost, d.row.id)
		}
	}
	freeing := free(ctx, q, lost)
	for _, d := range damaged {
		err := freeing
		if err == nil {
			err = d.keep(ctx, q)
		}
		if err == nil {
			_, err = q.Exec(ctx, "DELETE FROM "+d.table+" WHERE id = $1", d.row.id)
		}
		if err != nil {
			tell(fmt.Errorf("row %q of %s cannot be read (%w), nor set aside: %w", d.row.id, d.table, d.cause, err))
		} else {
			tell(d.told())
		}
	}
}

func (d damage) keep(ctx context.Context, q Querier) error {
	_, err := q.Exec(ctx,
		"INSERT INTO damaged (source, id, at, cause, head, body) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
		d.table, d.row.id, Micros(time.Now()), fmt.Sprintf("%+q", d.cause), d.row.head, d.row.body)
	return err
}

func (d damage) told() error {
	return fmt.Errorf("row %q of %s cannot be read, and was moved to the table damaged: %w", d.row.id, d.table, d.cause)
}

// free lets the players of lost tickets queue again. Only their own records still say who they are.
func free(ctx context.Context, q Querier, tickets []string) error {
	if len(tickets) == 0 {
		return nil
	}
	slices.Sort(tickets)
	var b store.Batch
	ctx = context.WithoutCancel(ctx) // a look at every player can outlast one request
	err := q.Query(ctx, "SELECT head FROM players WHERE idle_at <= 0", nil, func(scan Scan) error {
		var head []byte
		var p store.Player
		if err := scan(&head); err != nil {
			return err
		}
		_ = json.Unmarshal(head, &p) // a damaged one has its own turn
		if _, lost := slices.BinarySearch(tickets, p.Ticket); lost {
			freed := store.Revise(&p, p.ID, time.Now())
			freed.Ticket = ""
			b.Players = append(b.Players, freed)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return write(ctx, q, &b)
}

func write(ctx context.Context, q Querier, b *store.Batch) error {
	w, err := WritesOf(b)
	if err == nil {
		_, err = q.Write(ctx, w)
	}
	return err
}
