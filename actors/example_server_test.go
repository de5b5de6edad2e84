package actors_test

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/muster/muster/actors"
	"github.com/muster/muster/domain"
)

// A game server's whole loop: it takes a match, loses a player, is sent another, and reports the result.
func Example_gameServer() {
	ctx := context.Background()
	engine := must(actors.Start(ctx, actors.Options{
		Rules: must(domain.ParseRules([]byte("queues: {coop: {teams: 1, team_size: 2, tick: 10ms}}"))),
		Placer: func(_ context.Context, p domain.Placement) (domain.Server, error) {
			fmt.Println("the server makes room for joiners:", p.Joining)
			return domain.Server{Connection: json.RawMessage(`"10.0.0.7:7777"`)}, nil
		},
	}))
	defer engine.Close()
	events := must(engine.Subscribe(ctx, 0))
	queue := func(id string) {
		ticket := domain.TicketRequest{ID: "t-" + id, Region: "EU", Players: []domain.Player{{ID: id}}}
		_, _, err := engine.CreateTicket(ctx, ticket)
		must(0, err)
	}
	queue("p1")
	queue("p2")

	for {
		switch event := must(events.Next(ctx)); {
		case event.Type() == "match.ready": // the game starts, and soon p2 leaves it
			must(engine.Backfill(ctx, event.Match.ID, []string{"p2"}, time.Minute))
			queue("p3")
		case event.Type() == "match.updated" && event.Match.OpenSeats == 0: // it plays on to the end
			fmt.Println(event.Match.Teams[0].Left[0].ID, "left, and the seat is filled")
			must(engine.ReportResult(ctx, event.Match.ID, domain.Result{Winner: new(0)}))
		case event.Type() == "match.finished":
			fmt.Println("leavers:", event.Match.Result.Leavers)
			return
		}
	}
	// Output:
	// the server makes room for joiners: []
	// the server makes room for joiners: [p3]
	// p2 left, and the seat is filled
	// leavers: [p2]
}
