package actors_test

import (
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// These are mistakes that other matchmakers have made.

// inEachSearch runs a test under both searches that form two teams.
func inEachSearch(t *testing.T, test func(*world)) {
	for _, search := range []string{"credit", "classic"} {
		t.Run(search, func(t *testing.T) { test(newWorld(t, actors.Options{Rules: rules("search: " + search)})) })
	}
}

func TestAPlayersSecondTicketIsRefused(t *testing.T) {
	w := newWorld(t, actors.Options{})
	w.solos(9, 1500)
	for _, region := range []string{"KR", "NA"} {
		second := w.ticket(1500, "sup")
		second.Region, second.Players[0].ID = region, "p1"
		busy, _ := errors.AsType[*domain.Error](refusal(w.create(second)))
		w.want([]any{busy.Code, busy.Player, busy.Ticket}, "[player_busy p1 t1]")
	}
	w.noMatch(time.Hour)
}

func TestTheSameTicketTwiceIsOneTicket(t *testing.T) {
	w := newWorld(t, actors.Options{})
	request := w.ticket(1500, "mid")
	request.Data = json.RawMessage(`{"a": 1, "b": 2}`)
	must(w.create(request))
	w.pass(time.Minute)
	request.Region, request.Data = "kr", json.RawMessage(`{"b":2,"a":1}`)
	again, created, err := w.CreateTicket(t.Context(), request)
	w.want([]any{again.QueuedAt, created, err, w.Waiting()}, []any{epoch, false, nil, 1})
	request.Players[0].MMR = nil
	w.wantRefusal(refusal(w.create(request)), domain.ErrTicketConflict)
}

func TestACancelRacingTheSearchWinsOrIsRefused(t *testing.T) {
	for round := range 40 {
		w := newWorld(t, actors.Options{})
		w.solos(10, 1500)
		var cancel sync.WaitGroup
		var err error
		cancel.Go(func() { _, err = w.CancelTicket(t.Context(), "t10") })
		for range round {
			runtime.Gosched()
		}
		matches := w.pass(time.Second)
		if cancel.Wait(); err == nil {
			w.want(len(matches), 0)
			w.wantState(1, 9, domain.TicketSearching)
		} else {
			w.wantRefusal(err, domain.ErrAlreadyMatched)
			w.wantState(1, 10, domain.TicketMatched)
		}
	}
}

func heapBytes() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestAFloodOfCancelsLeavesNothingBehind(t *testing.T) {
	count := 100_000
	if testing.Short() {
		count = 30_000 // the scratch memory that stays is some 4 MB, whatever the count
	}
	w := newWorld(t, actors.Options{Rules: rules("autofill: false, rating: none"), KeepEvents: time.Minute})
	before := heapBytes()
	arrivals := make([]domain.Arrival, count)
	for i := range arrivals {
		arrivals[i] = domain.Arrival{TicketRequest: w.ticket(float64(i%3000), "mid"), QueuedAt: epoch, CancelAt: epoch.Add(2 * time.Second)}
	}
	must(w.Advance(t.Context(), epoch.Add(time.Second), arrivals))
	w.want(w.Waiting(), count)
	full := heapBytes()

	w.noMatch(time.Minute)
	w.want(w.player("p1").LastSearch.State, domain.TicketCancelled)
	w.noMatch(2 * time.Hour) // a last search is kept for as long as matches are
	view := must(w.Region(t.Context(), "", "KR"))
	tickets, _, err := w.Tickets(t.Context(), actors.Filter{})
	w.want([]any{w.Waiting(), view.Tickets, view.Plane.Bands, len(view.Plane.Cells), len(tickets), err}, "[0 0 0 0 0 <nil>]")
	w.wantRefusal(refusal(w.Player(t.Context(), "p1")), domain.ErrNotFound)
	if after := heapBytes(); after-before > (full-before)/8 {
		t.Errorf("the heap went from %d to %d bytes, and back only to %d", before, full, after)
	}
}

func TestATimedOutTicketStaysOut(t *testing.T) {
	inEachSearch(t, func(w *world) {
		w.solos(1, 1500)
		w.noMatch(15 * time.Minute)
		w.solos(9, 1500)
		w.noMatch(time.Minute)
		late := w.get("t1")
		w.want([]any{late.State, late.Reason, late.Detail}, "[timed_out too_few_players Few players near this rating and ping are searching: 1 of the 10 needed.]")
	})
}

func TestFailedPlacementKeepsEveryonesWait(t *testing.T) {
	tried := make(chan string, 100)
	w := newWorld(t, actors.Options{Place: func(_ context.Context, m domain.Match) (json.RawMessage, error) {
		tried <- m.ID
		return nil, errors.New("no servers")
	}})
	w.solos(10, 1500)
	first := w.oneMatch(time.Second)
	w.want([]string{<-tried, <-tried}, []string{first.ID, first.ID})
	w.wantState(1, 10, domain.TicketPlacing)
	w.wantRefusal(refusal(w.CancelTicket(t.Context(), "t1")), domain.ErrAlreadyMatched)

	w.noMatch(2 * time.Minute)
	w.want([]any{w.get("t1").State, w.get("t1").Reason, w.get("t2").LastAbort.Reason}, "[cancelled requested placement_failed]")
	w.wantState(2, 10, domain.TicketSearching)
	w.want(must(w.Explain(t.Context(), "t2")).Reason, domain.ReasonPlacementFailed)
	w.queue(1500, "top")

	second, aborted := w.oneMatch(time.Minute), must(w.Match(t.Context(), first.ID))
	w.want([]any{aborted.State, aborted.Reason, second.ID != first.ID}, "[aborted placement_failed true]")
	for _, seat := range seats(second) {
		if seat.ID != "p11" {
			w.want(seat.WaitS, second.MatchedAt.Sub(epoch).Seconds())
		}
	}
}

func TestOnlyTheDeclinerIsPenalised(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("ready_check: 10s")})
	w.solos(10, 1500)
	m := w.oneMatch(time.Second)
	must(w.Accept(t.Context(), "t1", "p1", m.ID))
	for range 2 {
		w.want(must(w.Decline(t.Context(), "t10", "p10", m.ID)).Reason, domain.ReasonDeclined)
	}
	w.wantState(1, 9, domain.TicketSearching)
	for _, seat := range seats(m) {
		w.want(w.player(seat.ID).PenalisedUntil.IsZero(), seat.ID != "p10")
	}
	w.wantRefusal(refusal(w.Accept(t.Context(), "t2", "p2", m.ID)), domain.ErrStaleMatch)
}

func TestFiveDuosNeedTwoSolos(t *testing.T) {
	inEachSearch(t, func(w *world) {
		for i := range 5 {
			w.queue(1500, roles[i], roles[(i+1)%5])
		}
		w.noMatch(10 * time.Minute)
		w.want(must(w.Explain(t.Context(), "t1")).Reason, domain.ReasonPartySizes)
		w.solos(2, 1500)
		w.want(w.oneMatch(time.Minute).EvenParties(), true)
		w.want(w.Waiting(), 1)
	})
}

func TestARingOfDuosPlaysWithSomeoneOffRole(t *testing.T) {
	inEachSearch(t, func(w *world) {
		for _, picks := range [][]string{{"top", "jgl"}, {"jgl", "mid"}, {"mid", "top"}, {"bot", "sup"}, {"bot"}, {"sup"}} {
			w.queue(1500, picks...)
		}
		w.want(slices.ContainsFunc(seats(w.oneMatch(time.Minute)), func(s domain.Seat) bool { return s.Fit != domain.FitPrimary }), true)
	})
}

func TestAStrongDuoStaysTogether(t *testing.T) {
	inEachSearch(t, func(w *world) {
		w.queue(2200, "top", "jgl")
		w.solos(8, 1300)
		m := w.oneMatch(15 * time.Minute)
		first, _ := seatOf(m, "p1")
		second, _ := seatOf(m, "p2")
		w.want(first >= 0 && first == second, true)
	})
}

func TestTenNewcomersPlay(t *testing.T) {
	inEachSearch(t, func(w *world) {
		for i := range 10 {
			request := w.ticket(0, roles[i%5])
			request.Players[0].MMR = nil
			must(w.create(request))
		}
		team := w.oneMatch(time.Second).Teams[0]
		w.want([]float64{team.MMR, team.WinChance}, "[1500 0.5]")
	})
}

func TestTwoFarGroupsDoNotPlayAtOnce(t *testing.T) {
	inEachSearch(t, func(w *world) {
		w.solos(5, 1000)
		w.solos(5, 1800)
		w.noMatch(2 * time.Minute)
		why := must(w.Explain(t.Context(), "t1"))
		w.want([]any{why.InReach, why.ShutOutByMMR, why.MMRWindow, why.UnfilledSeats}, []any{4, 5, 650, roles})
	})
}

func TestAnOutlierDelaysNobody(t *testing.T) {
	w := newWorld(t, actors.Options{})
	for range 40 { // more than the classic search has anchors
		w.queue(100, "mid", "top")
	}
	for range 16 {
		w.solos(10, 1500)
		if m := w.oneMatch(time.Minute); seats(m)[0].WaitS > 1 {
			t.Fatalf("they waited %v s", seats(m)[0].WaitS)
		}
	}
	w.want([]any{w.get("t1").State, w.get("t1").Reason}, "[timed_out party_sizes]")
}

func TestStatisticsTellTicketsFromPlayers(t *testing.T) {
	w := newWorld(t, actors.Options{})
	for range 3 {
		w.queue(1500, "mid", "top")
	}
	w.queue(2500, "jgl")
	q := must(w.Queues(t.Context()))[0]
	w.want([]any{q.Tickets, q.Players, q.Regions[0].Players, q.Regions[0].ShortRoles}, "[4 7 7 [bot sup jgl]]")
}
