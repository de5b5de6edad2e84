package actors_test

import (
	"context"
	"fmt"
	"log"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

const duel = `
queues:
  duel: {team_size: 1, tick: 50ms, rating: elo}
`

func solo(player string) domain.TicketRequest {
	return domain.TicketRequest{ID: "t-" + player, Region: "eu", Players: []domain.Player{{ID: player, LatencyMS: 25}}}
}

// A backend calls the engine's methods, and reads matches from a subscription.
func Example() {
	ctx := context.Background()
	rules, err := domain.ParseRules([]byte(duel))
	if err != nil {
		log.Fatal(err)
	}
	engine, err := actors.Start(ctx, actors.Options{Rules: rules})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	events, err := engine.Subscribe(ctx, 0)
	if err != nil {
		log.Fatal(err)
	}
	for _, player := range []string{"p1", "p2"} {
		if _, _, err := engine.CreateTicket(ctx, solo(player)); err != nil {
			log.Fatal(err)
		}
	}
	for {
		event, err := events.Next(ctx)
		if err != nil {
			log.Fatal(err)
		}
		if event.Type() == "match.ready" {
			changes, err := engine.ReportResult(ctx, event.Match.ID, domain.Result{Winner: new(0)})
			fmt.Println(event.Match.Region, changes[0].After, changes[1].After, err)
			return
		}
	}
	// Output: EU 1516 1484 <nil>
}

// A backend's own actor sends the engine messages, and gets matches at its PID.
func Example_actorSystem() {
	system := actor.NewActorSystem()
	defer system.Shutdown()
	rules, err := domain.ParseRules([]byte(duel))
	if err != nil {
		log.Fatal(err)
	}
	engine, err := actors.Start(context.Background(), actors.Options{System: system, Name: "duels", Rules: rules})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	done := make(chan struct{})
	system.Root.Spawn(actor.PropsFromFunc(func(ctx actor.Context) {
		switch m := ctx.Message().(type) {
		case *actor.Started:
			ctx.Request(engine.PID(), actors.Subscribe{MatchesOnly: true})
			ctx.Request(engine.PID(), actors.CreateTicket{Request: solo("p1")})
			ctx.Request(engine.PID(), actors.CreateTicket{Request: solo("p2")})
		case actors.TicketReply:
			if m.Err != nil {
				log.Fatal(m.Err)
			}
		case domain.Event:
			fmt.Println(m.Type(), m.Match.Queue, m.Match.Teams[0].WinChance)
			close(done)
		}
	}))
	<-done
	// Output: match.ready duel 0.5
}
