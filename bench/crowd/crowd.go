// Package crowd stands in for a game around a running service: players who
// queue, play and queue again, and a backend that reports their results. It
// knows the service only through HTTP.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package crowd

import (
	"context"
	"math/rand/v2"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// Games are short, so that a small crowd keeps a queue busy.
var (
	loggingIn = population.Span{Max: 45 * time.Second}
	playing   = population.Span{Min: 15 * time.Second, Max: 35 * time.Second}
	answering = population.Span{Min: 300 * time.Millisecond, Max: 3 * time.Second}
	resting   = population.Span{Min: time.Second, Max: 6 * time.Second}
)

// Play has so many players use the service at an address, such as http://127.0.0.1:7455. Their parties take the
// queues of its rules in turn. It returns nil when the context ends, or the first refusal that trying again
// cannot mend.
func Play(ctx context.Context, rules domain.Rules, address, apiKey string, players int) error {
	return newCrowd(newClient(address, apiKey), rules, players).run(ctx)
}

type crowd struct {
	client  *client
	parties []*party
	partyOf map[string]*party // by player id
	skills  map[string]float64
	running map[string]bool // the matches that have been ready
	// sleep waits, and reports whether the context is still live.
	sleep func(context.Context, time.Duration) bool

	tasks sync.WaitGroup
	fail  context.CancelCauseFunc
}

func newCrowd(client *client, rules domain.Rules, players int) *crowd {
	c := &crowd{
		client:  client,
		parties: newParties(rules, players),
		partyOf: map[string]*party{},
		skills:  map[string]float64{},
		running: map[string]bool{},
		sleep:   sleep,
	}
	for _, party := range c.parties {
		for _, player := range party.players {
			c.partyOf[player.ID] = party
			c.skills[player.ID] = player.Skill
		}
	}
	return c
}

func (c *crowd) run(outer context.Context) error {
	ctx, fail := context.WithCancelCause(outer)
	c.fail = fail
	defer c.client.http.CloseIdleConnections()
	for _, p := range c.parties {
		c.start(func() error { return c.keepQueueing(ctx, p) })
	}
	random := rand.New(rand.NewPCG(seed, 0))
	fail(c.client.follow(ctx, func(e event) { c.hear(ctx, e, random) }))
	c.tasks.Wait()
	if outer.Err() != nil {
		return nil
	}
	return context.Cause(ctx)
}

// start runs a task whose error ends the whole crowd.
func (c *crowd) start(task func() error) {
	c.tasks.Go(func() {
		if err := task(); err != nil {
			c.fail(err)
		}
	})
}

func (c *crowd) keepQueueing(ctx context.Context, p *party) error {
	// A third are there from the start, so that the first matches come within seconds.
	first := max(0, loggingIn.Draw(p.random)-loggingIn.Max/3)
	for pause := first; c.sleep(ctx, pause); pause = resting.Draw(p.random) {
		if err := post(ctx, c.client, "/v1/tickets", p.nextTicket()); err != nil {
			return err
		}
		p.await(ctx)
	}
	return nil
}

func (c *crowd) hear(ctx context.Context, e event, random *rand.Rand) {
	switch e.Type {
	case "ticket.accepting":
		for _, player := range e.Data.Players {
			if c.partyOf[player.ID] != nil && !slices.Contains(e.Data.Accepted, player.ID) {
				c.accept(ctx, e, player.ID, answering.Draw(random))
			}
		}
	case "match.ready":
		c.running[e.Data.ID] = true
		length := playing.Draw(random)
		result := c.result(e, random)
		c.start(func() error {
			if !c.sleep(ctx, length) {
				return nil
			}
			return post(ctx, c.client, "/v1/matches/"+url.PathEscape(e.Data.ID)+"/result", result)
		})
	case "match.finished", "match.aborted":
		if e.Type == "match.aborted" && !c.running[e.Data.ID] {
			return // its tickets search again, or tell of their own end
		}
		delete(c.running, e.Data.ID)
		for _, team := range e.Data.Teams {
			for _, seat := range team.Players {
				c.release(seat.ID, seat.Ticket)
			}
		}
	case "ticket.cancelled", "ticket.timed_out":
		for _, player := range e.Data.Players {
			c.release(player.ID, e.Data.ID)
		}
	}
}

// release ignores visitors, who queue among the crowd.
func (c *crowd) release(player, ticket string) {
	if p := c.partyOf[player]; p != nil {
		p.release(ticket)
	}
}

func (c *crowd) accept(ctx context.Context, e event, player string, after time.Duration) {
	c.start(func() error {
		if !c.sleep(ctx, after) {
			return nil
		}
		path := "/v1/tickets/" + url.PathEscape(e.Data.ID) + "/accept"
		return post(ctx, c.client, path, map[string]string{"player": player, "match_id": e.Data.MatchID})
	})
}

// result draws the places by hidden skill. A visitor is as good as their MMR.
func (c *crowd) result(e event, random *rand.Rand) domain.Result {
	means := make([]float64, len(e.Data.Teams))
	for i, team := range e.Data.Teams {
		for _, seat := range team.Players {
			skill, known := c.skills[seat.ID]
			if !known {
				skill = seat.MMR
			}
			means[i] += skill / float64(len(team.Players))
		}
	}
	return population.Result(random, means, population.Default().MMR.Mean)
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
