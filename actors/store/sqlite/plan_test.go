package sqlite

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/store"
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
	kept, key := rows.Store{Driver: p}, store.KeyOf("ranked", "eu")
	want := func(what any, index string) {
		t.Helper()
		if !strings.Contains(p.plan, index+" (ended_at=?") {
			t.Errorf("%+v: %s", what, p.plan)
		}
	}
	for _, f := range []store.Filter{{Key: key, Live: true}, {State: "searching", Limit: 100}, {Key: key, State: "placing", After: "t", Limit: 100}} {
		must(kept.ListTickets(t.Context(), f))
		want(f, "tickets_by_end")
	}
	for _, f := range []store.Filter{{Key: key, Live: true}, {State: "ready", After: "m", Limit: 100}, {ReadyBefore: time.Now(), Limit: 100}} {
		must(kept.ListMatches(t.Context(), f))
		want(f, "matches_by_end")
	}
	must(p.Bodies(t.Context(), liveRegions))
	want(liveRegions, "tickets_by_end")
}

func TestALongListingIsNotSortedForEachPage(t *testing.T) {
	p := &planner{database: must(open(t.TempDir()))}
	defer p.Close()
	kept, batch := rows.Store{Driver: p}, new(store.Batch)
	for i := range 60 {
		ticket, match := new(store.Ticket), new(store.Match)
		ticket.ID, ticket.Queue, ticket.Region, ticket.State = fmt.Sprint(100+i), "ranked", "EU", domain.TicketSearching
		match.ID, match.Queue, match.Region, match.State = ticket.ID, "ranked", "EU", domain.MatchReady
		if i%2 == 1 {
			ticket.State, ticket.EndedAt, match.State, match.EndedAt = domain.TicketMatched, time.Now(), domain.MatchFinished, time.Now()
		}
		batch.Changes = append(batch.Changes, store.Change{Ticket: ticket}, store.Change{Match: match})
	}
	must(0, kept.Commit(t.Context(), batch))
	for _, key := range []store.Key{{}, {Queue: "ranked"}, store.KeyOf("ranked", "eu")} {
		tickets := must(kept.ListTickets(t.Context(), store.Filter{Key: key, State: "searching", After: "110", Limit: 2}))
		plans := p.plan
		matches := must(kept.ListMatches(t.Context(), store.Filter{Key: key, State: "ready", After: "110", Limit: 2}))
		if plans += p.plan; strings.Contains(plans, "ORDER BY") || tickets[1].ID != "114" || matches[1].ID != "114" {
			t.Errorf("%+v: got %s and %s by %s", key, tickets[1].ID, matches[1].ID, plans)
		}
	}
}
