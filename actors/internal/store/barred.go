package store

import (
	"context"
	"maps"
	"slices"
)

// Barred reports whether a player had a live ticket and a cooldown when their record last changed.
// The cooldown may hold only in another queue, and may have ended since.
func (p *Player) Barred() bool {
	holds := func(kept InQueue) bool { return kept.PenalisedUntil.After(p.Seen) }
	return p.Ticket != "" && (p.PenalisedUntil.After(p.Seen) || slices.ContainsFunc(p.Queues, holds))
}

func (m *Memory) Barred(context.Context) ([]string, error) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.Sorted(maps.Keys(m.barred)), nil
}

func (m *Memory) noteIfBarred(p *Player) {
	if p.Barred() {
		m.barred[p.ID] = true
	} else {
		delete(m.barred, p.ID)
	}
}
