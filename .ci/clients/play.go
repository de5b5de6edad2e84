// This program plays a match through the client that oapi-codegen generates beside it.
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func as(secret string) *ClientWithResponses {
	return must(NewClientWithResponses(os.Getenv("MUSTER_URL"), WithRequestEditorFn(func(_ context.Context, r *http.Request) error {
		r.Header.Set("Authorization", "Bearer "+secret)
		return nil
	})))
}

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	backend, tickets := as(os.Getenv("MUSTER_API_KEY")), map[string]*Ticket{}
	for _, player := range []string{"go-ari", "go-bo"} {
		created := must(backend.CreateTicketWithResponse(ctx, TicketRequest{Region: new("go"), Players: []Player{{Id: player, LatencyMs: new(30.0)}}}))
		if tickets[player] = created.JSON201; created.JSON201 == nil {
			log.Fatalf("creating: %s", created.Body)
		}
	}
	var match string
	for player, ticket := range tickets {
		client := as((*ticket.Tokens)[player])
		for ticket.MatchId == nil {
			wait := GetTicketParams{Wait: new("25s"), While: new(GetTicketParamsWhile("searching"))}
			ticket = must(client.GetTicketWithResponse(ctx, ticket.Id, &wait)).JSON200
		}
		match = *ticket.MatchId
		if accepted := must(client.AcceptMatchWithResponse(ctx, ticket.Id, Answer{Player: player, MatchId: match})); accepted.JSON200 == nil {
			log.Fatalf("accepting: %s", accepted.Body)
		}
	}
	rated := must(backend.ReportResultWithResponse(ctx, match, Result{Winner: new(int64(0))}))
	if rated.JSON200 == nil || (*rated.JSON200.Changes)[0].After != 1516 {
		log.Fatalf("reporting: %s", rated.Body)
	}
	fmt.Println("the Go client played", match)
}
