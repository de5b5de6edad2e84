package sqlite

import (
	"errors"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/actors/internal/store/storetest"
	"github.com/muster/muster/domain"
)

func backupOf(t *testing.T, dir string) string {
	copied := t.TempDir()
	must(0, Backup(t.Context(), dir, copied))
	return copied
}

func TestARestoreUsesNoCursorAgain(t *testing.T) {
	open := func(dir string) *actors.Store { return must(Open(dir)) }
	storetest.RunRestore(t, t.TempDir(), open, func(dir string) string { return backupOf(t, dir) })
}

// duels is an engine in virtual time, whose clock is set to the present.
func duels(t *testing.T, dir, keys string) *actors.Virtual {
	rules := must(domain.ParseRules([]byte("queues: {ranked: {team_size: 1, patience: 1ms, " + keys + "}}")))
	engine := must(actors.StartVirtual(t.Context(), actors.Options{Store: opened(t, dir), Rules: rules}))
	t.Cleanup(func() { _ = engine.Close() })
	must(engine.Advance(t.Context(), time.Now(), nil))
	return engine
}

func queueUp(t *testing.T, engine *actors.Virtual, ids ...string) {
	for _, id := range ids {
		_, _, err := engine.CreateTicket(t.Context(), ticket(id).TicketRequest)
		must(0, err)
	}
}

func pass(t *testing.T, engine *actors.Virtual, d time.Duration) []*domain.Match {
	return must(engine.Advance(t.Context(), engine.Now().Add(d), nil)).Matches
}

func TestARestoredReadyCheckCostsNobodyACooldown(t *testing.T) {
	const keys = "ready_check: 30s, cooldown: {first: 10m}"
	dir, ctx := t.TempDir(), t.Context()
	original := duels(t, dir, keys)
	queueUp(t, original, "asked", "asked-too")
	pass(t, original, 5*time.Second)
	queueUp(t, original, "waiting", "waiting-too")
	copied := backupOf(t, dir)
	must(0, must(Open(copied)).Close())
	alter(copied, "UPDATE store SET restored_at = restored_at + 6e6") // as far as the original's clock is ahead

	restored := duels(t, copied, keys)
	pass(t, restored, 10*time.Second)
	queueUp(t, restored, "new", "new-too")
	pass(t, restored, 2*time.Minute)
	for id, penalised := range map[string]bool{"asked": false, "waiting": false, "new": true} {
		if ended := must(restored.Ticket(ctx, id)); ended.Reason != domain.ReasonNoAnswer {
			t.Errorf("%s is %s for %q", id, ended.State, ended.Reason)
		}
		again := ticket(id).TicketRequest
		again.ID = ""
		if _, _, err := restored.CreateTicket(ctx, again); errors.Is(err, domain.ErrPenalised) != penalised {
			t.Errorf("the player of %s queued again, and got %v", id, err)
		}
	}
	if at := store.Unwrap(opened(t, t.TempDir())).RestoredAt(); !at.IsZero() {
		t.Errorf("a new store was restored at %v", at)
	}
}
