package rows

import (
	"context"

	"github.com/muster/muster/actors/internal/store"
)

// dropStarts2 takes out of players' records the MMRs of their first tickets. Those no longer start a rating,
// and kept each record from expiring.
func dropStarts2(ctx context.Context, q Querier) error {
	return eachPage(ctx, q, players, "idle_at = 0", func(page []*store.Player) error {
		for _, p := range page {
			p.Replaces = p.Version
			p.Queued = true
		}
		return write(ctx, q, &store.Batch{Players: page})
	})
}
