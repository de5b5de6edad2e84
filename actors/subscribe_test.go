package actors_test

import (
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

func TestAnActorCanSubscribeToATicketBeforeItIsCreated(t *testing.T) {
	system := actor.NewActorSystem(actor.WithLoggerFactory(func(*actor.ActorSystem) *slog.Logger { return quiet }))
	w := newWorld(t, actors.Options{Rules: rules("team_size: 1"), System: system})
	subscribe := func(ticket string) (heard chan string, pid *actor.PID) {
		heard = make(chan string, 10)
		pid = system.Root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
			switch m := ctx.Message().(type) {
			case *actor.Started:
				ctx.Request(w.PID(), actors.Subscribe{Ticket: ticket})
				ctx.Request(w.PID(), actors.GetTicket{ID: ticket}) // is answered once the subscription stands
			case actors.TicketReply:
				heard <- fmt.Sprint(m.Err)
			case domain.Event:
				heard <- m.Ticket.ID + " " + m.Type()
			case actors.SubscriptionEnded:
				heard <- fmt.Sprint("ended ", m.Err)
			}
		}))
		t.Cleanup(func() { system.Root.Stop(pid) })
		w.want(<-heard, fmt.Sprintf("there is no ticket %q", ticket))
		return heard, pid
	}
	early, _ := subscribe("t1")
	inVain, pid := subscribe("never")

	w.solos(2, 1500)
	for _, m := range w.pass(time.Second) {
		must(w.ReportResult(t.Context(), m.ID, domain.Result{Winner: new(0)}))
	}
	w.want([]string{<-early, <-early, <-early}, "[t1 ticket.searching t1 ticket.matched ended <nil>]")
	system.Root.RequestWithCustomSender(w.PID(), actors.Unsubscribe{}, pid)
	w.want(<-inVain, "ended <nil>")
}
