package actors_test

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func (w *world) wantEnd(id string, reason domain.Reason) {
	w.Helper()
	t := w.get(id)
	w.want([]any{t.State, t.Reason}, []any{domain.TicketCancelled, reason})
}

func (w *world) penalised(player string) bool {
	profile, _ := w.Player(w.Context(), player)
	return !profile.PenalisedUntil.IsZero() || len(profile.QueueCooldowns) > 0
}

func TestACancelAsAReadyCheckBeginsIsFreeOnceInEachForget(t *testing.T) {
	for _, scope := range []string{"this_queue: false", "this_queue: true"} {
		w := newWorld(t, actors.Options{
			Rules:       rules("team_size: 1, timeout: 9h, ready_check: 1m, cooldown: {forget: 1h, " + scope + "}"),
			KeepMatches: time.Minute,
		})
		other := w.wantNew(unnamed("bo"))
		cancelAfter := func(delay time.Duration, reason domain.Reason) {
			t.Helper()
			ticket := w.wantNew(unnamed("ari"))
			w.pass(w.oneMatch(time.Second).MatchedAt.Add(delay).Sub(w.Now()))
			must(w.CancelTicket(t.Context(), ticket.ID))
			w.wantEnd(ticket.ID, reason)
			w.want(w.penalised("ari"), reason == domain.ReasonDeclined)
			w.want(w.get(other.ID).State, domain.TicketSearching)
		}
		cancelAfter(2*time.Second+time.Millisecond, domain.ReasonDeclined)
		w.pass(2*time.Hour - time.Millisecond)
		cancelAfter(2*time.Second, domain.ReasonRequested)
		w.pass(55 * time.Minute)
		cancelAfter(time.Second, domain.ReasonDeclined)
		w.pass(5 * time.Minute)
		cancelAfter(time.Second, domain.ReasonRequested)
	}
}

func TestOnlyThoseWhoCancelUseTheirExcuse(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 2, ready_check: 1m")})
	w.wantNew(unnamed("cy", "di"))
	party := w.wantNew(unnamed("ari", "bo"))
	w.oneMatch(time.Second)
	must(w.CancelTicketAs(t.Context(), party.ID, "ari"))
	w.wantEnd(party.ID, domain.ReasonRequested)

	party = w.wantNew(unnamed("ari", "bo"))
	w.oneMatch(time.Second)
	must(w.CancelTicket(t.Context(), party.ID))
	w.wantEnd(party.ID, domain.ReasonDeclined)
	w.want([]bool{w.penalised("ari"), w.penalised("bo")}, []bool{true, false})
}

func TestACooldownEndsTheTicketThatItCovers(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: must(domain.ParseRules([]byte(
		"queues: {ranked: {team_size: 1, ready_check: 1m}, casual: {team_size: 1}}")))})
	queue := func(player string) string {
		r := unnamed(player)
		r.Queue = "ranked"
		return w.wantNew(r).ID
	}
	ari := queue("ari")
	must(0, w.SetCooldown(t.Context(), "ari", "casual", w.Now().Add(time.Hour)))
	must(0, w.SetCooldown(t.Context(), "ari", "", w.Now()))
	w.want(w.get(ari).State, domain.TicketSearching)
	must(0, w.SetCooldown(t.Context(), "ari", "RANKED", w.Now().Add(time.Hour)))
	w.wantEnd(ari, domain.ReasonPenalised)

	bo, cy := queue("bo"), queue("cy")
	w.oneMatch(time.Second)
	must(0, w.SetCooldown(t.Context(), "bo", "", w.Now().Add(time.Hour)))
	w.wantEnd(bo, domain.ReasonPenalised)
	w.want(w.get(cy).State, domain.TicketSearching)
}

func TestAnOffenceInAnEarlierMatchEndsTheTicketMadeSince(t *testing.T) {
	offences := map[string]func(w *world, match string){
		"a dodge": func(w *world, match string) { must(w.AbortMatch(w.Context(), match, []string{"p1"}, false)) },
		"leaving": func(w *world, match string) {
			must(w.ReportResult(w.Context(), match, domain.Result{Winner: new(0), Leavers: []string{"p1"}}))
		},
		"leaving a match that times out": func(w *world, match string) {
			must(w.Backfill(w.Context(), match, []string{"p1"}, 0))
			w.pass(6 * time.Minute)
		},
	}
	for name, offend := range offences {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, actors.Options{
				Rules: rules("team_size: 1, cooldown: {leavers: true}"), ResultTimeout: time.Minute,
			})
			w.queue(1500, "")
			w.queue(1500, "")
			m := w.oneMatch(time.Second)
			next := w.wantNew(unnamed("p1"))
			offend(w, m.ID)
			w.wantEnd(next.ID, domain.ReasonPenalised)
		})
	}
}

// A dyingStore reads no player once it has stored a cooldown, as if the process had been killed just then.
type dyingStore struct {
	store.Store
	dead atomic.Bool
}

func (s *dyingStore) Commit(ctx context.Context, b *store.Batch) error {
	if slices.ContainsFunc(b.Players, func(p *store.Player) bool { return !p.PenalisedUntil.IsZero() }) {
		s.dead.Store(true)
	}
	return s.Store.Commit(ctx, b)
}

func (s *dyingStore) Players(ctx context.Context, ids ...string) ([]*store.Player, error) {
	if s.dead.Load() {
		return nil, errors.New("dead")
	}
	return s.Store.Players(ctx, ids...)
}

func TestASweepEndsTheTicketThatACrashLeftBesideACooldown(t *testing.T) {
	causes := map[string]func(w *world, match string) error{
		"a request": func(w *world, _ string) error {
			return w.SetCooldown(w.Context(), "p1", "", w.Now().Add(time.Hour))
		},
		"a dodge": func(w *world, match string) error {
			_, err := w.AbortMatch(w.Context(), match, []string{"p1"}, false)
			return err
		},
		"leaving": func(w *world, match string) error {
			_, err := w.ReportResult(w.Context(), match, domain.Result{Winner: new(0), Leavers: []string{"p1"}})
			return err
		},
		"leaving a match that times out": func(w *world, match string) error {
			must(w.Backfill(w.Context(), match, []string{"p1"}, 0))
			_, err := w.Advance(w.Context(), w.Now().Add(6*time.Minute), nil)
			return err
		},
	}
	for name, penalise := range causes {
		t.Run(name, func(t *testing.T) {
			records := store.NewMemory(true)
			options := actors.Options{
				Rules: rules("team_size: 1, timeout: 1h, cooldown: {leavers: true, first: 1h, max: 1h}"),
				Store: store.Wrap(&dyingStore{Store: records}), ResultTimeout: time.Minute,
			}
			w := newWorld(t, options)
			w.queue(1500, "")
			w.queue(1500, "")
			m := w.oneMatch(time.Second)
			next := w.wantNew(unnamed("p1"))
			w.want(penalise(w, m.ID) != nil, true)
			w.want(w.get(next.ID).State, domain.TicketSearching)
			must(0, w.Close())

			options.Store = store.Wrap(records)
			w = newWorld(t, options)
			w.pass(6 * time.Minute)
			w.wantEnd(next.ID, domain.ReasonPenalised)
		})
	}
}
