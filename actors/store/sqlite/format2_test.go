package sqlite

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/muster/muster/actors/internal/store"
)

func TestRecordsOfFormat2GainWhatFormat3Knows(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	must(0, os.WriteFile(filepath.Join(dir, databaseFile), must(os.ReadFile("testdata/format2.db")), 0o600))
	alter(dir, `
		UPDATE players SET head = CAST(json_set(CAST(head AS TEXT), '$.queues',
			json('[{"queue":"duel","past":{"recent":[{"opponents":["ready1","erased-long-ago"]}]}}]')) AS BLOB)
			WHERE id = 'ready0';
		UPDATE matches SET ready_at = ended_at - 86400000000,
			head = CAST(json_set(CAST(head AS TEXT), '$.result', json('{"outcome":"void"}')) AS BLOB)
			WHERE state = 'finished'`)
	kept := store.Unwrap(opened(t, dir))
	if met := must(kept.Players(ctx, "ready0"))[0].Met(); !slices.Equal(met, []string{"ready1"}) {
		t.Errorf("a player remembers %v", met)
	}
	if finished := must(kept.ListMatches(ctx, store.Filter{State: "finished"})); !finished[0].TimedOut {
		t.Error("a match that was voided after a day takes no first result")
	}
	for _, player := range []string{"declined0", "late", "finished0", "accepting0"} {
		if tickets := must(kept.ListTickets(ctx, store.Filter{Player: player})); len(tickets) != 1 {
			t.Errorf("%s has %d tickets", player, len(tickets))
		}
	}
	if kept.RestoredAt().IsZero() {
		t.Error("a backup of format 2 is not known for one")
	}
}
