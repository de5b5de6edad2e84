//go:build unix

package postgres

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/servertest"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func create(ctx context.Context, s store.Store, id string) error {
	t := &store.Ticket{Ticket: domain.Ticket{TicketRequest: solo(id, "KR"), State: domain.TicketSearching, QueuedAt: time.Now()}}
	return s.Commit(ctx, &store.Batch{At: time.Now(), Changes: []store.Change{t.After(nil)}})
}

func briefly(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	t.Cleanup(cancel)
	return ctx
}

func TestNothingIsAnnouncedThatTheStandbyLacks(t *testing.T) {
	t.Parallel()
	primary := servertest.StartPostgres(t)
	link := servertest.StartProxy(t, primary.Address)
	standby := primary.StartStandby(link.Address)
	writer, reader := store.Unwrap(opened(t, primary.URL("postgres"))), store.Unwrap(opened(t, primary.URL("postgres")))
	must(0, create(t.Context(), writer, "safe"))
	announced := must(reader.Events(t.Context(), 0))

	defer link.Cut()()
	if create(briefly(t), writer, "unsafe") == nil {
		t.Fatal("a commit did not wait for the standby")
	}
	waiting := "SELECT 1 / count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"
	servertest.Await(t, "the commit goes on waiting", func() bool { return servertest.Exec(primary.URL("postgres"), waiting) == nil })
	if found := must(reader.Tickets(t.Context(), "unsafe")); found[0] != nil {
		t.Error("giving up on the commit made it visible")
	}
	// An operator, or a restart, can still do that.
	must(0, servertest.Exec(primary.URL("postgres"), "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE wait_event = 'SyncRep'"))
	servertest.Await(t, "the commit is visible", func() bool { return must(reader.Tickets(t.Context(), "unsafe"))[0] != nil })
	for _, s := range []store.Store{reader, writer} {
		more, _ := s.Events(briefly(t), 1)
		announced = append(announced, more...)
	}

	primary.Crash()
	must(0, servertest.Exec(standby.URL("postgres"), "SELECT pg_promote()"))
	if kept := must(store.Unwrap(opened(t, standby.URL("postgres"))).Events(t.Context(), 0)); len(kept) != 1 || len(announced) != 1 {
		t.Errorf("%d events were announced, and the standby has %d", len(announced), len(kept))
	}
}

// proxied starts a server, and an engine that reaches it through a proxy.
func proxied(t *testing.T) (*servertest.Postgres, *servertest.Proxy, *actors.Store, *actors.Engine) {
	server := servertest.StartPostgres(t)
	proxy := servertest.StartProxy(t, server.Address)
	kept := opened(t, strings.Replace(server.URL("postgres"), server.Address, proxy.Address, 1))
	return server, proxy, kept, started(t, kept)
}

func queue(t *testing.T, engine *actors.Engine, id string) {
	servertest.Await(t, "a ticket is taken", func() bool {
		_, _, err := engine.CreateTicket(briefly(t), solo(id, id[:1]))
		return err == nil
	})
}

func TestFaultsPass(t *testing.T) {
	t.Parallel()
	server, proxy, _, engine := proxied(t)
	for i, fault := range []func(){proxy.Silence, func() { server.Crash(); server.Start() }} {
		first := fmt.Sprint(i, "-first")
		queue(t, engine, first)
		watch := must(engine.WatchTicket(t.Context(), first))
		must(watch.Next(t.Context()))
		fault()
		queue(t, engine, fmt.Sprint(i, "-second"))
		if event, err := watch.Next(t.Context()); err != nil || event.Ticket.State != domain.TicketMatched {
			t.Errorf("after fault %d the watch gave %+v, %v", i, event.Ticket, err)
		}
		watch.Close()
	}
}

// Both the engine and the store would wait for as long as the cut lasts, if nothing bounded them.
func TestASilentServerHoldsUpNoClose(t *testing.T) {
	t.Parallel()
	_, proxy, kept, engine := proxied(t)
	queue(t, engine, "first")
	defer proxy.Cut()()
	if _, _, err := engine.CreateTicket(briefly(t), solo("last", "KR")); err == nil {
		t.Error("a silent store took a ticket")
	}
	must(0, engine.Close())
	must(0, kept.Close())
}
