// Package call carries an engine's messages to the owner of a region or of the
// ratings, in this process or on another node.
//
// A message is a struct of plain data that is safe to repeat. It embeds
// [Returns], is sent by pointer, and is declared and given to [Register] in the
// package of the actor that serves it.
package call

import (
	"context"
	"errors"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// A Site is where the regions and the rating actor run: this process alone, or a cluster.
type Site interface {
	// Call takes a message to the owner of a key, which starts if need be.
	Call(context.Context, store.Key, Message) (Reply, error)
	Watch(ctx context.Context, key store.Key, near domain.WaitQuery) (Watch, error)
	// Keys lists the regions that are in use, in order.
	Keys(context.Context) ([]store.Key, error)
}

// Ask is [Site.Call] with the reply's type. A failure that is no refusal has [domain.ErrUnavailable].
func Ask[R any](ctx context.Context, site Site, key store.Key, m Request[R]) (R, error) {
	reply, err := site.Call(ctx, key, m)
	typed, _ := reply.(R) // zero after an error
	if err != nil {
		return typed, Refusal(err)
	}
	return typed, nil
}

// Refusal returns a refusal as it is, and any other error as an unknown outcome.
func Refusal(err error) *domain.Error {
	if refusal, ok := errors.AsType[*domain.Error](err); ok {
		return refusal
	}
	return domain.ErrUnavailable.Errorf("%v", err)
}

// ErrStopped is the cause when an actor stops before it answers.
var ErrStopped = errors.New("the engine has stopped here")

// A Watch is the changes in one neighbourhood.
type Watch interface {
	Next(context.Context) (domain.NeighbourhoodChange, error)
	End(error)
}
