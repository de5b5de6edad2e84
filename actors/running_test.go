package actors_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func TestAFollowerGoesOnIntoTheSuccessorWithTheSameToken(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1")})
	first := w.queue(1500, "")
	w.queue(1500, "")
	blameless, dodger := must(w.FollowTicket(t.Context(), "t1")), must(w.FollowTicket(t.Context(), "t2"))
	defer blameless.Close()
	defer dodger.Close()
	story := func(watch *actors.TicketWatch) chan []string {
		told := make(chan []string, 1)
		go func() {
			var states []string
			event, err := watch.Next(t.Context())
			for ; err == nil; event, err = watch.Next(t.Context()) {
				states = append(states, fmt.Sprint(event.Ticket.State, " ", event.Ticket.LastAbort != nil))
			}
			told <- append(states, err.Error())
		}()
		return told
	}
	dodged := story(dodger)
	for _, want := range []domain.TicketState{domain.TicketSearching, domain.TicketMatched} {
		w.want(must(blameless.Next(t.Context())).Ticket.State, want)
		w.pass(time.Second)
	}
	must(w.AbortMatch(t.Context(), w.get("t1").MatchID, []string{"p2"}, true))
	w.want(must(blameless.Next(t.Context())).Ticket.NextTicketID, w.get("t1").NextTicketID)
	next := *must(blameless.Next(t.Context())).Ticket
	w.want([]any{next.State, next.QueuedAt, w.Tokens(next)}, []any{domain.TicketSearching, epoch, w.Tokens(first)})
	w.want(<-dodged, []string{"searching false", "matched false", "matched true", io.EOF.Error()})

	rest := story(blameless)
	w.queue(1500, "")
	must(w.ReportResult(t.Context(), w.oneMatch(time.Second).ID, domain.Result{Winner: new(0)}))
	w.want(<-rest, []string{"matched true", io.EOF.Error()})
	w.want(w.player("p1").Ratings["ranked"].Games, 1)
}

func TestAJoinerFillsALeaversSeatAndCannotLoseRating(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("refuse_in_match: true")})
	w.solos(10, 1500)
	m := w.oneMatch(time.Second)
	team, left := seatOf(m, "p3")
	again := domain.TicketRequest{Region: "KR", Players: []domain.Player{{ID: "p3", PrimaryRole: left.Role}}}
	w.wantRefusal(refusal(w.create(again)), domain.ErrPlayerBusy)
	w.want(must(w.Backfill(t.Context(), m.ID, []string{"p3"}, 0)).Teams[team].OpenRoles, []string{left.Role})
	must(w.create(again))
	w.queue(1500, left.Role)

	updated := must(w.Advance(t.Context(), w.Now().Add(time.Second), nil)).Updated
	joinedTeam, joiner := seatOf(updated[0], "p11")
	w.want([]any{len(updated), joinedTeam, joiner.Role, joiner.JoinedAt, updated[0].OpenSeats}, []any{1, team, left.Role, epoch.Add(time.Second), 0})
	must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: new(1 - team)}))
	w.want([]bool{w.player("p11").Ratings["ranked"].MMR == 1500, w.player("p3").Ratings["ranked"].MMR < 1500}, "[true true]")
	w.wantRefusal(refusal(w.Backfill(t.Context(), m.ID, nil, 0)), domain.ErrWrongState)
}

func TestANewcomerToAPartyWaitsFromTheirOwnArrival(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 2")})
	before := w.queue(1500, "", "")
	w.noMatch(time.Minute)
	after := must(w.SetPlayers(t.Context(), "t1", append(before.Players[:1], w.ticket(1500, "").Players...)))
	w.want([]any{w.Tokens(after)["p1"], w.Tokens(after)["p2"], w.player("p2").TicketID}, []string{w.Tokens(before)["p1"], "", ""})
	w.queue(1500, "", "")
	m := w.oneMatch(time.Second)
	_, stayed := seatOf(m, "p1")
	_, came := seatOf(m, "p3")
	w.want([]float64{stayed.WaitS, came.WaitS}, "[60 0]")
	w.wantRefusal(refusal(w.SetPlayers(t.Context(), "t1", before.Players)), domain.ErrWrongState)
}

func TestACooldownCanBeSetLiftedAndLimitedToAQueue(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: must(domain.ParseRules([]byte("queues: {ranked: {team_size: 1, cooldown: {this_queue: true}}, casual: {team_size: 1}}")))})
	try := func(player, queue string) error {
		t, err := w.create(domain.TicketRequest{Queue: queue, Region: "KR", Players: []domain.Player{{ID: player}}})
		if err == nil && player == "a" {
			must(w.CancelTicket(w.Context(), t.ID))
		}
		return err
	}
	must(0, w.SetCooldown(t.Context(), "a", "", epoch.Add(time.Hour)))
	w.wantRefusal(try("a", "casual"), domain.ErrPenalised)
	must(0, w.LiftCooldown(t.Context(), "a", ""))
	must(0, try("a", "casual"))

	must(0, try("b", "ranked"))
	must(0, try("c", "ranked"))
	must(w.AbortMatch(t.Context(), w.oneMatch(time.Second).ID, []string{"b"}, false))
	w.wantRefusal(try("b", "ranked"), domain.ErrPenalised)
	must(0, try("b", "casual"))
}

func TestEachPlayerGetsOnlyTheirOwnConnection(t *testing.T) {
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1"), Placer: func(context.Context, domain.Placement) (domain.Server, error) {
		return domain.Server{Connection: []byte("0"), Players: map[string]json.RawMessage{"p1": []byte("1"), "p2": []byte("2")}}, nil
	}})
	w.solos(2, 1500)
	watch := must(w.WatchTicket(t.Context(), "t1"))
	defer watch.Close()
	w.oneMatch(time.Second)
	for !must(watch.Next(t.Context())).Ticket.State.Final() {
	}
	w.want(string(must(json.Marshal(w.get("t1").PlayerConnections))), `{"p1":1}`)
}

func TestAnActorCanSubscribeToOneTicket(t *testing.T) {
	system := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return quiet }))
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1"), System: system})
	w.solos(4, 1500)
	heard := make(chan string, 10)
	player := system.Root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
		switch m := ctx.Message().(type) {
		case *actor.Started:
			ctx.Request(w.PID(), actors.Subscribe{Ticket: "t3"})
		case domain.Event:
			heard <- m.Ticket.ID + " " + m.Type()
		case actors.SubscriptionEnded:
			heard <- fmt.Sprint("ended ", m.Err)
		}
	}))
	defer system.Root.Stop(player)
	w.want(<-heard, "t3 ticket.searching")
	for _, m := range w.pass(time.Second) {
		must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: new(0)}))
	}
	w.want([]string{<-heard, <-heard}, "[t3 ticket.matched ended <nil>]")
}
