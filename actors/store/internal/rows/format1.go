package rows

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// upgradePage is how many records an upgrade holds in memory.
const upgradePage = 2000

// FromFormat1 moves the records of format 1, which are in tables whose names end in _1, to the present tables.
// It is for a migration's transaction. The journal stays as it is, since a head may be a whole record.
func FromFormat1(ctx context.Context, q Querier) error {
	now := time.Now().UTC()
	var lost []string
	for _, old := range []struct {
		table string
		add   func(*store.Batch, stored) error
	}{
		{"tickets", func(b *store.Batch, row stored) error {
			t, err := decode[store.Ticket](row)
			if err != nil {
				lost = append(lost, row.id)
			} else {
				b.Changes = append(b.Changes, store.Change{Ticket: t, New: true, Quiet: true})
			}
			return err
		}},
		{"matches", func(b *store.Batch, row stored) error {
			m, err := decode[store.Match](row)
			if err == nil {
				b.Changes = append(b.Changes, store.Change{Match: m, New: true, Quiet: true})
			}
			return err
		}},
		{"players", func(b *store.Batch, row stored) error {
			p, err := decode[store.Player](row)
			if err == nil {
				p.Seen = now
				p.Queued = true
				b.Players = append(b.Players, p)
			}
			return err
		}},
		{"ratings", addRatings1},
	} {
		if err := upgrade(ctx, q, old.table, old.add); err != nil {
			return fmt.Errorf("moving %s: %w", old.table, err)
		}
	}
	if err := markErased1(ctx, q); err != nil {
		return err
	}
	for _, statement := range afterFormat1 {
		if _, err := q.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return free(ctx, q, lost)
}

var afterFormat1 = []string{
	"DROP TABLE players_1",
	// A matched ticket whose match has gone already has nothing to wait for.
	"UPDATE tickets SET ended_at = changed_at WHERE ended_at = -1 " +
		"AND NOT EXISTS (SELECT 1 FROM matches WHERE matches.id = holder)",
	// Format 1 kept every region's name for ever, and a store that was moved to PostgreSQL started with none.
	"DELETE FROM owners",
	`INSERT INTO owners (queue, region, node, process, epoch, retired_at)
		SELECT queue, region, '', '', 0, 0
		FROM (SELECT queue, region FROM tickets UNION SELECT queue, region FROM matches) AS used`,
}

func upgrade(ctx context.Context, q Querier, table string, add func(*store.Batch, stored) error) error {
	query := fmt.Sprintf("SELECT id, body, 0, NULL FROM %s_1 WHERE id > $1 ORDER BY id LIMIT %d", table, upgradePage)
	for after, moved := "", 0; ; {
		page, err := Collect(ctx, q, (*stored).fields, query, after)
		if err != nil {
			return err
		} else if len(page) == 0 && table == players.name {
			return nil // it still says who was erased
		} else if len(page) == 0 {
			_, err = q.Exec(ctx, "DROP TABLE "+table+"_1")
			return err
		}
		var b store.Batch
		for _, row := range page {
			if d := (damage{table, row, add(&b, row)}); d.cause != nil {
				if err := d.keep(ctx, q); err != nil {
					return err
				}
				logDamage(d.told())
			}
		}
		if err := write(ctx, q, &b); err != nil {
			return err
		}
		after = page[len(page)-1].id
		moved += len(page)
		if moved%(50*upgradePage) == 0 {
			slog.Info("migrating the store", "table", table, "rows", moved)
		}
	}
}

// markErased1 finds the seats of erased players. In format 1 those had no record, or one that began after the match.
func markErased1(ctx context.Context, q Querier) error {
	const query = "SELECT s.player, s.match_id, m.matched_at, p.body FROM seats s " +
		"JOIN matches m ON m.id = s.match_id LEFT JOIN players_1 p ON p.id = s.player"
	var erased [][2]string
	err := q.Query(ctx, query, nil, func(scan Scan) error {
		var seat [2]string
		var matchedAt int64
		var body []byte
		var record struct{ Since time.Time }
		err := scan(&seat[0], &seat[1], &matchedAt, &body)
		if body == nil || json.Unmarshal(body, &record) == nil && Micros(record.Since) > matchedAt {
			erased = append(erased, seat)
		}
		return err
	})
	for i := 0; i < len(erased) && err == nil; i++ {
		_, err = q.Exec(ctx, "UPDATE seats SET erased = 1 WHERE player = $1 AND match_id = $2", erased[i][0], erased[i][1])
	}
	return err
}

// addRatings1 gives each pool of a player's one record a revision for each of its changes.
func addRatings1(b *store.Batch, row stored) error {
	var old struct {
		Pools  map[string]domain.Rating `json:"pools"`
		Recent []domain.RatingChange    `json:"recent"` // newest first
	}
	if err := json.Unmarshal(row.head, &old); err != nil {
		return err
	}
	for _, pool := range slices.Sorted(maps.Keys(old.Pools)) {
		changes := slices.DeleteFunc(slices.Clone(old.Recent), func(c domain.RatingChange) bool {
			return store.PoolKey(c.Pool) != store.PoolKey(pool)
		})
		r := oldRating(row.id, pool, old.Pools[pool], changes)
		for _, change := range slices.Backward(changes) {
			r.Revision++
			r.Cause = &change
			b.Ratings = append(b.Ratings, r)
		}
		if r.Revision == 0 {
			r.Revision = 1
			b.Ratings = append(b.Ratings, r)
		}
	}
	return nil
}

// oldRating reads from a rating's history, newest first, what format3.sql does for those of format 2.
func oldRating(player, pool string, rating domain.Rating, history []domain.RatingChange) store.Rating {
	r := store.Rating{Player: player, Pool: pool, Rating: rating, Score: rating.MMR, Origin: store.FirstOrigin}
	played := 0
	for _, change := range slices.Backward(history) {
		if change.MatchID != "" {
			played++
			r.PlayedAt = change.At
		}
	}
	r.WasSet = played == 0 || played < len(history)
	r.Placed = r.WasSet && r.Games <= played
	return r
}
