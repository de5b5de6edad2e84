package rows

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

// drop deletes a few of a table's rows.
// The condition is there twice, since another node may change a row between the two.
func drop(table, key, condition string, limit int) string {
	const statement = "DELETE FROM %[1]s WHERE (%[2]s) IN (SELECT %[2]s FROM %[1]s WHERE %[3]s LIMIT %[4]d) AND %[3]s"
	return fmt.Sprintf(statement, table, key, condition, limit)
}

// Triggers carry these on. An ending takes the tickets that were kept for its match; a match takes
// its seats; and a ticket or a match leaves a row in spent, which takes its bodies once no event needs them.
var (
	dropEndings = drop("endings", "at, id", "at < $1", 100)
	dropTickets = drop("tickets", "id", "ended_at > 0 AND ended_at < $1", 1000)
	dropMatches = drop("matches", "id", "ended_at > 0 AND ended_at < $1", 100)
	dropListed  = drop("unmatched", "player, ticket", "ended_at < $1", 1000)
	dropSpent   = drop("spent", "at, name", "at < $1", 1000)
	dropPlayers = drop("players", "id",
		"idle_at > 0 AND idle_at < $1 AND NOT EXISTS (SELECT 1 FROM seats WHERE player = players.id)", 1000)
	dropRegions = drop("owners", "queue, region", "retired_at > 0 AND retired_at < $1", 1000)
	dropHours   = drop("hours", "start, queue, region, rules_version", "start < $1", 1000)
)

// The journal goes from its start, so that what is left has no gap.
const (
	oldPages  = "(SELECT max(last) FROM (SELECT last, at FROM journal ORDER BY last LIMIT 100) AS first WHERE at < $1)"
	markPages = "UPDATE store SET compacted = " + oldPages + " WHERE compacted < " + oldPages
	dropPages = "DELETE FROM journal WHERE last <= (SELECT compacted FROM store)"
)

// Compact works in short statements, so that tickets are stored in between. It may run on several nodes at once.
func (s *Store) Compact(ctx context.Context, h store.Horizon) error {
	s.tail.empty()
	filed, filing := s.file(ctx) // a store that has no room for these two may still have room to delete
	folding := s.foldTallies(ctx)
	err := s.dropExpired(ctx, h)
	if filing == nil {
		s.release(filed)
	}
	if err != nil {
		return err
	}
	ctx = store.Own(ctx)
	if err := s.forgetErased(ctx); err != nil {
		return err
	}
	return errors.Join(filing, folding, s.Tidy(ctx, h))
}

func (s *Store) dropExpired(ctx context.Context, h store.Horizon) error {
	exec := func(statement string, args ...any) (int64, error) {
		ctx, cancel := store.Within(ctx)
		defer cancel()
		return s.Exec(ctx, statement, args...)
	}
	for _, step := range []struct {
		statement string
		before    time.Time
	}{
		{dropEndings, h.Tickets}, {dropTickets, h.Tickets}, {dropListed, h.Tickets}, {dropMatches, h.Matches},
		{markPages, h.Events}, {dropSpent, h.Events}, {dropPlayers, h.Players}, {dropRegions, h.Regions},
		{dropHours, h.Sums},
	} {
		for more := true; more; {
			done, err := exec(step.statement, Micros(step.before))
			if err == nil && step.statement == markPages {
				_, err = exec(dropPages)
			}
			if err != nil {
				return err
			}
			more = done > 0
		}
	}
	return nil
}
