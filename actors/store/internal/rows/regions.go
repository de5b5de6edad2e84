package rows

import (
	"context"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
)

// Claim takes a queue, a region, a node, [FirstEpoch] and a process, and returns the new epoch.
const Claim = `INSERT INTO owners (queue, region, node, epoch, process, retired_at) VALUES ($1, $2, $3, $4, $5, 0)
	ON CONFLICT (queue, region) DO UPDATE
	SET epoch = CASE WHEN owners.epoch = 0 THEN $4 ELSE owners.epoch + 1 END, node = $3, process = $5, retired_at = 0
	RETURNING epoch`

// FirstEpoch is past every epoch that a key had before it was retired and forgotten.
func FirstEpoch() int64 { return Micros(time.Now()) }

func (s *Store) Retire(ctx context.Context, f store.Fence) error {
	_, err := s.Exec(ctx,
		"UPDATE owners SET epoch = epoch + 1, retired_at = $1 WHERE queue = $2 AND region = $3 AND epoch = $4",
		Micros(time.Now()), f.Key.Queue, f.Key.Region, f.Epoch)
	return err
}

func keyFields(k *store.Key) []any { return []any{&k.Queue, &k.Region} }

func (s *Store) Enrolled(ctx context.Context) ([]store.Key, error) {
	const query = "SELECT queue, region FROM owners WHERE queue <> '' AND retired_at = 0 ORDER BY queue, region"
	return Collect(ctx, s, keyFields, query)
}

// Regions looks once into each index for each region, since every node of a cluster asks every second.
// Whatever was stored has had an owner, and a store that was copied has their rows too.
func (s *Store) Regions(ctx context.Context) ([]store.Key, error) {
	keys, err := Collect(ctx, s, keyFields, `SELECT queue, region FROM owners o WHERE
(SELECT 1 FROM tickets t WHERE `+liveTicket+` 
			AND t.queue = o.queue AND t.region = o.region ORDER BY id LIMIT 1) = 1 OR
		(SELECT 1 FROM matches m WHERE `+liveMatch+` AND m.queue = o.queue AND m.region = o.region ORDER BY id LIMIT 1) = 1`)
	if err != nil {
		return nil, err
	}
	listed, err := s.listedRegions(ctx)
	keys = append(keys, listed...)
	slices.SortFunc(keys, store.CompareKeys)
	return slices.Compact(keys), err
}

func (s *Store) Learned(ctx context.Context, key store.Key) ([]byte, error) {
	const query = "SELECT body FROM lessons WHERE queue = $1 AND region = $2"
	found, err := Collect(ctx, s, Column[[]byte], query, key.Queue, key.Region)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], err
}
