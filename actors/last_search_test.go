package actors_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/actors/store/sqlite"
	"github.com/muster/muster/domain"
)

// lastSearch is a player's as one line, with its end counted from the epoch.
func (w *world) lastSearch(player string) string {
	last := w.player(player).LastSearch
	if last == nil {
		return "none"
	}
	line := fmt.Sprintf("%s %s/%s %s %s after %vs at %v",
		last.TicketID, last.Queue, last.Region, last.State, last.Reason, last.WaitS, last.EndedAt.Sub(epoch))
	return strings.Join(strings.Fields(line), " ")
}

func TestALastSearchOutlastsItsTicketAndARestart(t *testing.T) {
	folder := t.TempDir()
	open := func() (*world, *actors.Store) {
		kept := must(sqlite.Open(folder))
		t.Cleanup(func() { _ = kept.Close() })
		options := actors.Options{Rules: rules("team_size: 1, timeout: 20s"), Store: kept, KeepMatches: 24 * time.Hour}
		return newWorld(t, options), kept
	}
	w, kept := open()
	w.queue(1500, "")
	w.queue(3000, "")
	w.queue(4500, "")
	w.noMatch(2 * time.Second)
	w.queue(1500, "")
	m := w.oneMatch(3 * time.Second)
	must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: new(0)}))
	w.want(w.lastSearch("p2"), "none")
	must(w.CancelTicket(t.Context(), "t2"))
	w.noMatch(time.Minute)
	timedOut := w.get("t3")
	must(0, errors.Join(w.Close(), kept.Close()))

	w, _ = open()
	w.noMatch(23 * time.Hour)
	w.wantRefusal(refusal(w.Ticket(t.Context(), "t3")), domain.ErrNotFound)
	w.want(w.lastSearch("p1"), "t1 ranked/KR matched after 2s at 2s")
	w.want(w.player("p1").LastSearch.MatchID, m.ID)
	w.want(w.lastSearch("p2"), "t2 ranked/KR cancelled requested after 5s at 5s")
	w.want(w.lastSearch("p3"), "t3 ranked/KR timed_out "+string(timedOut.Reason)+" after 20s at 20s")
	w.want(w.player("p3").LastSearch.Detail, timedOut.Detail)

	must(0, w.SetCooldown(t.Context(), "p2", "", w.Now().Add(48*time.Hour)))
	w.noMatch(2 * time.Hour)
	w.want([]string{w.lastSearch("p1"), w.lastSearch("p2")}, "[none none]")
	w.wantRefusal(refusal(w.Player(t.Context(), "p3")), domain.ErrNotFound)
}

func TestALastSearchIsTheLatestThatEnded(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1")})
	again := w.ticket(1500, "")
	must(w.create(again))
	must(w.CancelTicket(t.Context(), "t1"))
	again.ID = "again"
	must(w.create(again))
	w.want(w.lastSearch("p1"), "t1 ranked/KR cancelled requested after 0s at 0s")
	w.queue(1500, "")
	m := w.oneMatch(time.Second)
	w.want(w.lastSearch("p1"), "again ranked/KR matched after 0s at 0s")
	must(w.AbortMatch(t.Context(), m.ID, nil, false))
	w.want(w.lastSearch("p1"), "again ranked/KR matched dodged after 0s at 0s")

	for _, id := range []string{"custom", "rematch"} {
		team := func(player string) domain.GivenTeam {
			return domain.GivenTeam{Players: []domain.GivenPlayer{{Player: domain.Player{ID: player}}}}
		}
		given := domain.MatchRequest{ID: id, Region: "KR", Teams: []domain.GivenTeam{team("p1"), team("guest")}}
		_, _, err := w.CreateMatch(t.Context(), given)
		w.want(err, nil)
		w.want([]string{w.lastSearch("p1"), w.lastSearch("guest")}, "[again ranked/KR matched dodged after 0s at 0s none]")
	}
}

func TestAPlayerWhoIsTakenOffATicketHasEndedASearch(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 2")})
	party := w.queue(1500, "", "")
	w.noMatch(3 * time.Second)
	must(w.SetPlayers(t.Context(), party.ID, party.Players[:1]))
	w.want([]string{w.lastSearch("p1"), w.lastSearch("p2")}, "[none t1 ranked/KR cancelled requested after 3s at 3s]")
}

func TestNoLastSearchIsLeftOfAnErasedPlayer(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 2, ready_check: 10s")})
	w.queue(1500, "", "")
	w.queue(1500, "", "")
	m := w.oneMatch(time.Second)
	must(w.Decline(t.Context(), "t1", "p2", m.ID))
	for _, id := range []string{"p2", "p3"} {
		must(0, w.ErasePlayer(t.Context(), id))
		w.wantRefusal(refusal(w.Player(t.Context(), id)), domain.ErrNotFound)
	}
	w.want(w.lastSearch("p1"), "t1 ranked/KR cancelled declined after 1s at 1s")
	w.want(w.lastSearch("p4"), "t3 ranked/KR cancelled player_erased after 1s at 1s")
	if text := must(json.Marshal(w.player("p1"))); strings.Contains(string(text), "p2") {
		t.Errorf("a mate's record names the erased player: %s", text)
	}
}

func TestNoLastSearchNamesAMateWhomNewRulesRefused(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 2")})
	party := w.ticket(1500, "", "")
	for i, level := range []float64{40, 10} {
		party.Players[i].Tags = map[string]domain.Tag{"level": {Number: &level}}
	}
	must(w.create(party))
	must(0, w.SetRules(t.Context(), rules(`team_size: 2, constraints: [{each: "player.tags.level >= 30"}]`)))
	w.noMatch(time.Second)
	if detail := w.get("t1").Detail; !strings.Contains(detail, "p2") {
		t.Fatalf("the ticket does not say who was refused: %s", detail)
	}
	must(0, w.ErasePlayer(t.Context(), "p2"))
	w.want(w.player("p1").LastSearch.Reason, domain.ReasonRulesChanged)
	if text := must(json.Marshal(w.player("p1"))); strings.Contains(string(text), "p2") {
		t.Errorf("a mate's record names the erased player: %s", text)
	}
}

func TestACooldownAndItsMatchNameTheCause(t *testing.T) {
	acceptAll := func(w *world, m *domain.Match) {
		must(w.Accept(w.Context(), "t1", "p1", m.ID))
		must(w.Accept(w.Context(), "t2", "p2", m.ID))
	}
	for reason, test := range map[domain.Reason]struct {
		offend func(*world, *domain.Match)
		named  string // at fault, and dropouts
	}{
		domain.ReasonDeclined: {func(w *world, m *domain.Match) {
			must(w.Decline(w.Context(), "t1", "p1", m.ID))
		}, "[p1] [p1 declined]"},
		domain.ReasonNoAnswer: {func(w *world, m *domain.Match) {
			must(w.Accept(w.Context(), "t2", "p2", m.ID))
			w.noMatch(9 * time.Second)
		}, "[p1] [p1 no_answer]"},
		domain.ReasonDodged: {func(w *world, m *domain.Match) {
			acceptAll(w, m)
			must(w.AbortMatch(w.Context(), m.ID, []string{"p1"}, false))
		}, "[p1] []"},
		domain.ReasonLeft: {func(w *world, m *domain.Match) {
			acceptAll(w, m)
			must(w.ReportResult(w.Context(), m.ID, domain.Result{Winner: new(0), Leavers: []string{"p1"}}))
		}, "[] []"},
	} {
		t.Run(string(reason), func(t *testing.T) {
			w := newWorld(t, actors.Options{Rules: rules("team_size: 1, ready_check: 10s, cooldown: {leavers: true}")})
			w.queue(1500, "")
			w.queue(1500, "")
			m := w.oneMatch(time.Second)
			test.offend(w, m)
			w.want(w.named(m.ID), test.named)
			p := w.player("p1")
			w.want([]int{len(p.Cooldowns), len(w.player("p2").Cooldowns)}, "[1 0]")
			w.want([]any{p.Cooldowns[0].Until, p.Cooldowns[0].Offences}, []any{p.PenalisedUntil, 1})
			w.want(*p.Cooldowns[0].Cause, domain.PenaltyCause{Reason: reason, MatchID: m.ID, At: w.Now()})
		})
	}
}

// named lists whom a match has at fault, and its dropouts.
func (w *world) named(match string) string {
	m := must(w.Match(w.Context(), match))
	var dropouts []any
	for _, d := range m.Dropouts {
		dropouts = append(dropouts, d.Player, d.Reason)
	}
	return fmt.Sprint(m.AtFault, dropouts)
}

func TestAFreeCancelIsNamedAndIsNoFault(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1, ready_check: 10s")})
	w.queue(1500, "")
	w.queue(1500, "")
	m := w.oneMatch(time.Second)
	must(w.CancelTicket(t.Context(), "t1"))
	w.want(w.named(m.ID), "[] [p1 requested]")

	until := w.Now().Add(time.Hour)
	must(0, w.SetCooldown(t.Context(), "p1", "RANKED", until))
	cooldown := w.player("p1").Cooldowns[0]
	w.want([]any{cooldown.Queue, cooldown.Until, cooldown.Cause.Reason}, []any{"ranked", until, domain.ReasonSet})
}

// metrics returns the values of some of a world's one region.
func (w *world) metrics(names ...string) (values []string) {
	var text strings.Builder
	w.WriteMetrics(&text)
	for _, name := range names {
		_, rest, _ := strings.Cut(text.String(), "\nmuster_"+name+`{queue="ranked",region="KR"} `)
		value, _, _ := strings.Cut(rest, "\n")
		values = append(values, value)
	}
	return values
}

func TestMetricsCountWaitsOnlyOfMatchesThatBecomeReady(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1, ready_check: 10s")})
	names := []string{
		"matches_total", "matches_ready_total", "accepting_players", "wait_seconds_count", "wait_seconds_sum",
		"team_gap_mmr_count",
	}
	w.queue(1500, "")
	w.queue(1500, "")
	m := w.oneMatch(time.Second)
	w.want(w.metrics(names...), "[1 0 2 0 0 0]")
	must(w.Decline(t.Context(), "t2", "p2", m.ID))
	w.noMatch(70 * time.Second)
	w.queue(1500, "")
	m = w.oneMatch(time.Second)
	must(w.Accept(t.Context(), "t1", "p1", m.ID))
	must(w.Accept(t.Context(), "t3", "p3", m.ID))
	w.want(w.metrics(names...), "[2 1 0 2 71 1]")

	must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: new(0)}))
	recent := must(w.Region(t.Context(), "", "KR")).Matches
	w.want([]any{len(recent), recent[0].ID, recent[0].State}, []any{1, m.ID, domain.MatchFinished})
}

func TestPlayersWhoWaitForAServerAreCounted(t *testing.T) {
	hang := func(ctx context.Context, _ domain.Placement) (domain.Server, error) {
		<-ctx.Done()
		return domain.Server{}, ctx.Err()
	}
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1"), Placer: hang})
	w.queue(1500, "")
	w.queue(1500, "")
	w.oneMatch(6 * time.Second)
	q := must(w.Queues(t.Context()))[0]
	w.want([]any{q.Players, q.PlacingPlayers, q.PlacementFailing}, "[0 2 true]")
	w.want(w.metrics("waiting_players", "placing_players", "placement_failing"), "[0 2 1]")

	must(0, w.ErasePlayer(t.Context(), "p1"))
	must(w.CancelTicket(t.Context(), "t2"))
	w.noMatch(11 * time.Second)
	w.want(w.metrics("placing_players", "placement_failing"), "[0 0]")
}
