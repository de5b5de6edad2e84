//go:build unix

package postgres

import (
	"context"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/store/storetest"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

// A rolling restart: the next engine has the region, and the last takes it back for two tickets and stops.
func ticketsOutliveARollingRestart(t *testing.T, url string) {
	ctx := t.Context()
	rules := must(domain.ParseRules([]byte("queues:\n  duel: {team_size: 1, max_party: 1, patience: 1ms, tick: 10ms}")))
	last := must(actors.Start(ctx, actors.Options{Store: opened(t, url), Rules: rules}))
	queue(t, last, "K-before")
	must(last.CancelTicket(ctx, "K-before"))
	kept := opened(t, url)
	next := started(t, kept)
	for _, id := range []string{"K-left", "J-left"} { // in a region that the next has run, and in one that it has not
		queue(t, last, id)
	}
	if abandoned := must(store.Unwrap(kept).(store.Shared).Abandoned(ctx)); len(abandoned) > 0 {
		t.Errorf("%v are taken from an engine that is at work", abandoned)
	}
	must(0, last.Close())
	servertest.Await(t, "both tickets are searching, unasked", func() bool {
		var metrics strings.Builder
		next.WriteMetrics(&metrics)
		return strings.Contains(metrics.String(), `muster_waiting_tickets{queue="duel",region="K"} 1`) &&
			strings.Contains(metrics.String(), `muster_waiting_tickets{queue="duel",region="J"} 1`)
	})
	if _, _, err := next.CreateTicket(ctx, solo("K-after", "K")); err != nil {
		t.Errorf("the first create afterwards got %v", err)
	}
}

func silentProcessesAreAbsent(t *testing.T, url string) {
	ctx, key := t.Context(), store.KeyOf("duel", "KR")
	killed, other := store.Unwrap(opened(t, url)).(store.Shared), store.Unwrap(opened(t, url)).(store.Shared)
	must(0, killed.Attend(ctx))
	must(killed.Claim(ctx, key, ""))
	must(0, servertest.Exec(url, "UPDATE muster.attendance SET seen_at = seen_at - interval '3 s'"))
	if abandoned := must(other.Abandoned(ctx)); len(abandoned) != 1 || abandoned[0] != key {
		t.Errorf("got %v", abandoned)
	}
}

func readsEndWithTheirCallers(t *testing.T, url string) {
	kept := opened(t, url)
	engine := started(t, kept)
	patient, giveUp := context.WithCancel(t.Context())
	for range 2 * connections {
		go func() {
			q := store.Unwrap(kept).(rows.Querier)
			_, _ = rows.Collect(patient, q, rows.Column[string], "SELECT pg_sleep(1000)::text")
		}()
	}
	sleeping := func() bool {
		return servertest.Exec(url, "SELECT 1 / count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'") == nil
	}
	servertest.Await(t, "the reads have begun", sleeping)
	queue(t, engine, "meanwhile")
	giveUp()
	servertest.Await(t, "the server has ended them", func() bool { return !sleeping() })
}

func TestCopies(t *testing.T) {
	t.Parallel()
	servertest.Need(t, "pg_dump", "psql")
	server := servertest.StartPostgres(t)
	nameOf := func(url string) string { return path.Base(strings.TrimSuffix(url, "?sslmode=disable")) }
	dump := func(t *testing.T, from string) string {
		to := server.NewDatabase(t)
		restore := exec.Command("sh", "-c", `pg_dump "$0" | psql -v ON_ERROR_STOP=1 "$1"`, from, to)
		if out, err := restore.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		return to
	}
	template := func(t *testing.T, from string) string {
		to := server.NewDatabase(t)
		must(0, servertest.Exec(server.URL("postgres"), "DROP DATABASE "+nameOf(to)))
		must(0, servertest.Exec(server.URL("postgres"), "CREATE DATABASE "+nameOf(to)+" TEMPLATE "+nameOf(from)))
		return to
	}
	for name, backup := range map[string]func(*testing.T, string) string{"a dump": dump, "a template": template} {
		t.Run(name+" uses no cursor again", func(t *testing.T) {
			open := func(url string) *actors.Store { return must(Open(t.Context(), url)) }
			storetest.RunRestore(t, server.NewDatabase(t), open, func(url string) string { return backup(t, url) })
		})
		t.Run(name+" has none of the original's processes", func(t *testing.T) {
			url := server.NewDatabase(t)
			original := store.Unwrap(opened(t, url)).(store.Shared)
			must(0, original.Attend(t.Context()))
			must(0, servertest.Exec(url, "UPDATE muster.attendance SET seen_at = now() + interval '1 hour'"))
			must(0, original.Close())
			for url, want := range map[string]int{url: 1, backup(t, url): 0} {
				if got := must(store.Unwrap(opened(t, url)).(store.Shared).Attending(t.Context())); len(got) != want {
					t.Errorf("%s has %v", nameOf(url), got)
				}
			}
		})
	}
}
