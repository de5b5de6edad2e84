package sqlite

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/storage"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

// A planner notes how SQLite would run each listing.
type planner struct {
	*database
	plan string
}

func (p *planner) Bodies(ctx context.Context, query string, args ...any) ([][]byte, error) {
	steps, err := collect(p.database, "EXPLAIN QUERY PLAN "+query, args, func(step *string) []any { return []any{new(int), new(int), new(int), step} })
	p.plan = strings.Join(must(steps, err), "; ")
	return p.database.Bodies(ctx, query, args...)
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

func TestALongListingIsNotSortedForEachPage(t *testing.T) {
	p := &planner{database: must(open(t.TempDir()))}
	defer p.Close()
	store, batch := rows.Store{Driver: p}, new(storage.Batch)
	for i := range 60 {
		ticket, match := new(storage.Ticket), new(storage.Match)
		ticket.ID, ticket.Queue, ticket.Region, ticket.State = fmt.Sprint(100+i), "ranked", "EU", domain.TicketSearching
		match.ID, match.Queue, match.Region, match.State = ticket.ID, "ranked", "EU", domain.MatchReady
		if i%2 == 1 {
			ticket.State, ticket.EndedAt, match.State, match.EndedAt = domain.TicketMatched, time.Now(), domain.MatchFinished, time.Now()
		}
		batch.Changes = append(batch.Changes, storage.Change{Ticket: ticket}, storage.Change{Match: match})
	}
	must(0, store.Commit(t.Context(), batch))
	for _, key := range []storage.Key{{}, {Queue: "ranked"}, storage.KeyOf("ranked", "eu")} {
		tickets := must(store.ListTickets(t.Context(), storage.Filter{Key: key, State: "searching", After: "110", Limit: 2}))
		plans := p.plan
		matches := must(store.ListMatches(t.Context(), storage.Filter{Key: key, State: "ready", After: "110", Limit: 2}))
		if plans += p.plan; strings.Contains(plans, "ORDER BY") || tickets[1].ID != "114" || matches[1].ID != "114" {
			t.Errorf("%+v: got %s and %s by %s", key, tickets[1].ID, matches[1].ID, plans)
		}
	}
}
