// Package call holds the requests that an engine makes of the owner of a region
// or of the ratings. They are plain data, since the owner may be another node,
// and each is safe to repeat.
package call

import (
	"context"
	"errors"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Site is where the regions and the rating actor run: this process alone, or a cluster.
type Site interface {
	// Call takes a request to the owner of a key, which starts if need be.
	Call(context.Context, store.Key, Request) Reply
	Watch(ctx context.Context, key store.Key, mmr, latencyMS float64) (Watch, error)
	// Keys lists the regions that have run, in order.
	Keys(context.Context) ([]store.Key, error)
}

// A Request has one of its fields set. The empty one just makes sure that the owner runs.
type Request struct {
	// To a region.
	Create   *domain.TicketRequest `json:"create,omitempty"` // normalised, with an id
	Cancel   *Cancel               `json:"cancel,omitempty"`
	Answer   *Answer               `json:"answer,omitempty"`
	Explain  string                `json:"explain,omitempty"` // a ticket's id
	Estimate *Estimate             `json:"estimate,omitempty"`
	Inspect  *Inspect              `json:"inspect,omitempty"`

	// To the rating actor.
	Result *Result `json:"result,omitempty"`
	Set    []Set   `json:"set,omitempty"`
	Erase  string  `json:"erase,omitempty"` // a player's id

	// At replaces the clock, in virtual time.
	At time.Time `json:"-"`
}

// Cancel ends a ticket. In a ready check it is a decline, by Player or else by the whole ticket.
type Cancel struct {
	Ticket string        `json:"ticket"`
	Player string        `json:"player,omitempty"`
	Reason domain.Reason `json:"reason"`
}

// Answer is one player's in a ready check.
type Answer struct {
	Ticket string `json:"ticket"`
	Player string `json:"player"`
	Match  string `json:"match"`
	Accept bool   `json:"accept"`
}

// Estimate asks for the wait of a ticket with each of some first picks.
type Estimate struct {
	domain.WaitQuery
	Roles         []string      `json:"roles"`
	SecondaryRole string        `json:"secondary_role,omitempty"`
	Waited        time.Duration `json:"waited"`
}

// Inspect asks for a region's statistics, and if Closely for the rest of its view.
type Inspect struct {
	Closely bool `json:"closely,omitempty"`
}

// Result finishes a match.
type Result struct {
	Match  string        `json:"match"`
	Result domain.Result `json:"result"`
}

// Set replaces a rating.
type Set struct {
	Player string        `json:"player"`
	Pool   string        `json:"pool"`
	Rating domain.Rating `json:"rating"`
	// KeepGames leaves the stored count of games in place of the rating's.
	KeepGames bool `json:"keep_games,omitempty"`
}

// A Reply has Err, or the fields that answer its request.
type Reply struct {
	Err *domain.Error `json:"err,omitempty"`
	// Missed means that the region's state does not allow the request as it
	// stands. The store has the ticket's present state, which gives the answer.
	Missed bool `json:"missed,omitempty"`

	Ticket      *domain.Ticket        `json:"ticket,omitempty"`
	Created     bool                  `json:"created,omitempty"`
	Explanation *domain.Explanation   `json:"explanation,omitempty"`
	Estimates   []domain.RoleEstimate `json:"estimates,omitempty"`
	View        *domain.RegionView    `json:"view,omitempty"`
	Changes     []domain.RatingChange `json:"changes,omitempty"`
}

// Fail returns a reply with a refusal as it is, and with any other error as an unknown outcome.
func Fail(err error) Reply {
	if refusal, ok := errors.AsType[*domain.Error](err); ok {
		return Reply{Err: refusal}
	}
	return Reply{Err: domain.ErrUnavailable.Errorf("%v", err)}
}

// ErrStopped is the cause when an actor stops before it answers.
var ErrStopped = errors.New("the engine has stopped here")

// Await waits for an actor's answer, unless the actor stops or the caller gives up.
func Await[T any](ctx context.Context, answer <-chan T, stopped <-chan struct{}) (none T, err error) {
	select {
	case a := <-answer:
		return a, nil
	case <-ctx.Done():
		return none, ctx.Err()
	case <-stopped:
	}
	select {
	case a := <-answer:
		return a, nil
	default:
		return none, ErrStopped
	}
}

// A Watch is the changes in one neighbourhood.
type Watch interface {
	Next(context.Context) (domain.NeighbourhoodChange, error)
	End(error)
}
