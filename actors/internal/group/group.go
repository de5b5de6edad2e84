// Package group lets an actor commit together the messages that queued up during its last commit.
package group

import "github.com/asynkron/protoactor-go/actor"

// A Gatherer collects an actor's messages of one type. The zero value is ready.
type Gatherer[T any] struct{ gathered []T }

// closing follows the messages that were in the mailbox when the first of a group was read.
type closing struct{}

// Gather looks at the message that an actor is receiving, and returns a group if that completes one.
// So a lone message waits for nothing, and groups grow with the load.
func (g *Gatherer[T]) Gather(ctx actor.Context) (group []T) {
	switch m := ctx.Message().(type) {
	case T:
		g.gathered = append(g.gathered, m)
		if len(g.gathered) == 1 {
			ctx.Send(ctx.Self(), closing{})
		}
	case closing:
		group, g.gathered = g.gathered, nil
	}
	return group
}
