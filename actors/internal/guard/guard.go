// Package guard turns an actor's panic into an error that its owner can act on.
//
// Proto.Actor's own supervision would drop the message, leave its sender to
// time out, and give up on the eleventh panic in ten seconds.
package guard

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// A Guard is shared by the actors of one engine.
type Guard struct {
	Log *slog.Logger
	// Panicked is told the kind of each actor that panics.
	Panicked func(kind string)
	// Probe, if set, runs before each piece of work. Fault tests panic in it.
	Probe func(kind string)
}

// Run does an actor's work, and logs and returns its panic if it has one.
func (g *Guard) Run(kind string, work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the %s actor panicked: %v", kind, cause)
			g.Log.Error("actor panicked", "actor", kind, "panic", fmt.Sprint(cause), "stack", string(debug.Stack()))
			g.Panicked(kind)
		}
	}()
	if g.Probe != nil {
		g.Probe(kind)
	}
	work()
	return nil
}
