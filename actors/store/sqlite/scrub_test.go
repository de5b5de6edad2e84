package sqlite

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/store/internal/rows"
	"github.com/muster/muster/domain"
)

func TestErasedIdsLeaveALargeFileOnceTheirTicketsExpire(t *testing.T) {
	players := 6000
	if testing.Short() {
		players = 1200
	}
	dir, ctx, now := t.TempDir(), t.Context(), time.Now()
	must(0, must(Open(dir)).Close())
	// These are overflow pages, which must stay as they are.
	alter(dir, "INSERT INTO lessons VALUES ('q', 'R', randomblob(34000000))")
	kept := store.Unwrap(opened(t, dir))
	ballast := func() string {
		return must(rows.Collect(ctx, kept.(rows.Querier), rows.Column[string], "SELECT body FROM lessons"))[0]
	}
	before := ballast()
	var erasures []store.Erasure
	for round := range 6 { // in no order, so that pages split and rows move
		b := store.Batch{At: now}
		for i := range players / 6 {
			n := (round*players/6 + i) * 7919 % players
			next := ticket(fmt.Sprintf("%04d-stays", n))
			if n%2 == 0 {
				next = ticket(fmt.Sprintf("%04d-leaves", n))
				next.State, next.EndedAt = domain.TicketCancelled, now
				erasures = append(erasures, store.Erasure{Player: next.Players[0].ID})
			}
			b.Changes = append(b.Changes, next.After(nil))
		}
		must(0, kept.Commit(ctx, &b))
	}
	must(0, kept.Commit(ctx, &store.Batch{At: now, Erasures: erasures}))
	must(0, kept.Compact(ctx, store.Horizon{}))

	later := now.Add(time.Hour)
	must(0, kept.Compact(ctx, store.Horizon{Tickets: later, Matches: later, Events: later}))
	if n := count(dir, "-leaves"); n > 0 {
		t.Errorf("%d copies of erased ids are in the files", n)
	}
	if n := len(must(kept.ListTickets(ctx, store.Filter{}))); n != players/2 || ballast() != before {
		t.Errorf("%d tickets are left, or other pages have changed", n)
	}
	const check = "SELECT integrity_check || named_at FROM pragma_integrity_check, store"
	if verdict := must(rows.Collect(ctx, kept.(rows.Querier), rows.Column[string], check)); verdict[0] != "ok0" {
		t.Errorf("the file is not sound and at rest: %v", verdict)
	}
}

func TestPointerMapsAreKnownByTheirPlaces(t *testing.T) {
	file := layout{pages: 1 << 21, pageSize: 1024, hasPointerMaps: true}
	// With pages of this size one would fall on the lock byte's page, and comes after it.
	for number, want := range map[int64]bool{2: true, 3: false, 206: false, 207: true, 1048577: false, 1048578: true} {
		if file.isPointerMap(number) != want {
			t.Errorf("page %d: want %v", number, want)
		}
	}
}

func TestNoOpponentRemembersAnErasedPlayer(t *testing.T) {
	dir, ctx := t.TempDir(), t.Context()
	engine := duels(t, dir, "rematch: {last: 1}, timeout: 24h")
	for _, rival := range []string{"bo", "cy", "di"} {
		queueAs(t, engine, "against-"+rival, "ari-the-erased")
		queueAs(t, engine, rival, rival)
		must(engine.ReportResult(ctx, pass(t, engine, time.Minute)[0].ID, domain.Result{Winner: new(0)}))
	}
	queueAs(t, engine, "waits", "bo")
	must(0, engine.Close())

	copied := backupOf(t, dir)
	kept := opened(t, copied)
	later := engine.Now().Add(time.Hour)
	expiry := store.Horizon{Tickets: later, Matches: later, Events: later}
	must(0, store.Unwrap(kept).Compact(ctx, expiry))
	idle := must(actors.StartIdle(ctx, kept))
	defer idle.Close()
	must(0, idle.ErasePlayer(ctx, "ari-the-erased"))
	must(0, store.Unwrap(kept).Compact(ctx, expiry))
	if n := count(copied, "ari-the-erased"); n > 0 {
		t.Errorf("the id is in the files %d times", n)
	}
}

func TestAWaitingTicketAvoidsItsRematchAfterARestart(t *testing.T) {
	const keys = "rematch: {last: 1}, timeout: 24h"
	dir, ctx := t.TempDir(), t.Context()
	engine := duels(t, dir, keys)
	queueAs(t, engine, "bo-1", "bo")
	queueAs(t, engine, "cy-1", "cy")
	pass(t, engine, time.Minute)
	queueAs(t, engine, "bo-2", "bo")
	queueAs(t, engine, "cy-2", "cy")

	restarted := duels(t, backupOf(t, dir), keys)
	if matches := pass(t, restarted, 10*time.Minute); len(matches) > 0 {
		t.Errorf("they met again in %+v", matches[0])
	}
	queueAs(t, restarted, "di-1", "di")
	pass(t, restarted, time.Minute)
	if newcomer := must(restarted.Ticket(ctx, "di-1")); newcomer.State != domain.TicketMatched {
		t.Errorf("another player is %s", newcomer.State)
	}
}

func queueAs(t *testing.T, engine *actors.Virtual, id, player string) {
	request := ticket(id).TicketRequest
	request.Players[0].ID = player
	_, _, err := engine.CreateTicket(t.Context(), request)
	must(0, err)
}

func TestTheRoomThatIsLeftIsAGauge(t *testing.T) {
	dir := t.TempDir()
	engine := must(actors.Start(t.Context(), actors.Options{Store: opened(t, dir)}))
	defer engine.Close()
	var metrics strings.Builder
	engine.WriteMetrics(&metrics)
	gauges := regexp.MustCompile(`(?m)^muster_store_(free|used)_bytes [1-9]`)
	if found := gauges.FindAllString(metrics.String(), -1); len(found) != 2 {
		t.Errorf("got %q", found)
	}
}
