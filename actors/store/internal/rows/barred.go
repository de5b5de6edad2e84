package rows

import (
	"context"

	"github.com/muster/muster/actors/internal/store"
)

// idleAt is a player's column idle_at. It is 0 or less while they have a live ticket, and less if they are barred.
func idleAt(p *store.Player) int64 {
	if p.Barred() {
		return -1
	}
	return Micros(p.IdleAt())
}

// Barred files nothing, so it may miss the commits since the last compaction.
func (s *Store) Barred(ctx context.Context) ([]string, error) {
	return Collect(ctx, s, Column[string], "SELECT id FROM players WHERE idle_at < 0 ORDER BY id")
}
