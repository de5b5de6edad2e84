package actors_test

import (
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func newSystem() *actor.ActorSystem {
	return actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return quiet }))
}

// inbox spawns an actor that hands over each message from the engine.
func inbox(system *actor.ActorSystem, size int) (*actor.PID, chan any) {
	messages := make(chan any, size)
	return system.Root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
		switch m := ctx.Message().(type) {
		case actors.TicketReply, actors.PlayerReply, actors.MatchReply, actors.ResultReply, domain.Event, actors.SubscriptionEnded:
			messages <- m
		}
	})), messages
}

func TestEnginesShareASystemAndCloseAlone(t *testing.T) {
	system := newSystem()
	defer system.Shutdown()
	one, two := newWorld(t, actors.Options{System: system, Name: "one"}), newWorld(t, actors.Options{System: system, Name: "two"})
	if _, err := actors.Start(t.Context(), actors.Options{System: system, Name: "one"}); err == nil {
		t.Error("two engines took one name")
	}
	backend, messages := inbox(system, 10)
	system.Root.RequestWithCustomSender(one.PID(), actors.Subscribe{After: new(uint64(0))}, backend)
	one.solos(1, 1500)
	one.want((<-messages).(domain.Event).Type(), "ticket.searching")
	must(0, one.Close())
	ended := (<-messages).(actors.SubscriptionEnded)
	one.want([]any{ended.Cursor, errors.Is(ended.Err, domain.ErrUnavailable)}, "[1 true]")

	for _, m := range []any{
		actors.CreateTicket{Request: two.ticket(1500, "mid")}, &actors.CancelTicket{ID: "t1"}, actors.GetTicket{ID: "t9"},
		actors.GetPlayer{ID: "p1"}, actors.GetMatch{ID: "m"}, actors.ReportResult{Match: "m"},
	} {
		system.Root.RequestWithCustomSender(two.PID(), m, backend)
	}
	for _, want := range []string{"t1 searching <nil>", "t1 cancelled <nil>", `t9  there is no ticket "t9"`} {
		reply := (<-messages).(actors.TicketReply)
		two.want(fmt.Sprint(reply.Ticket.ID, " ", reply.Ticket.State, " ", reply.Err), want)
	}
	two.want((<-messages).(actors.PlayerReply).Player.ID, "p1")
	two.wantRefusal((<-messages).(actors.MatchReply).Err, domain.ErrNotFound)
	two.wantRefusal((<-messages).(actors.ResultReply).Err, domain.ErrNotFound)
}

func TestABackendPlaysAWholeMatchByMessages(t *testing.T) {
	system := newSystem()
	defer system.Shutdown()
	w := newWorld(t, actors.Options{System: system, Rules: rules("team_size: 1, ready_check: 10s")})
	backend, messages := inbox(system, 1)
	ticket := func(m any) domain.Ticket {
		system.Root.RequestWithCustomSender(w.PID(), m, backend)
		reply := (<-messages).(actors.TicketReply)
		return must(reply.Ticket, reply.Err)
	}
	match := func(m any) domain.Match {
		system.Root.RequestWithCustomSender(w.PID(), m, backend)
		reply := (<-messages).(actors.MatchReply)
		return must(reply.Match, reply.Err)
	}
	w.queue(1500, "")
	w.queue(2500, "")
	changed := ticket(actors.SetPlayers{Ticket: "t2", Players: []domain.Player{{ID: "friend", MMR: new(1500.0), LatencyMS: w.get("t1").Players[0].LatencyMS}}})
	w.want(changed.Players[0].ID, "friend")
	w.pass(2 * time.Second)
	w.want(ticket(actors.Decline{Ticket: "t2", Player: "friend", Match: w.get("t2").MatchID}).Reason, domain.ReasonDeclined)

	w.queue(1500, "")
	w.pass(2 * time.Second)
	id := w.get("t1").MatchID
	w.want(ticket(actors.Accept{Ticket: "t1", Player: "p1", Match: id}).Accepted, []string{"p1"})
	w.want(ticket(actors.Accept{Ticket: "t3", Player: "p3", Match: id}).State, domain.TicketMatched)
	offered := match(actors.Backfill{Match: id, Left: []string{"p3"}, For: time.Minute})
	w.want([]any{offered.OpenSeats, offered.Backfill != nil}, "[1 true]")
	w.want(match(actors.EndBackfill{Match: id}).Backfill == nil, true)
	w.want(match(actors.AbortMatch{Match: id, AtFault: []string{"p3"}, Requeue: true}).State, domain.MatchAborted)
	w.want(w.get(w.get("t1").NextTicketID).State, domain.TicketSearching)
}

func TestAStuckSubscriberIsToldThatItFellBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		system := newSystem()
		defer system.Shutdown()
		w := newWorld(t, actors.Options{System: system})
		backend, messages := inbox(system, 0)
		system.Root.RequestWithCustomSender(w.PID(), actors.Subscribe{}, backend)
		synctest.Wait()
		w.solos(1500, 1500)
		time.Sleep(time.Minute)
		for events := 0; ; events++ {
			if ended, ok := (<-messages).(actors.SubscriptionEnded); ok {
				w.wantRefusal(ended.Err, domain.ErrFellBehind)
				w.want([]any{events, ended.Cursor}, "[1024 1024]")
				break
			}
		}
		must(0, w.Close())
		time.Sleep(2 * time.Second) // for Proto.Actor's dead-letter throttle
	})
}

func TestCallersShareNoMemoryWithTheEngine(t *testing.T) {
	w := newWorld(t, actors.Options{})
	request := w.ticket(1500, "mid")
	created := must(w.create(request))
	*request.Players[0].MMR, *created.Players[0].MMR, w.get("t1").Players[0].ID = 1, 2, "x"
	w.Rules().Queues["ranked"].Roles[0] = "x"
	w.want([]any{*w.get("t1").Players[0].MMR, w.get("t1").Players[0].ID, w.Rules().Queues["ranked"].Roles[0]}, "[1500 p1 top]")
}
