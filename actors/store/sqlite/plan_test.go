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

// A planner notes how SQLite would run each statement.
type planner struct {
	*database
	plan string
}

func (p *planner) explain(ctx context.Context, query string, args []any) {
	steps := must(rows.Collect(ctx, p.database, func(step *string) []any { return []any{new(int), new(int), new(int), step} }, "EXPLAIN QUERY PLAN "+query, args...))
	p.plan += strings.Join(steps, "; ") + "\n"
}

func (p *planner) Query(ctx context.Context, query string, args []any, each func(rows.Scan) error) error {
	p.explain(ctx, query, args)
	return p.database.Query(ctx, query, args, each)
}

func (p *planner) Lookup(ctx context.Context, query string, values []string, each func(rows.Scan) error) error {
	p.explain(ctx, query+" = ?", []any{values[0]})
	return p.database.Lookup(ctx, query, values, each)
}

func (p *planner) Exec(ctx context.Context, statement string, args ...any) (int64, error) {
	p.explain(ctx, statement, args)
	return p.database.Exec(ctx, statement, args...)
}

// want checks the plans since the last check. A phrase that starts with ! must not be in them.
func (p *planner) want(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if text, banned := strings.CutPrefix(phrase, "!"); strings.Contains(p.plan, text) == banned {
			t.Errorf("want %q of: %s", phrase, p.plan)
		}
	}
	p.plan = ""
}

func TestNoQueryReadsMoreThanItNeeds(t *testing.T) {
	p, ctx := &planner{database: must(open(t.TempDir()))}, t.Context()
	defer p.Close()
	kept, key, now := rows.New(p), store.KeyOf("ranked", "eu"), time.Now()
	must(kept.ListTickets(ctx, store.Filter{Key: key, Live: true, After: "t", Limit: 100}))
	p.want(t, "tickets_by_end (ended_at=? AND holder=? AND queue=? AND region=? AND id>?)", "!ORDER BY")
	for _, f := range []store.Filter{{State: "searching", Limit: 100}, {Key: key, State: "placing", After: "t", Limit: 100}} {
		must(kept.ListTickets(ctx, f))
		p.want(t, "tickets_by_end (ended_at=?", "!SCAN")
	}
	for _, f := range []store.Filter{{Key: key, Live: true}, {State: "ready", After: "m", Limit: 100}, {ReadyBefore: now, After: "m", Limit: 100}} {
		must(kept.ListMatches(ctx, f))
		p.want(t, "(ended_at=?", "!SCAN")
	}
	must(kept.ListMatches(ctx, store.Filter{Key: key, Backward: true, Limit: 8}))
	p.want(t, "COVERING INDEX matches_by_region (queue=? AND region=?)")
	for _, f := range []store.Filter{{}, {Key: store.Key{Queue: "rare"}}, {State: "finished", Since: now}} {
		f.Backward, f.Limit = true, 100
		f.After, f.AfterFormed = "m", now
		must(kept.ListMatches(ctx, f))
		p.want(t, "COVERING INDEX matches_by_time", "(matched_at,id)<(?,?)")
	}
	must(kept.ListMatches(ctx, store.Filter{State: "aborted", Backward: true, Limit: 100}))
	p.want(t, "COVERING INDEX matches_aborted")
	must(kept.ListMatches(ctx, store.Filter{Player: "ari", Backward: true, Limit: 100}))
	p.want(t, "seats USING PRIMARY KEY (player=?", "!matches_by_time")
	must(kept.ListMatches(ctx, store.Filter{Since: now, Until: now, Limit: 100}))
	p.want(t, "COVERING INDEX matches_listed")
	for _, f := range []store.Filter{
		{Key: store.Key{Queue: "rare"}}, {Key: store.Key{Region: "EU"}, After: "m"}, {Key: key},
		{State: "finished", Since: now}, {State: "finished", Since: now, After: "m"},
	} {
		f.Limit = 100
		must(kept.ListMatches(ctx, f))
		p.want(t, "INDEX matches_listed", "!ORDER BY")
	}
	must(kept.ListMatches(ctx, store.Filter{State: "aborted", Since: now, After: "m", Limit: 100}))
	p.want(t, "COVERING INDEX matches_aborted")
	must(kept.ListTickets(ctx, store.Filter{Player: "ari", Limit: 100}))
	p.want(t, "unmatched USING PRIMARY KEY (player=?", "tickets_by_end (ended_at=? AND holder=?", "!SCAN")
	must(kept.ListMatches(ctx, store.Filter{Key: key, Player: "ari", Since: now, Limit: 100}))
	p.want(t, "seats USING PRIMARY KEY (player=?", "!SCAN", "!(queue=? AND region=?)")
	must(kept.Erased(ctx, "m", "n"))
	p.want(t, "seats_erased (match_id=?")
	must(kept.Barred(ctx))
	p.want(t, "INDEX players_barred")
	must(kept.Regions(ctx))
	p.want(t, "tickets_by_end (ended_at=? AND holder=? AND queue=? AND region=?)", "matches_unended")

	past := &store.Mark{Player: "ari"}
	must(kept.Board(ctx, store.Board{Pool: "ranked", Past: past, MinGames: 3, Backward: true, Limit: 100}))
	p.want(t, "COVERING INDEX ratings_board (pool=? AND shelf=? AND (place,player)<(?,?))", "KEY (player=?)", "!SCAN")
	must(kept.Count(ctx, store.Board{Pool: "ranked", Past: past, MinGames: 13, ActiveSince: now}))
	p.want(t, "COVERING INDEX ratings_board (pool=? AND shelf=? AND (place,player)>(?,?))")
	must(kept.Board(ctx, store.Board{Pool: "ranked", Past: past, ByPlayer: true, Limit: 100}))
	p.want(t, "COVERING INDEX ratings_board (pool=? AND shelf=?", "!SCAN ratings")

	must(0, kept.Compact(ctx, store.Horizon{}))
	p.want(t, "!SCAN tickets", "!SCAN matches", "!SCAN players", "!SCAN spent", "!SCAN endings", "!SCAN seats")
}

func TestALongListingIsNotSortedForEachPage(t *testing.T) {
	p := &planner{database: must(open(t.TempDir()))}
	defer p.Close()
	kept, batch := rows.New(p), new(store.Batch)
	for i := range 60 {
		ticket, match := ticket(fmt.Sprint(100+i)), new(store.Match)
		match.ID, match.Queue, match.Region, match.State, match.Teams = ticket.ID, "ranked", "EU", domain.MatchReady, make([]domain.Team, 1)
		if i%2 == 1 {
			ticket.State, ticket.EndedAt, match.State, match.EndedAt = domain.TicketMatched, time.Now(), domain.MatchFinished, time.Now()
		}
		batch.Changes = append(batch.Changes, ticket.After(nil), match.After(nil))
	}
	must(0, kept.Commit(t.Context(), batch))
	for _, key := range []store.Key{{}, {Queue: "ranked"}, store.KeyOf("ranked", "eu")} {
		tickets := must(kept.ListTickets(t.Context(), store.Filter{Key: key, State: "searching", After: "110", Limit: 2}))
		matches := must(kept.ListMatches(t.Context(), store.Filter{Key: key, State: "ready", After: "110", Limit: 2}))
		if p.want(t, "!ORDER BY"); tickets[1].ID != "114" || matches[1].ID != "114" {
			t.Errorf("%+v: got %s and %s", key, tickets[1].ID, matches[1].ID)
		}
	}
}
