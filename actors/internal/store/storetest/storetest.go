// Package storetest is the one suite that every store passes.
package storetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// Run tests the stores that open returns, which must each be empty.
func Run(t *testing.T, open func(*testing.T) store.Store) {
	for name, test := range map[string]func(suite){
		"records come back whole":                     recordsComeBackWhole,
		"a conflict stores nothing":                   conflictStoresNothing,
		"a newer owner fences off the older":          newerOwnerFences,
		"lists filter and page":                       listsFilterAndPage,
		"the journal has no gaps":                     journalHasNoGaps,
		"compaction keeps what is live":               compactionKeepsLive,
		"one of many claims on a player succeeds":     oneClaimSucceeds,
		"a stale revision is named":                   staleRevisionIsNamed,
		"events keep the bodies of their time":        eventsKeepTheirBodies,
		"a matched ticket lasts as long as its match": matchedTicketIsHeld,
		"matches are found by player and time":        matchesAreFound,
		"the newest matches come first":               theNewestMatchesComeFirst,
		"tickets are found by player":                 ticketsAreFoundByPlayer,
		"tickets are in each of their queues":         ticketsAreInEachOfTheirQueues,
		"erased players are forgotten":                erasedPlayersAreForgotten,
		"barred players are listed":                   barredPlayersAreListed,
		"idle players expire":                         idlePlayersExpire,
		"regions retire, and keep their lessons":      regionsRetire,
		"rules take one version at a time":            rulesHaveVersions,
		"the last versions of the rules are kept":     lastVersionsAreKept,
		"sums are stored with their commit":           sumsFollowCommits,
		"sums are exact beside compactions":           sumsAreExactBesideCompactions,
		"history keeps the last changes":              historyKeepsTheLast,
		"deliveries take one revision at a time":      deliveriesHaveRevisions,
		"boards are in order":                         boardsAreInOrder,
		"leaderboards are ranked":                     leaderboardsAreRanked,
		"pools are kept with their ratings":           poolsAreKeptWithTheirRatings,
	} {
		t.Run(name, func(t *testing.T) { test(suite{t, open(t)}) })
	}
}

type suite struct {
	*testing.T
	store store.Store
}

var epoch = time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s suite) commit(b store.Batch) {
	s.Helper()
	if err := s.store.Commit(s.Context(), &b); err != nil {
		s.Fatal(err)
	}
}

func (s suite) equal(got, want any) {
	s.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		s.Errorf("-want +got:\n%s", diff)
	}
}

func ticket(id, region string, state domain.TicketState) *store.Ticket {
	t := &store.Ticket{Ticket: domain.Ticket{State: state, QueuedAt: epoch.Add(1)}}
	t.ID = id
	t.Queue = "Ranked"
	t.Region = region
	t.Players = []domain.Player{{ID: "p" + id, MMR: new(1500.5)}}
	if state.Final() {
		t.EndedAt = epoch.Add(time.Minute)
	}
	return t
}

func match(id string, state domain.MatchState) *store.Match {
	m := &store.Match{Match: domain.Match{
		ID:        id,
		Queue:     "Ranked",
		Region:    "kr",
		State:     state,
		MatchedAt: epoch.Add(time.Second),
	}}
	m.Teams = []domain.Team{{Players: []domain.Seat{{ID: "p" + id}}}}
	if !m.Live() {
		m.ReadyAt = epoch
	}
	if state == domain.MatchFinished {
		m.EndedAt = epoch.Add(time.Minute)
		m.Result = &domain.Result{Outcome: domain.OutcomeDraw, Leavers: []string{"p"}}
	}
	return m
}

func claim(stored *store.Player, id, ticket string) *store.Player {
	p := store.Revise(stored, id, epoch)
	p.Ticket = ticket
	return p
}

func (s suite) ticketIDs(f store.Filter) (ids []string) {
	for _, t := range must(s.store.ListTickets(s.Context(), f)) {
		ids = append(ids, t.ID)
	}
	return ids
}

func (s suite) matchIDs(f store.Filter) (ids []string) {
	for _, m := range must(s.store.ListMatches(s.Context(), f)) {
		ids = append(ids, m.ID)
	}
	return ids
}

func recordsComeBackWhole(s suite) {
	ctx := s.Context()
	odd := `'; DROP TABLE "tickets"; -- <é\>`
	t := ticket(odd, "kr", domain.TicketSearching)
	m := match(odd, domain.MatchFinished)
	p := claim(nil, odd, odd)
	t.Data = json.RawMessage(`{"a":"<\u0000\n","n":12345678901234567890}`)
	t.Standings = []store.Standing{{Rated: true, Protection: 1.5}}
	r := store.Rating{
		Player:   odd,
		Pool:     "Ranked",
		Rating:   domain.Rating{MMR: 1516.25, Uncertainty: 0.1, Games: 1},
		Score:    1515.95,
		Revision: 1,
	}
	s.commit(store.Batch{
		At:      epoch,
		Changes: []store.Change{t.After(nil), m.After(nil)},
		Players: []*store.Player{p},
		Ratings: []store.Rating{r},
	})
	s.equal(must(s.store.Tickets(ctx, "none", odd, odd)), []*store.Ticket{nil, t, t})
	s.equal(must(s.store.Matches(ctx, odd, "")), []*store.Match{m, nil})
	s.equal(must(s.store.Players(ctx, odd)), []*store.Player{p})
	s.equal(must(s.store.Ratings(ctx, odd)), []*store.Ratings{{Pools: []store.Rating{r}}})

	s.commit(store.Batch{
		Players:  []*store.Player{claim(p, odd, ""), claim(nil, "never", "")},
		Erasures: []store.Erasure{{Player: odd}, {Player: "never"}},
	})
	s.equal(must(s.store.Players(ctx, odd)), []*store.Player{nil})
	s.equal(must(s.store.Ratings(ctx, odd)), []*store.Ratings{nil})
	if err := s.store.Probe(ctx); err != nil || len(s.store.Secret()) < 16 {
		s.Errorf("probe: %v; secret of %d bytes", err, len(s.store.Secret()))
	}
}

func conflictStoresNothing(s suite) {
	first := claim(nil, "p", "a")
	s.commit(store.Batch{
		Changes: []store.Change{ticket("a", "kr", domain.TicketSearching).After(nil)},
		Players: []*store.Player{first},
	})
	s.commit(store.Batch{Players: []*store.Player{claim(first, "p", "a")}})
	fresh := ticket("b", "kr", domain.TicketSearching).After(nil)
	for name, b := range map[string]store.Batch{
		"taken id":       {Changes: []store.Change{fresh, ticket("a", "jp", domain.TicketSearching).After(nil)}},
		"unseen player":  {Changes: []store.Change{fresh}, Players: []*store.Player{claim(nil, "p", "b")}},
		"unseen deleted": {Changes: []store.Change{fresh}, Players: []*store.Player{claim(nil, "p", "")}},
		"stale player":   {Changes: []store.Change{fresh}, Players: []*store.Player{claim(first, "p", "b")}},
		"stale delete":   {Changes: []store.Change{fresh}, Players: []*store.Player{claim(first, "p", "")}},
		"gone player":    {Changes: []store.Change{fresh}, Players: []*store.Player{claim(claim(nil, "q", "x"), "q", "b")}},
	} {
		if err := s.store.Commit(s.Context(), &b); !errors.Is(err, store.ErrConflict) {
			s.Errorf("%s: got %v, want a conflict", name, err)
		}
	}
	s.equal(s.ticketIDs(store.Filter{}), []string{"a"})
	s.equal(len(must(s.store.Events(s.Context(), 0))), 1)
}

func newerOwnerFences(s suite) {
	ctx := s.Context()
	key := store.KeyOf("ranked", "kr")
	old := must(s.store.Claim(ctx, key, "one"))
	other := must(s.store.Claim(ctx, store.RatingActor, "one"))
	current := must(s.store.Claim(ctx, key, "two"))
	b := store.Batch{
		Fences:  []store.Fence{other, old},
		Changes: []store.Change{ticket("a", "kr", domain.TicketSearching).After(nil)},
	}
	if fenced, ok := errors.AsType[*store.FencedError](s.store.Commit(ctx, &b)); !ok || fenced.Key != key {
		s.Fatalf("got %v, want %v fenced", fenced, key)
	}
	s.equal(s.ticketIDs(store.Filter{}), []string(nil))
	b.Fences[1] = current
	s.commit(b)
}

func (s suite) fill() {
	for _, region := range []string{"jp", "kr", "na"} {
		must(s.store.Claim(s.Context(), store.KeyOf("ranked", region), ""))
	}
	c := ticket("c", "na", domain.TicketSearching)
	s.commit(store.Batch{At: epoch, Changes: []store.Change{
		ticket("d", "jp", domain.TicketAccepting).After(nil), ticket("a", "kr", domain.TicketSearching).After(nil),
		ticket("B", "KR", domain.TicketSearching).After(nil),
		c.After(nil),
		ticket("c", "na", domain.TicketMatched).After(c),
		match("m1", domain.MatchPlacing).After(nil),
		match("m2", domain.MatchReady).After(nil),
		match("m3", domain.MatchFinished).After(nil),
	}})
}

func listsFilterAndPage(s suite) {
	s.fill()
	s.equal(s.ticketIDs(store.Filter{}), []string{"B", "a", "c", "d"})
	s.equal(s.ticketIDs(store.Filter{After: "B", Limit: 2}), []string{"a", "c"})
	s.equal(s.ticketIDs(store.Filter{After: "d", Limit: 2, Backward: true}), []string{"c", "a"})
	s.equal(s.ticketIDs(store.Filter{Live: true}), []string{"B", "a", "d"})
	s.equal(s.ticketIDs(store.Filter{Key: store.KeyOf("ranked", "kr"), Live: true}), []string{"B", "a"})
	s.equal(s.ticketIDs(store.Filter{State: "matched"}), []string{"c"})
	s.equal(s.matchIDs(store.Filter{Key: store.KeyOf("ranked", "kr"), Live: true}), []string{"m1"})
	s.equal(s.matchIDs(store.Filter{ReadyBefore: epoch.Add(time.Hour)}), []string{"m2"})
	s.equal(s.matchIDs(store.Filter{ReadyBefore: epoch}), []string(nil))
	regions := must(s.store.Regions(s.Context()))
	s.equal(regions, []store.Key{{Queue: "ranked", Region: "JP"}, {Queue: "ranked", Region: "KR"}})
}

func journalHasNoGaps(s suite) {
	const writers, commits, size = 4, 10, 30
	var group sync.WaitGroup
	defer group.Wait()
	for w := range writers {
		group.Go(func() {
			for c := range commits {
				b := store.Batch{At: epoch}
				for i := range size {
					t := ticket(fmt.Sprint(w, "-", c*size+i), "kr", domain.TicketSearching)
					t.Detail = strings.Repeat("x", c*1000) // so that some commits span pages
					b.Changes = append(b.Changes, t.After(nil))
				}
				must(0, s.store.Commit(s.Context(), &b))
			}
		})
	}
	next := map[string]int{}
	for cursor := uint64(0); cursor < writers*commits*size; {
		events := must(s.store.Events(s.Context(), cursor))
		for _, e := range events[:min(len(events), 77)] { // so that reads start inside pages
			writer, number, _ := strings.Cut(e.Ticket.ID, "-")
			cursor++
			if e.Cursor != cursor || number != fmt.Sprint(next[writer]) || !e.At.Equal(epoch) {
				s.Fatalf("event %d is %d, of ticket %s at %v", cursor, e.Cursor, e.Ticket.ID, e.At)
			}
			next[writer]++
		}
	}
}

func compactionKeepsLive(s suite) {
	ctx := s.Context()
	compact := func(at time.Time) {
		must(0, s.store.Compact(ctx, store.Horizon{Tickets: at, Matches: at, Events: at}))
	}
	s.fill()
	compact(epoch)
	s.equal(len(must(s.store.Events(ctx, 0))), 8)
	s.equal(len(s.ticketIDs(store.Filter{})), 4)

	compact(epoch.Add(time.Hour))
	s.equal(s.ticketIDs(store.Filter{}), []string{"B", "a", "d"})
	s.equal(s.matchIDs(store.Filter{}), []string{"m1", "m2"})
	s.equal(len(must(s.store.Events(ctx, 8))), 0)
	s.commit(store.Batch{
		At:      epoch.Add(2 * time.Hour),
		Changes: []store.Change{ticket("c", "na", domain.TicketSearching).After(nil)},
	})
	oldest, latest, err := s.store.Cursors(ctx)
	s.equal([]any{oldest, latest, err}, []any{uint64(8), uint64(9), nil})
	s.equal(must(s.store.Events(ctx, 8))[0].Cursor, uint64(9))
	for _, cursor := range []uint64{0, 7, 10, 1 << 63} {
		if _, err := s.store.Events(ctx, cursor); !errors.Is(err, domain.ErrCursorExpired) {
			s.Errorf("after %d: got %v, want an expired cursor", cursor, err)
		}
	}
}

func oneClaimSucceeds(s suite) {
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			id := fmt.Sprint(i)
			b := store.Batch{
				Changes: []store.Change{ticket(id, "kr", domain.TicketSearching).After(nil)},
				Players: []*store.Player{claim(nil, fmt.Sprint("p", i%2), id), claim(nil, fmt.Sprint("p", 1-i%2), id)},
			}
			if err := s.store.Commit(s.Context(), &b); err != nil && !errors.Is(err, store.ErrConflict) {
				s.Error(err)
			}
		})
	}
	group.Wait()
	s.equal(s.ticketIDs(store.Filter{}), []string{must(s.store.Players(s.Context(), "p0"))[0].Ticket})
}
