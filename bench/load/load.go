// Package load drives a Muster service on this machine over HTTP, and accounts
// for every ticket that it sent. It knows the service only by its API.
package load

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// maxDuration leaves time to account for tickets before the service forgets those that ended.
const maxDuration = 5 * time.Minute

// Options describe a run.
type Options struct {
	// URL must be on loopback. APIKey may be empty.
	URL, APIKey string
	// Rules are the service's. Queue may be empty if they have only one.
	Rules domain.Rules
	Queue string
	// Duration is how long tickets are sent. The probe is asked for a quarter of that before, and again after.
	Duration time.Duration
	// Connections each send a request as soon as their last one is answered.
	Connections int
	Seed        uint64
	// Results also follows the event stream, and posts a result for each match, on as many connections again.
	Results bool
}

// Run measures the service. If a ticket is not accounted for, it returns an error.
func Run(ctx context.Context, o Options) (*Report, error) {
	if o.Duration <= 0 || o.Duration > maxDuration || o.Connections < 1 {
		return nil, domain.ErrInvalid.Errorf("a run needs a connection, and a duration above 0 and up to %v", maxDuration)
	}
	crowd, err := newCrowd(o)
	if err != nil {
		return nil, err
	}
	c, err := newClient(o)
	if err != nil {
		return nil, err
	}
	defer c.http.CloseIdleConnections()
	var probes, creates tally
	probe := func() (int, error) { return c.send(ctx, http.MethodGet, "/healthz", nil, nil) }
	if err := probes.drive(ctx, o.Connections, o.Duration/4, probe); err != nil {
		return nil, err
	}
	load := func(ctx context.Context) error {
		return creates.drive(ctx, o.Connections, o.Duration, func() (int, error) {
			id, body := crowd.next()
			status, err := c.send(ctx, http.MethodPost, "/v1/tickets", body, nil)
			crowd.answered(id, status)
			return status, err
		})
	}
	games := new(referee)
	if !o.Results {
		err = load(ctx)
	} else if games, err = newReferee(o, crowd.prefix); err == nil {
		err = games.during(ctx, o, load)
	}
	if err != nil {
		return nil, err
	}
	account, err := crowd.account(ctx, c, time.Now(), games.rated)
	if err != nil {
		return nil, fmt.Errorf("accounting for the tickets: %w", err)
	}
	if err := probes.drive(ctx, o.Connections, o.Duration/4, probe); err != nil {
		return nil, err
	}
	return newReport(o, &probes, &creates, games, account), nil
}

// A crowd makes up tickets, and remembers how each was answered.
type crowd struct {
	// prefix keeps a run's ids apart from those of earlier runs.
	prefix, queue string
	rules         domain.Rules

	mu       sync.Mutex
	players  *population.Generator
	sent     int
	statuses map[string]int
}

func newCrowd(o Options) (*crowd, error) {
	name, q, err := o.Rules.Queue(o.Queue)
	if err != nil {
		return nil, err
	} else if o.Results && q.ReadyCheck > 0 {
		return nil, domain.ErrInvalid.Errorf("results need a queue with no ready_check, since nobody would answer it")
	}
	return &crowd{
		prefix: "load-" + strconv.FormatInt(time.Now().UnixMilli(), 36) + "-", queue: name, rules: o.Rules,
		players: population.NewGenerator(population.Default().For(q), q, o.Seed), statuses: map[string]int{},
	}, nil
}

// next passes over the odd party that the rules refuse, as for its pings. If they refuse all, the service says why.
func (c *crowd) next() (id string, body []byte) {
	const tries = 100
	t := c.draw()
	for range tries {
		if _, err := c.rules.Normalise(t); err == nil {
			break
		}
		t = c.draw()
	}
	body, _ = json.Marshal(t) // its numbers are finite
	return t.ID, body
}

func (c *crowd) draw() domain.TicketRequest {
	c.mu.Lock()
	c.sent++
	number, party := c.sent, c.players.Party()
	c.mu.Unlock()
	t := domain.TicketRequest{ID: c.prefix + "t" + strconv.Itoa(number), Queue: c.queue, Region: party[0].Region}
	for _, p := range party {
		p.ID = c.prefix + p.ID
		t.Players = append(t.Players, p.Member())
	}
	return t
}

func (c *crowd) answered(id string, status int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.statuses[id] = status
}
