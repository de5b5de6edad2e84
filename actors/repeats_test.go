package actors_test

import (
	"testing"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
	"golang.org/x/sync/errgroup"
)

func unnamed(players ...string) domain.TicketRequest {
	r := domain.TicketRequest{Region: "KR"}
	for _, id := range players {
		r.Players = append(r.Players, domain.Player{ID: id, LatencyMS: 30})
	}
	return r
}

// wantRepeat sends a request, which must give an earlier ticket in a state.
func (w *world) wantRepeat(r domain.TicketRequest, of domain.Ticket, state domain.TicketState) {
	w.Helper()
	t, created, err := w.CreateTicket(w.Context(), r)
	w.want([]any{t.ID, t.State, created, err}, []any{of.ID, state, false, nil})
}

func (w *world) wantNew(r domain.TicketRequest) domain.Ticket {
	w.Helper()
	t, created, err := w.CreateTicket(w.Context(), r)
	w.want([]any{t.State, created, err}, []any{domain.TicketSearching, true, nil})
	return t
}

func TestACreateWithNoIDRepeatsItsPlayersLiveTicket(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 2")})
	first := w.wantNew(unnamed("ari", "bo"))
	respelled := unnamed("ari", "bo")
	respelled.Queue, respelled.Region = "RANKED", "kr"
	w.wantRepeat(respelled, first, domain.TicketSearching)

	slower, abroad, named := unnamed("ari", "bo"), unnamed("ari", "bo"), unnamed("ari", "bo")
	slower.Players[1].LatencyMS, abroad.Region, named.ID = 31, "EU", "own"
	for _, other := range []domain.TicketRequest{slower, abroad, named, unnamed("ari")} {
		w.wantRefusal(refusal(w.create(other)), domain.ErrPlayerBusy)
	}

	must(0, w.SetRules(t.Context(), rules("team_size: 2, open: false")))
	w.wantRepeat(unnamed("ari", "bo"), first, domain.TicketSearching)
}

func TestACreateWithNoIDRepeatsATicketThatHasJustMatched(t *testing.T) {
	ends := map[string]func(w *world, match string){
		"30 seconds pass": func(w *world, _ string) { w.pass(time.Second) },
		"it has a result": func(w *world, match string) {
			must(w.ReportResult(w.Context(), match, domain.Result{Winner: new(0)}))
		},
		"it is aborted":     func(w *world, match string) { must(w.AbortMatch(w.Context(), match, nil, false)) },
		"the player leaves": func(w *world, match string) { must(w.Backfill(w.Context(), match, []string{"ari"}, 0)) },
	}
	for name, end := range ends {
		t.Run("until "+name, func(t *testing.T) {
			w := newWorld(t, actors.Options{Rules: rules("team_size: 1")})
			first := w.wantNew(unnamed("ari"))
			w.wantNew(unnamed("bo"))
			m := w.oneMatch(time.Second)
			w.wantRepeat(unnamed("ari"), first, domain.TicketMatched)
			w.pass(m.MatchedAt.Add(30 * time.Second).Sub(w.Now()))
			w.wantRepeat(unnamed("ari"), first, domain.TicketMatched)
			end(w, m.ID)
			w.wantNew(unnamed("ari"))
		})
	}
}

func TestCreatesWithNoIDThatRaceTheirMatchMakeOneTicket(t *testing.T) {
	engine := must(actors.Start(t.Context(), actors.Options{Rules: rules("team_size: 1, tick: 10ms"), Logger: quiet}))
	defer engine.Close()
	var senders errgroup.Group
	for _, player := range []string{"ari", "ari", "ari", "bo", "bo", "bo"} {
		senders.Go(func() (err error) {
			var ticket domain.Ticket
			for ticket.State != domain.TicketMatched && err == nil {
				ticket, _, err = engine.CreateTicket(t.Context(), unnamed(player))
				if all, _, _ := engine.Tickets(t.Context(), actors.Filter{}); len(all) > 2 {
					return domain.ErrInvalid.Errorf("two players have %d tickets", len(all))
				}
			}
			return err
		})
	}
	if err := senders.Wait(); err != nil {
		t.Error(err)
	}
}
