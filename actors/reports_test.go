package actors_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

func summedWorld(t *testing.T, keys string) *world {
	return newWorld(t, actors.Options{Rules: rules(keys), Store: store.Wrap(store.NewMemory(true))})
}

func (w *world) report(q domain.ReportQuery) domain.Report { return must(w.Report(w.Context(), q)) }

// wantRows takes a line for each hour: its start, and then its counts that are not zero.
func (w *world) wantRows(q domain.ReportQuery, want ...string) {
	w.Helper()
	var got []string
	for _, r := range w.report(q).Rows {
		line := r.Start.Format("Jan 2 15h")
		counts := []int{r.Tickets, r.Cancelled, r.TimedOut, r.Matches, r.Given, r.Aborted, r.Players, r.Results}
		for i, name := range []string{"tickets", "cancelled", "timed_out", "matches", "given", "aborted", "players", "results"} {
			if counts[i] != 0 {
				line += fmt.Sprintf(" %s=%d", name, counts[i])
			}
		}
		got = append(got, line)
	}
	w.want(got, want)
}

func (w *world) wantNear(got *float64, want, share float64) {
	w.Helper()
	if got == nil {
		w.Errorf("got no figure, want %v", want)
	} else if math.Abs(*got-want) > share*want+0.001 {
		w.Errorf("got %v, want %v", *got, want)
	}
}

func TestEachThingCountsInTheHourThatItHappened(t *testing.T) {
	w := summedWorld(t, "team_size: 1, timeout: 10m")
	w.pass(55 * time.Minute)
	w.queue(100, "")
	w.queue(4900, "")
	must(w.create(w.get("t2").TicketRequest)) // a repeat
	must(w.CancelTicket(t.Context(), "t2"))
	must(w.CancelTicket(t.Context(), "t2"))
	w.pass(48 * time.Hour)
	must(w.give(givenMatch("m", []string{"a"}, []string{"b"})))

	all := []string{"Jan 1 00h tickets=2 cancelled=1", "Jan 1 01h timed_out=1", "Jan 3 00h matches=1 given=1"}
	w.wantRows(domain.ReportQuery{Queue: " Ranked", Region: "kr"}, all...)
	w.wantRows(domain.ReportQuery{By: domain.ByDay}, "Jan 1 00h tickets=2 cancelled=1 timed_out=1", all[2])
	w.wantRows(domain.ReportQuery{Since: epoch.Add(119 * time.Minute)}, all[1:]...)
	w.wantRows(domain.ReportQuery{Until: epoch.Add(time.Hour)}, all[0])
	w.wantRows(domain.ReportQuery{Until: epoch.Add(time.Hour + 1)}, all[:2]...)
	total := w.report(domain.ReportQuery{}).Total
	w.want([]any{total.WaitP50S, total.TeamGap, total.End}, []any{nil, nil, epoch.Add(49 * time.Hour)})

	w.pass(88*24*time.Hour + 5*time.Minute)
	w.wantRows(domain.ReportQuery{Since: epoch}, all[1:]...)
}

func TestAReportHasTheWaitsAndQualityOfMatchesAsTheyStarted(t *testing.T) {
	w := summedWorld(t, "roles: [mid, sup], patience: 1ms")
	w.queue(1500, "mid")
	w.queue(1520, "mid")
	w.queue(1510, "sup")
	w.pass(100 * time.Second)
	w.queue(1560, "mid/sup")
	m := w.oneMatch(30 * time.Second)
	_, first := seatOf(m, "p1")
	_, last := seatOf(m, "p4")
	got := w.report(domain.ReportQuery{}).Total
	w.wantNear(got.WaitP90S, first.WaitS, 0.022)
	w.wantNear(got.WaitMeanS, (3*first.WaitS+last.WaitS)/4, 0)
	w.wantNear(got.PrimaryPct, 75, 0)

	w.pass(time.Hour)
	must(w.Backfill(t.Context(), m.ID, []string{"p4"}, 0))
	w.queue(1480, "sup")
	w.pass(30 * time.Second)
	w.wantRows(domain.ReportQuery{}, "Jan 1 00h tickets=4 matches=1 players=4", "Jan 1 01h tickets=1 players=1")
	got = w.report(domain.ReportQuery{}).Total
	w.wantNear(got.MMRSpread, 60, 0)
	w.wantNear(got.TeamGap, m.TeamGap(), 0)
}

func TestAnAbortedMatchCountsInNoWait(t *testing.T) {
	w := summedWorld(t, "team_size: 1, ready_check: 1m, timeout: 5h")
	w.queue(1500, "")
	w.queue(1500, "")
	m := w.oneMatch(time.Second)
	must(w.Decline(t.Context(), "t2", "p2", m.ID))
	w.wantRows(domain.ReportQuery{}, "Jan 1 00h tickets=2 cancelled=1 aborted=1")

	w.queue(1500, "")
	m = w.oneMatch(time.Second)
	must(w.Accept(t.Context(), "t1", "p1", m.ID))
	must(w.Accept(t.Context(), "t3", "p3", m.ID))
	w.wantRows(domain.ReportQuery{}, "Jan 1 00h tickets=3 cancelled=1 matches=1 aborted=1 players=2")

	w.pass(time.Hour)
	must(w.AbortMatch(t.Context(), m.ID, []string{"p3"}, true))
	w.wantRows(domain.ReportQuery{}, "Jan 1 00h tickets=3 cancelled=1 aborted=1", "Jan 1 01h tickets=1 aborted=1")
	w.want(w.report(domain.ReportQuery{}).Total.WaitP99S, nil)
}

func TestOnlyAMatchsLatestResultCounts(t *testing.T) {
	w := summedWorld(t, "team_size: 1, rating: elo, patience: 1ms")
	w.queue(1540, "")
	w.queue(1500, "")
	m := w.oneMatch(time.Minute)
	favourite, _ := seatOf(m, "p1")
	w.pass(25 * time.Hour) // it is void by now
	w.want(w.report(domain.ReportQuery{}).Calibration, "[]")

	for range 2 {
		must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: &favourite}))
	}
	w.wantRows(domain.ReportQuery{}, "Jan 1 00h tickets=2 matches=1 players=2 results=1")
	w.wantNear(w.report(domain.ReportQuery{}).Total.FavouriteWonPct, 100, 0)

	must(w.ReplaceResult(t.Context(), m.ID, domain.Result{Winner: new(1 - favourite)}))
	bins := w.report(domain.ReportQuery{}).Calibration
	w.want([]any{len(bins), bins[0].Results}, "[1 1]")
	w.wantNear(bins[0].FavouriteWonPct, 0, 0)
	w.wantNear(bins[0].FavouriteExpectedPct, 100*m.Teams[favourite].WinChance, 0)

	must(w.ReplaceResult(t.Context(), m.ID, domain.Result{Outcome: domain.OutcomeVoid}))
	w.wantRows(domain.ReportQuery{}, "Jan 1 00h tickets=2 matches=1 players=2")
}

func TestAGivenMatchHasAFavouriteUnlessItIsUnrated(t *testing.T) {
	w := summedWorld(t, "team_size: 1")
	for id, rated := range map[string]*bool{"final": nil, "friendly": new(false)} {
		request := givenMatch(id, []string{id + "1"}, []string{id + "2"})
		request.Rated = rated
		request.Teams[0].Players[0].MMR = new(2000.0)
		must(w.give(request))
		must(w.ReportResult(t.Context(), id, domain.Result{Winner: new(0)}))
	}
	w.wantRows(domain.ReportQuery{}, "Jan 1 00h matches=2 given=2 results=1")
}

func TestSumsAndVersionsOutlastARestartWithOtherRules(t *testing.T) {
	ctx, kept := t.Context(), store.Wrap(store.NewMemory(true))
	var w world
	var report domain.Report
	for tickets, keys := range []string{"team_size: 2", "team_size: 3", "team_size: 4"} {
		engine := must(actors.Start(ctx, actors.Options{Rules: rules(keys), Store: kept, Logger: quiet}))
		for range tickets {
			if _, _, err := engine.CreateTicket(ctx, w.ticket(1500, "")); err != nil {
				t.Error(err)
			}
		}
		if size := must(engine.RulesAt(ctx, 1)).Queues["ranked"].TeamSize; size != 2 {
			t.Errorf("version 1 has teams of %d", size)
		}
		report = must(engine.Report(ctx, domain.ReportQuery{By: domain.ByRulesVersion}))
		must(0, engine.Close())
	}
	var got []int
	for _, row := range report.Rows {
		got = append(got, row.RulesVersion, row.Tickets)
	}
	if fmt.Sprint(got, report.Total.RulesVersions, len(report.RulesChanges)) != "[2 1 3 2] [2 3] 2" {
		t.Errorf("got %+v", report)
	}
}

func TestATicketCountsInEachOfItsQueues(t *testing.T) {
	both := must(domain.ParseRules([]byte("queues: {duel: {team_size: 1}, doubles: {team_size: 2}}")))
	w := newWorld(t, actors.Options{Rules: both, Store: store.Wrap(store.NewMemory(true))})
	for _, mmr := range []float64{1500, 1500, 4000} {
		request := w.ticket(mmr, "")
		request.Queues = []string{"doubles", "duel"}
		must(w.create(request))
	}
	w.oneMatch(5 * time.Second)
	must(w.CancelTicket(t.Context(), "t3"))
	w.wantRows(domain.ReportQuery{Queue: "duel"}, "Jan 1 00h tickets=3 cancelled=1 matches=1 players=2")
	w.wantRows(domain.ReportQuery{Queue: "doubles"}, "Jan 1 00h tickets=3 cancelled=1")
}

func TestAReplayKeepsNoSums(t *testing.T) {
	w := newWorld(t, actors.Options{})
	w.wantRefusal(refusal(w.Report(t.Context(), domain.ReportQuery{})), domain.ErrInvalid)
}
