package roster_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/muster/muster/actors/internal/roster"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// The scenarios in ../region/testdata run the ledger too, under one region. These are for groups.

var now = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func admit(id, player string) roster.Admit {
	t := &store.Ticket{Ticket: domain.Ticket{State: domain.TicketSearching, QueuedAt: now}}
	t.TicketRequest = domain.TicketRequest{ID: id, Queue: "q", Region: "EU", Players: []domain.Player{{ID: player, MMR: new(1500.0)}}}
	t.After(nil)
	return roster.Admit{Ticket: t}
}

func cancel(was *store.Ticket) roster.Decided {
	next := *was
	next.State, next.EndedAt = domain.TicketCancelled, now
	return roster.Decided{Updates: []store.Change{next.After(was)}}
}

func change(fence store.Fence, decided roster.Decided, proposals ...roster.Proposal) *roster.Change {
	return &roster.Change{Fence: fence, Queue: domain.DefaultQueue(), At: now, Decided: decided, Proposals: proposals}
}

func TestAGroupIsJudgedInOrderAndItsRecordsAreLeftAlone(t *testing.T) {
	old := admit("old", "p")
	records := roster.Records{Players: []*store.Player{{ID: "p", Version: 7, Ticket: "old", Protection: 2}}}
	group := []*roster.Change{
		change(store.Fence{}, roster.Decided{}, admit("early", "p")),
		change(store.Fence{}, cancel(old.Ticket), admit("next", "p")),
		change(store.Fence{}, roster.Decided{}, admit("next", "other"), admit("late", "p")),
	}
	before, _ := json.Marshal([]any{records, group})
	batch, v := roster.Settle(records, group)
	got := fmt.Sprintln(v[0][0].Err.Ticket, v[1][0].Tickets[0].Standing(0).Protection, v[2][0].Earlier.Players[0].ID, v[2][1].Err.Ticket,
		len(batch.Changes), len(batch.Players), batch.Players[0].Ticket, batch.Players[0].Replaces)
	if want := "old 2 p next 2 1 next 7\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if after, _ := json.Marshal([]any{records, group}); string(after) != string(before) {
		t.Errorf("%s became %s", before, after)
	}
}

func TestAMatchHoldsItsPlayersInTheGroupThatMakesItReady(t *testing.T) {
	match := &store.Match{Match: domain.Match{ID: "m", State: domain.MatchReady}}
	match.Teams = []domain.Team{{Players: []domain.Seat{{ID: "p"}}}}
	matched := *admit("old", "p").Ticket
	matched.State, matched.Seats = domain.TicketMatched, []domain.TicketSeat{{}}
	ready := roster.Decided{Updates: []store.Change{{Match: match}, {Ticket: &matched}}}
	c := change(store.Fence{}, ready, admit("next", "p"))
	c.Queue.RefuseInMatch = true
	_, v := roster.Settle(roster.Records{Players: []*store.Player{{ID: "p", Ticket: "old"}}}, []*roster.Change{c})
	if err := v[0][0].Err; err == nil || err.Match != "m" {
		t.Errorf("got %+v", v[0][0])
	}
}

func TestAChangeThatCanNeverBeStoredFailsAlone(t *testing.T) {
	s, ctx := store.NewMemory(true), t.Context()
	deposed, _ := s.Claim(ctx, store.KeyOf("q", "EU"), "")
	owner, _ := s.Claim(ctx, store.KeyOf("q", "EU"), "")
	outcomes := roster.Commit(ctx, s, []*roster.Change{
		change(owner, roster.Decided{}, admit("a", "a")),
		change(deposed, roster.Decided{}, admit("b", "b")),
		change(owner, cancel(admit("never stored", "c").Ticket)),
	})
	_, fenced := errors.AsType[*store.FencedError](outcomes[1].Err)
	stored, _ := s.Tickets(ctx, "a", "b")
	if outcomes[0].Err != nil || !fenced || !errors.Is(outcomes[2].Err, store.ErrConflict) || stored[0] == nil || stored[1] != nil {
		t.Errorf("got %v, and stored %v", outcomes, stored)
	}
}

func TestCooldownsClimbTheLadderUntilTheyAreForgotten(t *testing.T) {
	q, p := domain.DefaultQueue(), new(store.Player)
	q.Cooldown.Ladder, q.Cooldown.Forget = &[]time.Duration{0, time.Minute, time.Hour}, 24*time.Hour
	var got []time.Duration
	for _, hours := range []time.Duration{0, 2, 4, 6, 32} {
		at := now.Add(hours * time.Hour)
		roster.Penalise(p, roster.Offence{Queue: "q"}, q, at)
		got = append(got, p.PenalisedUntil.Sub(at))
	}
	if want := "[0s 1m0s 1h0m0s 1h0m0s 0s]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestARepeatIsKnownInTheGroupThatEndsItsPlayersNextTicket(t *testing.T) {
	kept := store.NewMemory(false)
	fence, _ := kept.Claim(t.Context(), store.KeyOf("q", "EU"), "")
	match := &store.Match{Match: domain.Match{ID: "m", State: domain.MatchReady}}
	match.Teams = []domain.Team{{Players: []domain.Seat{{ID: "p", Ticket: "first"}}}}
	first, next := admit("first", "p").Ticket, admit("next", "p").Ticket
	first.State, first.MatchID, first.EndedAt = domain.TicketMatched, "m", now
	player := store.Revise(nil, "p", now)
	player.Ticket, player.Match = "next", "m"
	changes := []store.Change{match.After(nil), first.After(nil), next.After(nil)}
	if err := kept.Commit(t.Context(), &store.Batch{At: now, Changes: changes, Players: []*store.Player{player}}); err != nil {
		t.Fatal(err)
	}
	repeat := admit("again", "p")
	repeat.Unnamed = &roster.Unnamed{Player: "p", SameBody: func(t *store.Ticket) bool { return t.ID == "first" }}
	outcome := roster.Commit(t.Context(), kept, []*roster.Change{change(fence, cancel(next), repeat)})[0]
	if outcome.Err != nil || outcome.Verdicts[0].Earlier == nil {
		t.Errorf("got %+v", outcome)
	}
}
