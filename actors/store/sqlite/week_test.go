//go:build unix

package sqlite

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

const (
	hourMatches = 3600 // one a second
	weekMatches = 7 * 24 * hourMatches
	// weekPlayers each play some thirty matches.
	weekPlayers = 200_000
)

func weekMatchID(match int) string { return fmt.Sprintf("m_%036d", match) }

// play returns the changes of a match of ten, from its tickets to its result.
func play(n int, at time.Time) (changes []store.Change) {
	m := new(store.Match)
	m.ID, m.Queue, m.Region = weekMatchID(n), "ranked", "EU"
	m.State, m.MatchedAt, m.ReadyAt, m.Teams = domain.MatchReady, at, at, make([]domain.Team, 2)
	if n == 7 {
		m.Queue = "rare"
	}
	finished := *m
	for i := range 10 {
		t := ticket(fmt.Sprintf("t_%036d", 10*n+i))
		t.QueuedAt, t.Estimate = at, new(domain.Estimate)
		player := fmt.Sprint("player-", (10*n+i)%weekPlayers)
		t.Players[0].ID, t.Players[0].PrimaryRole = player, "mid"
		m.Teams[i%2].Players = append(m.Teams[i%2].Players, domain.Seat{
			ID: player, Ticket: t.ID, Role: "mid", Fit: domain.FitPrimary, MMR: 1500.1234567, Estimate: t.Estimate,
		})
		finished.Changes = append(finished.Changes, domain.RatingChange{
			Player: player, Pool: "ranked", MatchID: m.ID, At: at, Before: 1500.1234567, After: 1516.1234567,
		})
		matched := *t
		matched.State, matched.MatchID, matched.EndedAt = domain.TicketMatched, m.ID, at
		changes = append(changes, t.After(nil), matched.After(t))
	}
	finished.Finish(at)
	finished.Result = &domain.Result{Winner: new(0)}
	if n == 9 {
		finished.State = domain.MatchAborted
	}
	return append(changes, m.After(nil), finished.After(m))
}

// repeatFirstMatch fills the rest of the week with copies of the first match, each a second after the last.
// The copies have their own ids, times and seats, and no tickets or events.
var repeatFirstMatch = fmt.Sprintf(`
	CREATE TEMP TABLE first AS SELECT m.*, b.body
		FROM matches m JOIN bodies b ON b.name = m.body_name WHERE id = '%[1]s';
	CREATE TEMP TABLE copies AS
		WITH RECURSIVE c (n) AS (VALUES (%[2]d) UNION ALL SELECT n + 1 FROM c WHERE n + 1 < %[3]d)
		SELECT n, printf('m_%%036d', n) AS id, matched_at + n * 1000000 AS at FROM c, first;
	INSERT INTO matches (
		id, queue, region, state, ended_at, live, matched_at, ready_at, changed_at, revision,
		body_name, edition, players, head)
		SELECT c.id, queue, region, state, at, 0, at, at, at, revision, 'zzzzzzzzzz ' || c.id, edition, players,
			CAST(replace(CAST(head AS TEXT), '{"id":"%[1]s', '{"id":"' || c.id) AS BLOB) FROM first CROSS JOIN copies c;
	INSERT INTO bodies SELECT 'zzzzzzzzzz ' || c.id, edition, body FROM first CROSS JOIN copies c;
	INSERT INTO seats (player, match_id)
		WITH RECURSIVE p (n) AS (VALUES (0) UNION ALL SELECT n + 1 FROM p WHERE n + 1 < %[4]d),
			turns (n) AS MATERIALIZED (VALUES (0) UNION ALL SELECT n + %[4]d / 10 FROM turns WHERE n < %[3]d)
		SELECT 'player-' || p.n, printf('m_%%036d', p.n / 10 + turns.n) FROM p CROSS JOIN turns
		WHERE p.n / 10 + turns.n BETWEEN %[2]d AND %[3]d - 1`,
	weekMatchID(0), hourMatches, weekMatches, weekPlayers)

// BenchmarkWeek measures the processor time of reads and sweeps in a store that has a week of matches.
func BenchmarkWeek(b *testing.B) {
	ctx, dir, now := b.Context(), b.TempDir(), time.Now().UTC()
	start := now.Add(-weekMatches * time.Second)
	kept := must(Open(dir))
	for n := 0; n < hourMatches; {
		batch := store.Batch{At: start.Add(time.Duration(n) * time.Second)}
		for range 100 {
			batch.Changes = append(batch.Changes, play(n, batch.At)...)
			n++
		}
		must(0, store.Unwrap(kept).Commit(ctx, &batch))
	}
	must(0, kept.Close())
	alter(dir, "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"+repeatFirstMatch+"; PRAGMA journal_mode = WAL")
	kept = must(Open(dir))
	defer kept.Close()
	engine := must(actors.StartIdle(ctx, kept))
	defer engine.Close()
	list := func(f actors.Filter) func() {
		return func() {
			page, _, err := engine.Matches(ctx, f)
			if len(page) == 0 {
				b.Errorf("%+v found nothing: %v", f, err)
			}
		}
	}
	reads := map[string]func(){
		"match-ms":   func() { must(engine.Match(ctx, weekMatchID(weekMatches/2))) },
		"newest-ms":  list(actors.Filter{NewestFirst: true}),
		"player-ms":  list(actors.Filter{Player: "player-0"}),
		"aborted-ms": list(actors.Filter{State: "aborted"}),
		"queue-ms":   list(actors.Filter{Queue: "rare"}),
		"since-ms":   list(actors.Filter{State: "finished", Since: now.Add(-time.Hour)}),
		"events-ms": func() {
			oldest, _, err := engine.Cursors(ctx)
			must(must(engine.Subscribe(ctx, must(oldest, err))).Next(ctx))
		},
	}
	for b.Loop() {
		for name, read := range reads {
			b.ReportMetric(cpuOf(read)/1000, name)
		}
		for _, sweep := range []struct {
			name   string
			before time.Time
		}{{"idle-sweep-ms", start}, {"sweep-an-hour-ms", start.Add(time.Hour)}} {
			h := store.Horizon{Tickets: sweep.before, Matches: sweep.before, Events: sweep.before}
			b.ReportMetric(cpuOf(func() { must(0, store.Unwrap(kept).Compact(ctx, h)) })/1000, sweep.name)
		}
	}
	b.ReportMetric(float64(must(os.Stat(filepath.Join(dir, databaseFile))).Size())/1e9, "disk-GB")
	b.ReportMetric(0, "ns/op")
}
