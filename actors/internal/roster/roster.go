// Package roster stores what regions decide. It allows one live ticket a
// player, keeps penalties and protection, and commits the changes of all
// regions in groups. It holds no state: the store is its memory, so its rules
// hold across restarts and nodes.
//
// [Read] fetches the records that a group touches, [Settle] is a pure function
// from those to a batch, and [Commit] runs both. The actor only gathers groups.
package roster

import (
	"context"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/call"
	"github.com/muster/muster/actors/internal/group"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/store"
)

// A Roster is a handle on the actor.
type Roster struct {
	life context.Context
	root *actor.RootContext
	pid  *actor.PID
}

// Start spawns the actor. Once life has ended, nothing waits for the store.
func Start(life context.Context, root *actor.RootContext, name string, records store.Store, g *guard.Guard) *Roster {
	produce := func() actor.Actor { return &committer{life: life, store: records, guard: g} }
	props := actor.PropsFromProducer(produce, call.Resident(life.Done()))
	return &Roster{life, root, root.SpawnPrefix(props, name+"/roster")}
}

// Commit stores a change, with others that are waiting.
func (r *Roster) Commit(c *Change) Outcome {
	done := make(chan Outcome, 1)
	r.root.Send(r.pid, submission{c, done})
	select {
	case outcome := <-done:
		return outcome
	case <-r.life.Done():
		return Outcome{Err: r.life.Err()}
	}
}

// Stop stops the actor. No commit may follow.
func (r *Roster) Stop() { r.root.Stop(r.pid) }

type submission struct {
	change *Change
	done   chan<- Outcome
}

type committer struct {
	life    context.Context
	store   store.Store
	guard   *guard.Guard
	waiting group.Gatherer[submission]
}

func (c *committer) Receive(ctx actor.Context) {
	if submissions := c.waiting.Gather(ctx); submissions != nil {
		c.commit(submissions)
	}
}

func (c *committer) commit(submissions []submission) {
	changes := make([]*Change, len(submissions))
	for i, s := range submissions {
		changes[i] = s.change
	}
	var outcomes []Outcome
	panicked := c.guard.Run("roster", func() { outcomes = Commit(c.life, c.store, changes) })
	for i, s := range submissions {
		if panicked != nil {
			s.done <- Outcome{Err: panicked}
		} else {
			s.done <- outcomes[i]
		}
	}
}
