package actors_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func tagging(player, name string, tag domain.Tag) domain.TicketRequest {
	r := unnamed(player)
	r.Tags = map[string]domain.Tag{name: tag}
	return r
}

func ratedAt(player string, mmr float64) domain.TicketRequest {
	r := unnamed(player)
	r.Players[0].MMR = &mmr
	return r
}

func TestEachRefusesAPlayerByTheirStoredRating(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules(`team_size: 1, constraints: [{each: "player.mmr >= 1600"}]`)})
	w.set("ari", domain.Rating{MMR: 1700})
	for player, admitted := range map[string]bool{"ari": true, "bo": false} {
		r := unnamed(player)
		r.Players[0].MMR = nil
		_, err := w.create(r)
		if admitted {
			w.want(err, nil)
		} else {
			w.wantRefusal(err, domain.ErrInvalid)
		}
	}
}

func TestAnExpressionThatFailsShowsInExplainAndAMetric(t *testing.T) {
	keys := `team_size: 1, constraints: [{name: peers, pair: "a.tags.level - b.tags.level < 5"}]`
	w := newWorld(t, actors.Options{Rules: rules(keys)})
	ticket := w.wantNew(tagging("ari", "level", domain.Tag{Number: new(3.0)}))
	w.wantNew(tagging("bo", "level", domain.Tag{Values: []string{"high"}}))
	w.noMatch(5 * time.Second)
	e := must(w.Explain(t.Context(), ticket.ID))
	if e.Rule != "peers" || len(e.Failures) != 1 || !strings.Contains(e.Failures[0].Error, "line 1, column 14") {
		t.Errorf("got %+v", e)
	}
	_, after, found := strings.Cut(metrics(w.Engine), `rule_errors_total{queue="ranked",region="KR",rule="peers"} `)
	if !found || strings.HasPrefix(after, "0") {
		t.Errorf("no failure is counted in\n%s", metrics(w.Engine))
	}
}

func TestATicketsOwnRangeNeverRelaxes(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1, timeout: 20m")})
	low := w.wantNew(ratedAt("low", 1400))
	w.noMatch(10 * time.Minute)
	picky := ratedAt("picky", 1500)
	picky.MMRRange = &domain.MMRRange{Min: new(1450.0), Max: new(1600.0)}
	ticket := w.wantNew(picky)
	w.noMatch(5 * time.Minute)
	e := must(w.Explain(t.Context(), ticket.ID))
	if e.Reason != domain.ReasonBlockedByRule || e.Rule != "mmr_range" || !strings.Contains(e.Summary, "(mmr_range)") {
		t.Errorf("got %+v", e)
	}
	must(w.CancelTicket(t.Context(), low.ID)) // or the newcomer might play it instead
	w.wantNew(ratedAt("edge", 1600))
	w.want(w.oneMatch(time.Minute).ID, w.get(ticket.ID).MatchID)

	backwards := ratedAt("backwards", 1500)
	backwards.MMRRange = &domain.MMRRange{Min: new(1600.0), Max: new(1500.0)}
	w.wantRefusal(refusal(w.create(backwards)), domain.ErrInvalid)
}

func TestAMapIsDrawn(t *testing.T) {
	play := func(keys string, games int) string {
		w := newWorld(t, actors.Options{Rules: rules("team_size: 1, rating: none, constraints: [{overlap: maps, " + keys + "}]")})
		maps, played := domain.Tag{Values: []string{"A", "b", "c"}, List: true}, ""
		for game := range games {
			for _, player := range []string{"ari", "bo"} {
				r := tagging(player, "maps", maps)
				r.ID = fmt.Sprint(player, game)
				w.wantNew(r)
			}
			chosen := w.oneMatch(2 * time.Second).Chosen["maps"]
			w.want(w.get(fmt.Sprint("bo", game)).Chosen["maps"], chosen)
			played += chosen
		}
		return played
	}
	random := play("choose: random", 30)
	if !strings.Contains(random, "A") || !strings.Contains(random, "b") || !strings.Contains(random, "c") {
		t.Errorf("a map never comes up in %s", random)
	}
	if again := play("choose: random", 30); again != random {
		t.Errorf("the same games drew %s and %s", random, again)
	}
	varied := play("choose: random, avoid_last: 1", 30)
	if strings.Contains(varied, "AA") || strings.Contains(varied, "bb") || strings.Contains(varied, "cc") {
		t.Errorf("a map comes twice running in %s", varied)
	}
	if inTurn := play("avoid_last: 2", 6); inTurn != "AbcAbc" {
		t.Errorf("got %s", inTurn)
	}
	weighted := play("choose: random, weights: {a: 0, B: 9}", 60)
	if b := strings.Count(weighted, "b"); strings.Contains(weighted, "A") || b < 45 || b == 60 {
		t.Errorf("got %s", weighted)
	}
}

func TestAServerTakesAsManyJoinersAsItAsksFor(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 5")})
	w.solos(10, 1500)
	m := w.oneMatch(time.Minute)
	var left []string
	for _, seat := range seats(m)[2:7] {
		left = append(left, seat.ID)
	}
	must(w.OfferSeats(t.Context(), actors.Backfill{Match: m.ID, Left: left, Seats: new(2)}))
	w.solos(1, 1500)
	w.pass(5 * time.Second)
	w.want(must(w.Match(t.Context(), m.ID)).Backfill.Seats, 1)
	w.solos(4, 1500)
	w.pass(20 * time.Second)
	if now := must(w.Match(t.Context(), m.ID)); now.OpenSeats != 3 || now.Backfill != nil {
		t.Errorf("%d seats are open, with the offer %v", now.OpenSeats, now.Backfill)
	}
}

func TestALeaverWhoReturnsHasTheirSeat(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 2")})
	w.solos(4, 1500)
	m := w.oneMatch(time.Minute)
	first, second := m.Teams[0].Players[0].ID, m.Teams[1].Players[0].ID
	back := func(player string) (domain.Match, error) {
		return w.OfferSeats(t.Context(), actors.Backfill{Match: m.ID, Returned: []string{player}})
	}
	must(w.Backfill(t.Context(), m.ID, []string{first}, 0))
	for range 2 {
		if now := must(back(first)); now.OpenSeats != 0 || now.Backfill != nil || now.Teams[0].Left != nil {
			t.Fatalf("got %+v", now)
		}
	}

	must(w.Backfill(t.Context(), m.ID, []string{first, second}, 0))
	must(back(first))
	w.solos(1, 1500)
	w.pass(5 * time.Second)
	w.wantRefusal(refusal(back(second)), domain.ErrWrongState)
	w.wantRefusal(refusal(back("stranger")), domain.ErrInvalid)
	must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: new(0)}))
	if mmr := w.mmr(first); mmr <= 1500 {
		t.Errorf("the winner who came back is at %v", mmr)
	}
}

func TestAJoinerWhoIsNotYetSeatedMakesWayForTheLeaver(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1")})
	w.solos(2, 1500)
	m := w.oneMatch(time.Minute)
	must(0, w.SetRules(t.Context(), rules("team_size: 1, ready_check: 30s")))
	leaver := []string{seats(m)[0].ID}
	must(w.Backfill(t.Context(), m.ID, leaver, 0))
	joiner := w.queue(1500, "")
	w.pass(3 * time.Second)
	w.want(w.get(joiner.ID).State, domain.TicketAccepting)
	w.want(must(w.OfferSeats(t.Context(), actors.Backfill{Match: m.ID, Returned: leaver})).OpenSeats, 0)
	w.want(w.get(joiner.ID).State, domain.TicketSearching)
}
