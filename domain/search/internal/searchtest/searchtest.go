// Package searchtest sets up what the tests of each step of the search need: a queue, its tickets, and a draft.
package searchtest

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search/internal/draft"
	"github.com/muster/muster/domain/search/internal/pace"
	"github.com/muster/muster/domain/search/internal/price"
	"github.com/muster/muster/domain/search/internal/rule"
	"github.com/muster/muster/domain/search/internal/shape"
	"github.com/muster/muster/domain/search/internal/ticket"
)

// A Game is a queue, with the parts that every step is given. Its tickets are queued at time 0.
type Game struct {
	Queue *domain.Queue
	Shape *shape.Shape
	Steps *pace.Steps
	Rules *rule.Set
	Price *price.Price

	t       testing.TB
	tickets uint64
}

// New returns the game of a queue with some keys, in YAML's flow style.
func New(t testing.TB, keys string) *Game {
	t.Helper()
	rules, err := domain.ParseRules([]byte("queues: {q: {" + keys + "}}"))
	if err != nil {
		t.Fatal(err)
	}
	g := &Game{Queue: rules.Queues["q"], Steps: new(pace.Steps), t: t}
	g.Shape = shape.New(g.Queue)
	g.Rules = rule.NewSet(g.Queue, g.Shape, rule.Of(g.Queue, g.Shape), g.Steps)
	g.Price = price.New(g.Queue, g.Shape, g.Rules, g.Steps)
	return g
}

// Ticket admits one. Each player is the inside of a JSON object, and by default has 1500 MMR, 30 ms and any role.
func (g *Game) Ticket(players ...string) *ticket.Entry {
	g.t.Helper()
	g.tickets++
	request := domain.TicketRequest{ID: fmt.Sprint("t", g.tickets), Region: "EU"}
	for i, fields := range players {
		p := domain.Player{ID: fmt.Sprint(request.ID, ".", i), MMR: new(1500.0), LatencyMS: 30, PrimaryRole: domain.RoleFill}
		if err := json.Unmarshal([]byte("{"+fields+"}"), &p); err != nil {
			g.t.Fatal(err)
		}
		request.Players = append(request.Players, p)
	}
	request, err := g.Queue.Renormalise(request)
	if err != nil {
		g.t.Fatal(err)
	}
	return ticket.New(g.Queue, g.Shape, &domain.Ticket{TicketRequest: request, QueuedAt: time.Unix(0, 0)}, g.tickets, nil)
}

// Solos admits a ticket for each player.
func (g *Game) Solos(players ...string) (tickets []*ticket.Entry) {
	for _, fields := range players {
		tickets = append(tickets, g.Ticket(fields))
	}
	return tickets
}

// Rated admits a solo for each MMR.
func (g *Game) Rated(mmrs ...float64) (tickets []*ticket.Entry) {
	for _, mmr := range mmrs {
		tickets = append(tickets, g.Ticket(fmt.Sprint(`"mmr": `, mmr)))
	}
	return tickets
}

// Candidates makes some tickets into candidates at a time.
func (g *Game) Candidates(at time.Duration, tickets []*ticket.Entry) (candidates []draft.Candidate) {
	for place, e := range tickets {
		candidates = append(candidates, draft.CandidateOf(e, place, g.Price.Credit(e, int64(at))))
	}
	return candidates
}

// Draft returns one of a full match at time 0, with the first few tickets seated in the teams that are given.
func (g *Game) Draft(tickets []*ticket.Entry, teams ...int) *draft.Draft {
	d := draft.New(g.Queue, g.Shape, g.Price.Roles, g.Steps)
	d.Reset(draft.Terms{Candidates: g.Candidates(0, tickets), Want: g.Shape.Seats})
	for candidate, team := range teams {
		d.Add(candidate, team)
	}
	d.Commit()
	return d
}
