package sqlite

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
)

func TestABurstIsFiledOnceCommitsPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const commits, playersEach = 4, 1000
		ctx, kept := t.Context(), store.Unwrap(opened(t, t.TempDir()))
		after := func(pause time.Duration) (filed int) {
			time.Sleep(pause)
			synctest.Wait()
			return must(rows.Collect(ctx, kept.(rows.Querier), rows.Column[int], "SELECT count(*) FROM players"))[0]
		}
		for commit := range commits {
			b := new(store.Batch)
			for i := range playersEach {
				b.Players = append(b.Players, &store.Player{ID: fmt.Sprint(commit, "-", i), Version: 1, Match: "m"})
			}
			must(0, kept.Commit(ctx, b))
			if filed := after(900 * time.Millisecond); filed != 0 {
				t.Fatalf("%d players were filed while commits went on", filed)
			}
		}
		if filed := after(200 * time.Millisecond); filed != commits*playersEach {
			t.Errorf("%d players were filed in the lull, want %d", filed, commits*playersEach)
		}
	})
}
