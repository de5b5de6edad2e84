// Package load drives a Muster service on this machine over HTTP, and accounts
// for every ticket that it sent. It knows the service only by its API.
//
// It is exported only because Muster's own folders import it, and promises nothing to other programs.
package load

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/muster/muster/domain"
)

const (
	// maxDuration leaves time to account for tickets before the service forgets those that ended.
	maxDuration = 5 * time.Minute
	maxPlayers  = 5_000_000
)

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
	// Players is how many get a stored rating before the run, and then queue again and again.
	// At 0 every ticket is of new players, who give their own MMR and have ids in rising order.
	Players int
}

// Run measures the service. If a ticket is not accounted for, it returns an error.
func Run(ctx context.Context, o Options) (*Report, error) {
	if o.Duration <= 0 || o.Duration > maxDuration || o.Connections < 1 {
		return nil, domain.ErrInvalid.Errorf("a run needs a connection, and a duration above 0 and up to %v", maxDuration)
	}
	if o.Players < 0 || o.Players > maxPlayers {
		return nil, domain.ErrInvalid.Errorf("a run has up to %d players, not %d", maxPlayers, o.Players)
	}
	service, err := newClient(o)
	if err != nil {
		return nil, err
	}
	defer service.http.CloseIdleConnections()
	crowd, err := newCrowd(o)
	if err != nil {
		return nil, err
	}
	if err := crowd.storeRatings(ctx, service); err != nil {
		return nil, fmt.Errorf("storing the players' ratings: %w", err)
	}
	r := &run{Options: o, service: service, crowd: crowd, games: new(referee)}
	if err := r.probe(ctx); err != nil {
		return nil, err
	}
	if err := r.load(ctx); err != nil {
		return nil, err
	}
	r.tickets, err = crowd.account(ctx, service, time.Now(), r.games.rated)
	if err != nil {
		return nil, fmt.Errorf("accounting for the tickets: %w", err)
	}
	if err := r.probe(ctx); err != nil {
		return nil, err
	}
	return r.report(), nil
}

// A run gathers what is measured.
type run struct {
	Options
	service *client
	crowd   *crowd

	probes, creates tally
	games           *referee
	spent           usage // by the service, under the load
	tickets         account
}

func (r *run) probe(ctx context.Context) error {
	return r.probes.drive(ctx, r.Connections, r.Duration/4, func() (int, error) {
		return r.service.send(ctx, http.MethodGet, "/healthz", nil, nil)
	})
}

// load sends tickets, and results if they are wanted.
func (r *run) load(ctx context.Context) error {
	before, err := r.service.usage(ctx)
	if err != nil {
		return err
	}
	send := r.sendTickets
	if r.Results {
		send = r.sendTicketsAndResults
	}
	if err := send(ctx); err != nil {
		return err
	}
	after, err := r.service.usage(ctx)
	r.spent = after.since(before)
	return err
}

func (r *run) sendTickets(ctx context.Context) error {
	return r.creates.drive(ctx, r.Connections, r.Duration, func() (int, error) {
		id, body := r.crowd.next()
		status, err := r.service.send(ctx, http.MethodPost, "/v1/tickets", body, nil)
		if r.Players > 0 && errors.Is(err, domain.ErrPlayerBusy) {
			return status, nil
		}
		r.crowd.answered(id, status)
		return status, err
	})
}

func (r *run) sendTicketsAndResults(ctx context.Context) (err error) {
	r.games, err = newReferee(r.Options, r.crowd.prefix)
	if err != nil {
		return err
	}
	return r.games.during(ctx, r.Options, r.sendTickets)
}
