package actors_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func TestATicketGoesThroughEveryStep(t *testing.T) {
	w := newWorld(t, actors.Options{
		Rules: rules("team_size: 1, ready_check: 10s"),
		Place: func(context.Context, domain.Match) (json.RawMessage, error) {
			return json.RawMessage(`"server-1"`), nil
		},
	})
	w.solos(2, 1500)
	watch := must(w.WatchTicket(t.Context(), "t1"))
	defer watch.Close()
	m := w.oneMatch(time.Second)
	w.wantRefusal(refusal(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: new(0)})), domain.ErrWrongState)
	for _, n := range []string{"1", "1", "2", "2"} {
		must(w.Accept(t.Context(), "t"+n, "p"+n, m.ID))
	}
	for _, want := range []string{"ticket.searching [] ", "ticket.accepting [] ", "ticket.accepting [p1] ", "ticket.placing [] ", `ticket.matched [] "server-1"`} {
		e := must(watch.Next(t.Context()))
		w.want(fmt.Sprintf("%s %v %s", e.Type(), e.Ticket.Accepted, e.Ticket.Connection), want)
	}
	w.want(refusal(watch.Next(t.Context())), io.EOF)
	w.want([]string{w.player("p1").TicketID, w.player("p1").MatchID}, []string{"", m.ID})

	w.pass(24*time.Hour + time.Minute)
	w.want(must(w.Match(t.Context(), m.ID)).Result.Outcome, domain.OutcomeVoid)
	w.want(w.player("p1").MatchID, "")
	w.wantRefusal(refusal(w.Subscribe(t.Context(), 0)), domain.ErrCursorExpired)
	w.pass(61 * time.Minute)
	w.wantRefusal(refusal(w.Match(t.Context(), m.ID)), domain.ErrNotFound)
}

func TestSilenceEarnsACooldownThatGrowsAndIsForgotten(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("teams: 1, team_size: 2, ready_check: 10s")})
	duo := w.ticket(1500, "", "")
	for i, step := range []struct{ cooldown, then time.Duration }{{30 * time.Second, 0}, {time.Minute, 0}, {2 * time.Minute, 25 * time.Hour}, {30 * time.Second, 0}} {
		duo.ID = fmt.Sprint("try", i)
		must(w.create(duo))
		m := w.oneMatch(time.Second)
		must(w.Accept(t.Context(), duo.ID, "p1", m.ID))
		w.pass(m.AcceptBy.Sub(w.Now()))
		w.want([]any{w.get(duo.ID).Reason, w.player("p1").PenalisedUntil.IsZero(), w.player("p2").PenalisedUntil.Sub(w.Now())}, []any{"no_answer", true, step.cooldown})
		duo.ID = "early"
		w.wantRefusal(refusal(w.create(duo)), domain.ErrPenalised)
		w.pass(step.cooldown + step.then)
	}
}

func (w *world) mmr(player string) float64 { return w.player(player).Ratings["ranked"].MMR }

func TestAResultCountsOnceAndMovesStoredRatings(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1, rating: elo")})
	must(0, w.SetRating(t.Context(), "p1", "ranked", domain.Rating{MMR: 1900}))
	w.solos(2, 1500) // p1 is matched at 1500 and rated at 1900
	m := w.oneMatch(time.Second)
	winner, _ := seatOf(m, "p2")
	for range 2 {
		w.want(len(must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: &winner}))), 2)
		w.want(fmt.Sprintf("%.2f %.2f", w.mmr("p1"), w.mmr("p2")), "1870.91 1529.09")
	}
	w.want([]any{w.player("p2").Ratings["ranked"].Games, w.player("p2").RecentChanges[0].MatchID}, []any{1, m.ID})
	w.wantRefusal(refusal(w.ReportResult(t.Context(), m.ID, domain.Result{Outcome: domain.OutcomeDraw})), domain.ErrResultConflict)
	w.wantRefusal(refusal(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: new(2)})), domain.ErrInvalid)

	must(0, w.SetRules(t.Context(), must(domain.ParseRules([]byte("queues: {casual: {team_size: 1, rating: openskill, rating_pool: ranked}}")))))
	for _, id := range []string{"p1", "p2"} {
		ticket := must(w.create(domain.TicketRequest{Region: "KR", Players: []domain.Player{{ID: id}}}))
		w.want(*ticket.Players[0].MMR, w.mmr(id))
	}
	m = w.oneMatch(10 * time.Minute)
	favourite, _ := seatOf(m, "p1")
	must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: &favourite}))
	after := w.player("p1").Ratings["ranked"]
	w.want([]any{m.Teams[favourite].WinChance > 0.55, after.MMR > 1950, after.Uncertainty > 0, after.Games}, "[true true true 2]")
}

func TestALateResultDoesNotBringAnErasedPlayerBack(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 2")})
	w.solos(4, 1500)
	m := w.oneMatch(time.Second)
	again := func(player string) domain.Ticket {
		return must(w.create(domain.TicketRequest{Region: "KR", Players: []domain.Player{{ID: player, MMR: new(1000.0)}}}))
	}
	queued := again("p1")
	must(0, w.ErasePlayer(t.Context(), "p1"))
	must(0, w.ErasePlayer(t.Context(), "p2"))
	again("p2")
	w.want(w.get(queued.ID).Reason, domain.ReasonPlayerErased)
	w.want(len(must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: new(0)}))), 2)
	w.wantRefusal(refusal(w.Player(t.Context(), "p1")), domain.ErrNotFound)
	w.want(w.player("p2").Ratings, "map[]")
}

func TestWhoeverWasOffRoleIsSparedNextTime(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("teams: 1, roles: [mid, sup]")})
	last := ""
	for range 6 {
		for _, id := range []string{"a", "b"} {
			must(w.create(domain.TicketRequest{Region: "KR", Players: []domain.Player{{ID: id, PrimaryRole: "mid", SecondaryRole: "sup"}}}))
		}
		support := seats(w.oneMatch(time.Minute))[1].ID
		w.want([]bool{support != last, w.player(support).Protection > 0}, "[true true]")
		last = support
	}
}

func TestNewRulesKeepTicketsOrSayWhyNot(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: must(domain.ParseRules([]byte("queues: {ranked: {}, duel: {team_size: 1, ready_check: 1m}}")))})
	for _, picks := range [][]string{{"mid"}, {"top"}, {"mid", "mid"}} {
		r := w.ticket(1500, picks...)
		r.Queue = "ranked"
		must(w.create(r))
	}
	for range 2 {
		r := w.ticket(1500, "")
		r.Queue = "duel"
		must(w.create(r))
	}
	m := w.oneMatch(time.Second)
	w.wantRefusal(w.SetRules(t.Context(), domain.Rules{}), domain.ErrInvalid)
	must(0, w.SetRules(t.Context(), must(domain.ParseRules([]byte("queues: {Ranked: {roles: [Mid], regions: [kr]}}")))))
	w.want([]domain.Reason{w.get("t2").Reason, w.get("t3").Reason, w.get("t5").Reason, must(w.Match(t.Context(), m.ID)).Reason},
		"[rules_changed rules_changed queue_removed queue_removed]")
	w.queue(1500, "mid")
	m = w.oneMatch(time.Second)
	_, seat := seatOf(m, "p1")
	w.want([]any{m.Queue, m.Region, seat.Role, seat.Fit, seat.WaitS}, "[Ranked kr Mid primary 2]")
}

func TestAnEngineResumesFromItsStore(t *testing.T) {
	options := actors.Options{Rules: rules("team_size: 1, ready_check: 10s"), Store: store.Wrap(store.NewMemory(true))}
	before := newWorld(t, options)
	before.solos(2, 1500)
	before.queue(4000, "")
	m := before.oneMatch(time.Second)
	must(before.Accept(t.Context(), "t1", "p1", m.ID))
	must(0, before.Close())
	before.wantRefusal(refusal(before.create(before.ticket(1500, ""))), domain.ErrUnavailable)

	w := newWorld(t, options)
	must(w.Accept(t.Context(), "t2", "p2", m.ID))
	w.wantState(1, 2, domain.TicketMatched)
	w.wantState(3, 3, domain.TicketSearching)
	w.want(w.Waiting(), 1)
}

func TestLimitsRefuseByName(t *testing.T) {
	w := newWorld(t, actors.Options{MaxWaiting: domain.MaxRegions + 1})
	in := func(region int) error {
		r := w.ticket(1500, "mid")
		r.Region = fmt.Sprint("r", region)
		return refusal(w.create(r))
	}
	for region := range domain.MaxRegions {
		must(0, in(region))
	}
	w.want(in(-1), `region: "R-1" would be one more than the limit of 256 regions a queue`)
	must(0, in(0))
	w.want(in(0), "the limit of 257 waiting tickets is reached")
}

func TestNarrowingShrinksItsBoundUntilTheGoalOrTheDeadline(t *testing.T) {
	const keys = "teams: 1, max_party: 1, roles: [a, b], search: narrowing, mmr_window: {start: 1000}"
	provisional := func(w *world) []string { return must(w.Region(t.Context(), "", "KR")).Provisional }
	w := newWorld(t, actors.Options{Rules: rules(keys)})
	w.queue(1000, "a")
	for _, mmr := range []float64{1401, 1300, 1227, 1226, 1090} {
		w.queue(mmr, "b")
	}
	w.noMatch(0)
	w.want(provisional(w), "[t1 t3]") // the bound is now (90-10)/3 + 300*2/3, cut to 226
	w.noMatch(time.Second)
	w.want(provisional(w), "[t1 t5]")
	must(w.CancelTicket(t.Context(), "t5"))
	w.noMatch(time.Second)
	w.want(provisional(w), "[t1 t3]")
	w.want(seats(w.oneMatch(time.Second))[1].Ticket, "t6")

	for measure, wait := range map[string]float64{"range": 60, "stddev": 0} {
		w = newWorld(t, actors.Options{Rules: rules(keys + ", narrowing: {measure: " + measure + "}")})
		w.queue(1000, "a/b")
		w.queue(1000, "a/b") // second picks do not count
		w.queue(1150, "b")
		seat := seats(w.oneMatch(time.Minute))[1]
		w.want([]any{seat.Ticket, seat.WaitS}, []any{"t3", wait})
	}
}

func TestAScarceRoleIsFoundPastTheNearestTickets(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("autofill: false")})
	for i := range 3000 {
		w.queue(1480+float64(i)/100, roles[i%4])
	}
	w.queue(1479, "sup")
	w.noMatch(5 * time.Second)
	why := must(w.Explain(t.Context(), "t1500"))
	w.want([]any{why.Reason, why.UnfilledSeats, why.InReach}, "[missing_roles [sup] 3000]")
	w.queue(1511, "sup")
	w.oneMatch(5 * time.Second)
}

func TestAPlayerFirstSeenByARegionWhoseTimeIsAheadIsRated(t *testing.T) {
	kept := store.NewMemory(true)
	ahead := store.Revise(nil, "p1", epoch.Add(time.Minute))
	ahead.Match = "earlier"
	must(0, kept.Commit(t.Context(), &store.Batch{Players: []*store.Player{ahead}}))
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1"), Store: store.Wrap(kept)})
	w.solos(2, 1500)
	must(w.ReportResult(t.Context(), w.oneMatch(time.Second).ID, domain.Result{Winner: new(0)}))
	w.want(w.player("p1").Ratings["ranked"].Games, 1)
}
