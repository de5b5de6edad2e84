package storetest

import (
	"errors"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func revised[R any](was *R, change func(*R)) *R {
	next := *was
	change(&next)
	return &next
}

func (s suite) compact(h store.Horizon) { must(0, s.store.Compact(s.Context(), h)) }

func staleRevisionIsNamed(s suite) {
	t := ticket("t", "kr", domain.TicketSearching)
	m := match("m", domain.MatchReady)
	s.commit(store.Batch{Changes: []store.Change{t.After(nil), m.After(nil)}})
	s.commit(store.Batch{Changes: []store.Change{new(*t).After(t), new(*m).After(m)}})
	gone := match("gone", domain.MatchReady)
	gone.After(nil)
	for want, c := range map[store.StaleError]store.Change{
		{Ticket: "t"}: new(*t).After(t), {Match: "m"}: new(*m).After(m), {Match: "gone"}: new(*gone).After(gone),
	} {
		sound := ticket("other", "kr", domain.TicketSearching).After(nil)
		err := s.store.Commit(s.Context(), &store.Batch{Changes: []store.Change{sound, c}})
		if stale, ok := errors.AsType[*store.StaleError](err); !ok || *stale != want || !errors.Is(err, store.ErrConflict) {
			s.Errorf("got %v, want %v", err, &want)
		}
	}
	s.equal(s.ticketIDs(store.Filter{}), []string{"t"})
}

// eventsKeepTheirBodies reads the events after their records have changed, gone, and been replaced under the same id.
func eventsKeepTheirBodies(s suite) {
	solo := ticket("t", "kr", domain.TicketSearching)
	m := match("m", domain.MatchReady)
	changes := []store.Change{solo.After(nil), m.After(nil)}
	duo := revised(solo, func(t *store.Ticket) {
		t.Players = append(slices.Clone(t.Players), domain.Player{ID: "friend", MMR: new(1.0)})
	})
	changes = append(changes, duo.After(solo))
	noted := revised(duo, func(t *store.Ticket) { t.Detail = "noted" })
	quiet := noted.After(duo)
	quiet.Quiet = true
	s.commit(store.Batch{At: epoch, Changes: append(slices.Clone(changes), quiet)})

	joined := revised(m, func(m *store.Match) { m.Teams = []domain.Team{{Players: []domain.Seat{{ID: "joiner"}}}} })
	update := joined.After(m)
	update.Updated = true
	ended := revised(noted, func(t *store.Ticket) { t.State, t.EndedAt = domain.TicketCancelled, epoch })
	changes = append(changes, update, ended.After(noted))
	s.equal(ended.Edition, duo.Revision)
	s.commit(store.Batch{At: epoch.Add(time.Minute), Changes: changes[3:]})
	s.equal(must(s.store.Tickets(s.Context(), "t")), []*store.Ticket{ended})

	s.compact(store.Horizon{Tickets: epoch.Add(time.Hour)})
	again := ticket("t", "jp", domain.TicketSearching)
	again.QueuedAt = epoch.Add(time.Hour)
	changes = append(changes, again.After(nil))
	s.commit(store.Batch{At: again.QueuedAt, Changes: changes[5:]})
	for _, kept := range []uint64{0, 3, 5} {
		var got, want []store.Change
		for _, e := range must(s.store.Events(s.Context(), kept)) {
			got = append(got, e.Change)
		}
		for _, c := range changes[kept:] {
			c.New = false
			c.Was = nil
			want = append(want, c)
		}
		s.equal(got, want)
		s.compact(store.Horizon{Events: epoch.Add(time.Second + time.Duration(kept)*time.Minute)})
	}
	s.equal(must(s.store.Tickets(s.Context(), "t")), []*store.Ticket{again})
}

func matchedTicketIsHeld(s suite) {
	t := ticket("t", "kr", domain.TicketMatched)
	m := match("m", domain.MatchReady)
	t.MatchID = m.ID
	s.commit(store.Batch{At: epoch, Changes: []store.Change{m.After(nil), t.After(nil)}})
	end := epoch.Add(5 * time.Hour)
	s.compact(store.Horizon{Tickets: end, Matches: end})
	s.equal(s.ticketIDs(store.Filter{State: "matched"}), []string{"t"})
	s.equal(s.ticketIDs(store.Filter{Live: true}), []string(nil))

	s.commit(store.Batch{At: end, Changes: []store.Change{revised(m, func(m *store.Match) { m.Finish(end) }).After(m)}})
	s.compact(store.Horizon{Tickets: end, Matches: end.Add(time.Second)})
	s.equal([]int{len(s.ticketIDs(store.Filter{})), len(s.matchIDs(store.Filter{}))}, []int{1, 0})
	s.compact(store.Horizon{Tickets: end.Add(time.Second)})
	s.equal(s.ticketIDs(store.Filter{}), []string(nil))
}

func seen(id string) *store.Player {
	p := store.Revise(nil, id, epoch)
	p.Match = "some"
	return p
}

func matchesAreFound(s suite) {
	b := store.Batch{Players: []*store.Player{seen("ari"), seen("bo")}}
	for i, id := range []string{"m0", "m1", "m2"} {
		m := match(id, domain.MatchReady)
		m.MatchedAt = epoch.Add(time.Duration(i) * time.Hour)
		m.Teams[0].Players[0].ID = []string{"ari", "bo", "ari"}[i]
		b.Changes = append(b.Changes, m.After(nil))
	}
	s.commit(b)
	s.equal(s.matchIDs(store.Filter{Player: "ari"}), []string{"m0", "m2"})
	s.equal(s.matchIDs(store.Filter{Player: "ari", Backward: true, Limit: 1, State: "ready"}), []string{"m2"})
	s.equal(s.matchIDs(store.Filter{Since: epoch.Add(time.Hour), Until: epoch.Add(2 * time.Hour)}), []string{"m1"})

	was := b.Changes[1].Match
	filled := revised(was, func(m *store.Match) {
		m.Teams = []domain.Team{{Players: []domain.Seat{{ID: "ari"}}, Left: was.Teams[0].Players}}
	})
	s.commit(store.Batch{Changes: []store.Change{filled.After(was)}})
	s.equal(s.matchIDs(store.Filter{Player: "ari", Since: epoch.Add(time.Minute)}), []string{"m1", "m2"})
	s.equal(s.matchIDs(store.Filter{Player: "bo"}), []string{"m1"})

	erased := store.Revise(b.Players[0], "ari", epoch)
	erased.Match = ""
	s.commit(store.Batch{Players: []*store.Player{erased}, Erasures: []store.Erasure{{Player: "ari"}}})
	s.equal(s.matchIDs(store.Filter{Player: "ari"}), []string(nil))
	s.equal(must(s.store.Erased(s.Context(), "m0", "m1", "none")), map[string][]string{"m0": {"ari"}, "m1": {"ari"}})

	// They come back, to a match whose clock is behind.
	// Other seats change meanwhile, and one lobby lets them go and takes them again.
	reseat := func(was *store.Match, players ...domain.Seat) *store.Match {
		next := revised(was, func(m *store.Match) { m.Teams = []domain.Team{{Players: players}} })
		s.commit(store.Batch{Changes: []store.Change{next.After(was)}})
		return next
	}
	later := match("m3", domain.MatchReady)
	later.MatchedAt = epoch.Add(-time.Hour)
	later.Teams[0].Players[0].ID = "ari"
	s.commit(store.Batch{Changes: []store.Change{later.After(nil)}})
	reseat(filled, domain.Seat{ID: "ari"}, domain.Seat{ID: "cy"})
	reseat(reseat(b.Changes[2].Match, domain.Seat{ID: "cy"}), domain.Seat{ID: "ari"})
	s.equal(s.matchIDs(store.Filter{Player: "ari"}), []string{"m2", "m3"})
	s.equal(s.matchIDs(store.Filter{Player: "bo"}), []string(nil))
	s.equal(must(s.store.Erased(s.Context(), "m0", "m1", "m2", "m3")), map[string][]string{"m0": {"ari"}, "m1": {"ari"}})
}

func idlePlayersExpire(s suite) {
	m := match("laying", domain.MatchReady)
	cooling := seen("cooling")
	cooling.Offences = 1
	cooling.KeepUntil = epoch.Add(2 * time.Hour)
	players := []*store.Player{seen("idle"), seen("playing"), claim(nil, "queued", "t"), cooling}
	s.commit(store.Batch{Changes: []store.Change{m.After(nil)}, Players: players})
	left := func(horizon time.Duration) (ids []string) {
		s.compact(store.Horizon{Matches: epoch.Add(horizon), Players: epoch.Add(horizon)})
		for _, p := range must(s.store.ListPlayers(s.Context(), "", 10)) {
			ids = append(ids, p.ID)
		}
		return ids
	}
	s.equal(left(time.Hour), []string{"cooling", "playing", "queued"})
	finished := revised(m, func(m *store.Match) { m.Finish(epoch.Add(time.Hour)) })
	s.commit(store.Batch{Changes: []store.Change{finished.After(m)}})
	s.equal(left(3*time.Hour), []string{"queued"})
}

func regionsRetire(s suite) {
	ctx := s.Context()
	key := store.KeyOf("ranked", "kr")
	must(s.store.Claim(ctx, store.RatingActor, ""))
	old, fence := must(s.store.Claim(ctx, key, "")), must(s.store.Claim(ctx, key, ""))
	lessons := []store.Lesson{{Key: key, Body: []byte("first")}, {Key: key, Body: []byte("last")}}
	s.commit(store.Batch{At: epoch, Fences: []store.Fence{fence}, Lessons: lessons})
	must(0, s.store.Retire(ctx, old))
	s.equal(must(s.store.Enrolled(ctx)), []store.Key{key})
	must(0, s.store.Retire(ctx, fence))
	s.equal(must(s.store.Enrolled(ctx)), []store.Key(nil))
	s.equal(string(must(s.store.Learned(ctx, key))), "last")

	s.compact(store.Horizon{Regions: time.Now().Add(time.Hour)})
	s.equal(must(s.store.Learned(ctx, key)), []byte(nil))
	if next := must(s.store.Claim(ctx, key, "")); next.Epoch <= fence.Epoch {
		s.Errorf("the epoch went from %d to %d", fence.Epoch, next.Epoch)
	}
}

func rulesHaveVersions(s suite) {
	s.equal(must(s.store.Rules(s.Context(), 0)), (*store.Rules)(nil))
	second := &store.Rules{Version: 2, Text: []byte("queues: {}"), Given: "digest"}
	s.commit(store.Batch{Rules: &store.Rules{Version: 1, Text: []byte("first")}})
	s.commit(store.Batch{Rules: second})
	if err := s.store.Commit(s.Context(), &store.Batch{Rules: second}); !errors.Is(err, store.ErrConflict) {
		s.Errorf("a version was taken twice: %v", err)
	}
	newer := []*store.Rules{must(s.store.Rules(s.Context(), 1)), must(s.store.Rules(s.Context(), 2))}
	s.equal(newer, []*store.Rules{second, nil})
}
