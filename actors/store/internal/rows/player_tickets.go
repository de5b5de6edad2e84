package rows

import (
	"context"
	"fmt"
	"slices"

	"github.com/muster/muster/actors/internal/store"
)

// No index has every ticket by its players, since that would cost each create a page. A player's record names
// their live ticket, and their seats lead to the matched ones. Only one that ends unmatched is listed by player.
const endedTicketsOf = `SELECT ticket FROM unmatched WHERE player = $1 UNION
	SELECT id FROM tickets WHERE ended_at = -1 AND holder IN (%s)`

// ticketsOfPlayer reads the live one's id first, so that a ticket which ends meanwhile is not missed.
func (s *Store) ticketsOfPlayer(ctx context.Context, f store.Filter) ([]*store.Ticket, error) {
	players, err := s.Players(ctx, f.Player)
	if err != nil {
		return nil, err
	}
	seats, args := s.seatsOf(f.Player, "", []any{f.Player})
	ids, err := Collect(ctx, s, Column[string], fmt.Sprintf(endedTicketsOf, seats), args...)
	if err != nil {
		return nil, err
	}
	if p := players[0]; p != nil && p.Ticket != "" {
		ids = append(ids, p.Ticket)
	}
	slices.Sort(ids)
	ids = slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return !f.Reaches(id) })
	if f.Backward {
		slices.Reverse(ids)
	}
	found, err := s.Tickets(ctx, ids...)
	found = slices.DeleteFunc(found, func(t *store.Ticket) bool { return t == nil || !f.SelectsTicket(t) })
	if f.Limit > 0 && len(found) > f.Limit {
		found = found[:f.Limit]
	}
	return found, err
}

// unmatchedPlayers is [Head.Players] for a ticket.
func (e *encoder) unmatchedPlayers(t *store.Ticket) string {
	if t.EndedAt.IsZero() || t.Holder() != "" {
		return ""
	}
	ids := make([]string, len(t.Players))
	for i := range t.Players {
		ids[i] = t.Players[i].ID
	}
	return string(e.encode(ids))
}

// listUnmatched2 lists by player the tickets that had ended unmatched in format 2.
func listUnmatched2(ctx context.Context, q Querier) error {
	const insert = "INSERT INTO unmatched (player, ticket, ended_at) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING"
	return eachPage(ctx, q, tickets, "ended_at > 0", func(page []*store.Ticket) error {
		for _, t := range page {
			for _, p := range t.Players {
				if _, err := q.Exec(ctx, insert, p.ID, t.ID, Micros(t.EndedAt)); err != nil {
					return err
				}
			}
		}
		return nil
	})
}
