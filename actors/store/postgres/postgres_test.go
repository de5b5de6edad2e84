//go:build unix

package postgres

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/store/storetest"
	"github.com/muster/muster/actors/internal/sums"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/actors/store/sqlite"
	"github.com/muster/muster/domain"
)

func TestMain(m *testing.M) {
	servertest.RunAtOnce(4)
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func opened(t testing.TB, url string) *actors.Store {
	store := must(Open(t.Context(), url))
	t.Cleanup(func() { _ = store.Close() })
	return store
}

func started(t testing.TB, store *actors.Store) *actors.Engine {
	rules := must(domain.ParseRules([]byte("queues:\n  duel: {team_size: 1, max_party: 1, patience: 1ms, tick: 10ms}")))
	engine := must(actors.Start(t.Context(), actors.Options{Store: store, Rules: rules}))
	t.Cleanup(func() { _ = engine.Close() })
	return engine
}

func solo(id, region string) domain.TicketRequest {
	return domain.TicketRequest{ID: id, Region: region, Players: []domain.Player{{ID: "player-" + id, MMR: new(1500.0)}}}
}

func TestOnAServer(t *testing.T) {
	t.Parallel()
	server := servertest.StartPostgres(t)
	t.Run("suite", func(t *testing.T) {
		storetest.Run(t, func(t *testing.T) store.Store { return store.Unwrap(opened(t, server.NewDatabase(t))) })
	})
	for name, test := range map[string]func(t *testing.T, url string){
		"nodes that start together share one store": startTogether,
		"a newer format is refused by name":         newerFormat,
		"another program's schema is left alone":    foreignSchema,
		"a migration is all or nothing":             migrationIsAtomic,
		"format 1 is still read":                    formatIsRead(1),
		"format 2 is still read":                    formatIsRead(2),
		"format 3 is still read":                    formatIsRead(3),
		"a queue's regions are limited":             regionsAreLimited,
		"two lone engines stay safe":                twoLoneEngines,
		"tickets outlive a rolling restart":         ticketsOutliveARollingRestart,
		"a silent process is absent":                silentProcessesAreAbsent,
		"reads end with their callers":              readsEndWithTheirCallers,
		"libpq's parameters are followed":           libpqIsFollowed,
		"an import keeps everything":                importKeepsEverything,
	} {
		t.Run(name, func(t *testing.T) { test(t, server.NewDatabase(t)) })
	}
}

func startTogether(t *testing.T, url string) {
	secrets := make([]string, 4)
	var starting sync.WaitGroup
	for i := range secrets {
		starting.Go(func() { secrets[i] = string(store.Unwrap(opened(t, url)).Secret()) })
	}
	if starting.Wait(); len(slices.Compact(secrets)) != 1 {
		t.Error("they made different stores")
	}
}

func wantRefusal(t *testing.T, url, cause string) {
	t.Helper()
	if _, err := Open(t.Context(), url); err == nil || !strings.Contains(err.Error(), cause) || strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v, want %q and no password", err, cause)
	}
}

func newerFormat(t *testing.T, url string) {
	opened(t, url)
	must(0, servertest.Exec(url, "UPDATE muster.store SET format = 99"))
	wantRefusal(t, url, "format 99")
}

func libpqIsFollowed(t *testing.T, url string) {
	url = strings.Replace(url, "127.0.0.1", "no-such-host.invalid", 1) + "&hostaddr=127.0.0.1"
	kept := opened(t, url+"&keepalives=1&keepalives_idle=30&keepalives_interval=10&keepalives_count=3&tcp_user_timeout=9000&gssencmode=disable"+
		"&sslcompression=0&sslcrl=absent.pem&ssl_min_protocol_version=TLSv1.2&load_balance_hosts=disable&client_encoding=auto&fallback_application_name=lobby")
	if names := must(rows.Collect(t.Context(), store.Unwrap(kept).(rows.Querier), rows.Column[string], "SHOW application_name")); names[0] != "lobby" {
		t.Errorf("the application is %q", names)
	}
	wantRefusal(t, "postgres:///db?host=/a,/b&hostaddr=127.0.0.1", "an IP address for each host")
	wantRefusal(t, url+"&gssencmode=require", "GSSAPI")
	wantRefusal(t, url+"&keepalives_idle=soon", `keepalives_idle="soon"`)
}

func foreignSchema(t *testing.T, url string) {
	must(0, servertest.Exec(url, "CREATE SCHEMA muster; CREATE TABLE muster.recipes (name text)"))
	wantRefusal(t, url, "other program")
}

func migrationIsAtomic(t *testing.T, url string) {
	opened(t, url)
	next := append(slices.Clone(migrations), rows.Migration{Schema: "ALTER TABLE store ADD COLUMN note text"})
	if _, err := open(t.Context(), url, append(slices.Clone(next), rows.Migration{Schema: "NONSENSE"})); err == nil {
		t.Fatal("a bad step passed")
	}
	opened(t, url)
	must(0, must(open(t.Context(), url, next)).Close())
	must(0, servertest.Exec(url, "SELECT note FROM muster.store"))
	wantRefusal(t, url, fmt.Sprint("format ", len(next)))
}

func formatIsRead(format int) func(*testing.T, string) {
	return func(t *testing.T, url string) {
		must(0, servertest.Exec(url, string(must(os.ReadFile(fmt.Sprintf("testdata/format%d.sql", format))))))
		fixtureIsRead(t, url)
	}
}

func fixtureIsRead(t *testing.T, url string) {
	rules := must(domain.ParseRules([]byte("queues:\n  duel: {team_size: 1, max_party: 1}")))
	kept := opened(t, url)
	if live := must(store.Unwrap(kept).ListTickets(t.Context(), store.Filter{Live: true})); len(live) != 1 || live[0].ID != "waiting" {
		t.Errorf("the live tickets are %+v", live)
	}
	if events := must(store.Unwrap(kept).Events(t.Context(), 0)); len(events) != 7 {
		t.Errorf("%d events", len(events))
	}
	engine := must(actors.Start(t.Context(), actors.Options{Store: kept, Rules: rules}))
	defer engine.Close()
	if rating := must(engine.Player(t.Context(), "ari")).Ratings["duel"]; rating.Games != 1 || rating.MMR == 1500 {
		t.Errorf("the rating is %+v", rating)
	}
	if matches, _, err := engine.Matches(t.Context(), actors.Filter{Player: "ari"}); len(must(matches, err)) != 1 || len(matches[0].Changes) != 2 {
		t.Errorf("the player's matches are %+v", matches)
	}
	if first := must(engine.RulesAt(t.Context(), 1)); first.Queues["duel"].TeamSize != 1 {
		t.Errorf("the first version of the rules has %+v", first.Queues["duel"])
	}
	if _, created, err := engine.CreateTicket(t.Context(), solo("new", "KR")); !created {
		t.Errorf("it takes no ticket: %v", err)
	}
}

func regionsAreLimited(t *testing.T, url string) {
	shared := store.Unwrap(opened(t, url)).(store.Shared)
	var enrolling sync.WaitGroup
	for i := range 20 {
		enrolling.Go(func() { must(shared.Enrol(t.Context(), store.KeyOf("duel", fmt.Sprint(i)), 5)) })
	}
	enrolling.Wait()
	keys := must(shared.Enrolled(t.Context()))
	if len(keys) != 5 || !must(shared.Enrol(t.Context(), keys[0], 5)) || must(shared.Enrol(t.Context(), store.KeyOf("duel", "more"), 5)) {
		t.Errorf("with a limit of 5, the regions are %v", keys)
	}
}

// twoLoneEngines has them take one region from each other, over and over.
func twoLoneEngines(t *testing.T, url string) {
	const tickets = 60
	engines := []*actors.Engine{started(t, opened(t, url)), started(t, opened(t, url))}
	for i := range tickets {
		servertest.Await(t, "the ticket is taken", func() bool {
			_, _, err := engines[i/3%2].CreateTicket(t.Context(), solo(fmt.Sprint(i), "KR"))
			return err == nil
		})
	}
	servertest.Await(t, "all are matched", func() bool {
		waiting, _, err := engines[0].Tickets(t.Context(), actors.Filter{State: "searching"})
		return err == nil && len(waiting) == 0
	})
	if matches, _, err := engines[0].Matches(t.Context(), actors.Filter{}); len(matches) != tickets/2 {
		t.Errorf("%d tickets made %d matches: %v", tickets, len(matches), err)
	}
}

// contents is all that a store gives its engine.
type contents struct {
	Tickets  []*store.Ticket
	Matches  []*store.Match
	Players  []*store.Player
	Ratings  []*store.Ratings
	Events   []store.Event
	Secret   []byte
	Report   domain.Report
	Versions []domain.RulesVersion
}

func contentsOf(t *testing.T, kept *actors.Store, players []string) contents {
	s, ctx := store.Unwrap(kept), t.Context()
	c := contents{
		Tickets: must(s.ListTickets(ctx, store.Filter{})), Matches: must(s.ListMatches(ctx, store.Filter{})),
		Players: must(s.Players(ctx, players...)), Ratings: must(s.Ratings(ctx, players...)), Secret: s.Secret(),
	}
	reporter := sums.NewReporter(domain.ByHour)
	must(0, s.Sums(ctx, sums.Filter{Until: time.Now().Add(time.Hour)}, reporter.Add))
	c.Report, c.Versions = reporter.Report(), must(s.RulesVersions(ctx))
	if c.Report.Total.Tickets != len(c.Tickets) {
		t.Errorf("the sums count %d of %d tickets", c.Report.Total.Tickets, len(c.Tickets))
	}
	cursor, latest, err := s.Cursors(ctx)
	for must(0, err); cursor < latest; cursor = c.Events[len(c.Events)-1].Cursor {
		c.Events = append(c.Events, must(s.Events(ctx, cursor))...)
	}
	return c
}

func importKeepsEverything(t *testing.T, url string) {
	from, ctx := must(sqlite.Open(t.TempDir())), t.Context()
	defer from.Close()
	ratings := map[string]domain.Rating{}
	for i := range 2500 { // more than one page
		ratings[fmt.Sprint("player-", i)] = domain.Rating{MMR: float64(i), Games: 1}
	}
	must(0, actors.LoadRatings(ctx, from, "duel", ratings))
	engine := started(t, from)
	for i := range 41 {
		if i == 10 { // so that the journal does not start at 1
			must(0, store.Unwrap(from).Compact(ctx, store.Horizon{Events: time.Now()}))
		}
		_, _, err := engine.CreateTicket(ctx, solo(fmt.Sprint(i), "KR"))
		must(0, err)
	}
	servertest.Await(t, "the pairs are matched", func() bool {
		matches, _, _ := engine.Matches(ctx, actors.Filter{})
		return len(matches) == 20
	})
	must(0, engine.Close())

	must(0, Import(ctx, url, from))
	to, players := opened(t, url), slices.Collect(maps.Keys(ratings))
	if diff := cmp.Diff(contentsOf(t, from, players), contentsOf(t, to, players)); diff != "" {
		t.Error(diff)
	}
	if queues := must(started(t, to).Queues(ctx)); queues[0].Tickets != 1 {
		t.Errorf("the odd ticket is not searching: %+v", queues)
	}
	if err := Import(ctx, url, from); !errors.Is(err, fs.ErrExist) {
		t.Errorf("a second import gave %v", err)
	}
}

func TestErrorsKeepThePassword(t *testing.T) {
	nobody := servertest.FreeAddress(t)
	wantRefusal(t, "postgres://muster:hunter2@"+nobody+"/muster", nobody)
	for _, url := range []string{
		"postgres://muster:hunter%zz@" + nobody, "postgres://localhost:1/hunter2@" + nobody, "mysql://muster:hunter2@" + nobody,
		"postgres://" + nobody + "/muster?password=hunter2&sslmode=perhaps",
	} {
		wantRefusal(t, url, "is not like postgres://")
	}
}
