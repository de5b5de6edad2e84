package sqlite

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/storage"
	"github.com/muster/muster/actors/store/internal/rows"
)

// A planner notes how SQLite would run each listing.
type planner struct {
	*database
	plan string
}

func (p *planner) Bodies(_ context.Context, query string, args ...any) ([][]byte, error) {
	steps, err := collect(p.database, "EXPLAIN QUERY PLAN "+query, args, func(step *string) []any { return []any{new(int), new(int), new(int), step} })
	p.plan = strings.Join(steps, "; ")
	return nil, err
}

func TestReadingWhatIsLiveSkipsWhatHasEnded(t *testing.T) {
	p := &planner{database: must(open(t.TempDir()))}
	defer p.Close()
	store, key := rows.Store{Driver: p}, storage.KeyOf("ranked", "eu")
	want := func(what any, index string) {
		t.Helper()
		if !strings.Contains(p.plan, index+" (ended_at=?") {
			t.Errorf("%+v: %s", what, p.plan)
		}
	}
	for _, f := range []storage.Filter{{Key: key, Live: true}, {State: "searching", Limit: 100}, {Key: key, State: "placing", After: "t", Limit: 100}} {
		must(store.ListTickets(t.Context(), f))
		want(f, "tickets_by_end")
	}
	for _, f := range []storage.Filter{{Key: key, Live: true}, {State: "ready", After: "m", Limit: 100}, {ReadyBefore: time.Now(), Limit: 100}} {
		must(store.ListMatches(t.Context(), f))
		want(f, "matches_by_end")
	}
	must(p.Bodies(t.Context(), liveRegions))
	want(liveRegions, "tickets_by_end")
}
