// Package roster is the actor that stores what regions decide. It allows one
// live ticket a player, keeps penalties and protection, and commits the changes
// of all regions in groups. It holds no state: the store is its memory, so its
// rules hold across restarts and nodes.
package roster

import (
	"errors"
	"slices"
	"time"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/actors/internal/guard"
	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// maxConflicts is how often a group is tried against other writers of the same players.
const maxConflicts = 20

// A Change is what one region wants stored.
type Change struct {
	Fence store.Fence
	Queue *domain.Queue
	At    time.Time

	Updates  []store.Change
	Penalise []string // players
	// Admit has new tickets, whose players may lack an MMR. They are considered after the updates.
	Admit []Applicant
	// Estimate is called while the region waits.
	Estimate func(*domain.Ticket) *domain.Estimate

	// Verdicts has one for each of Admit, once the change is stored.
	Verdicts []Verdict
	done     chan error
}

// An Applicant is a request and its time.
type Applicant struct {
	*domain.TicketRequest
	At time.Time
}

// A Verdict has a new ticket, an earlier one with the same id and body, or a refusal.
type Verdict struct {
	Ticket  *store.Ticket
	Created bool
	Err     *domain.Error
}

// A Roster is a handle on the actor.
type Roster struct {
	root *actor.RootContext
	pid  *actor.PID
}

// Start spawns the actor.
func Start(root *actor.RootContext, name string, records store.Store, g *guard.Guard) *Roster {
	props := actor.PropsFromProducer(func() actor.Actor { return &committer{store: records, guard: g} })
	return &Roster{root, root.SpawnPrefix(props, name+"/roster")}
}

// Commit stores a change, with others that are waiting, and sends the outcome.
// It fails as [store.Store.Commit] does.
func (r *Roster) Commit(c *Change) <-chan error {
	c.done = make(chan error, 1)
	r.root.Send(r.pid, c)
	return c.done
}

// Stop stops the actor. No commit may be under way, or follow.
func (r *Roster) Stop() { r.root.Stop(r.pid) }

// flush follows the changes that were in the mailbox when the first of them was read.
type flush struct{}

type committer struct {
	store store.Store
	guard *guard.Guard
	group []*Change
}

func (c *committer) Receive(ctx actor.Context) {
	switch m := ctx.Message().(type) {
	case *Change:
		if c.group = append(c.group, m); len(c.group) == 1 {
			ctx.Send(ctx.Self(), flush{})
		}
	case flush:
		var err error
		if panicked := c.guard.Run("roster", func() { err = c.commit() }); panicked != nil {
			err = panicked
		}
		for _, change := range c.group {
			change.done <- err
		}
		c.group = nil
	}
}

func (c *committer) commit() error {
	for conflicts := 0; len(c.group) > 0; {
		err := c.try()
		if fenced, ok := errors.AsType[*store.FencedError](err); ok {
			c.drop(fenced)
		} else if conflicts++; !errors.Is(err, store.ErrConflict) || conflicts == maxConflicts {
			return err
		}
	}
	return nil
}

// drop fails the changes of a region that has a newer owner, so that the rest can go on.
func (c *committer) drop(fenced *store.FencedError) {
	c.group = slices.DeleteFunc(c.group, func(change *Change) bool {
		if change.Fence.Key == fenced.Key {
			change.done <- fenced
		}
		return change.Fence.Key == fenced.Key
	})
}

func (c *committer) try() error {
	ctx, cancel := store.Deadline()
	defer cancel()
	l, err := openLedger(ctx, c.store, c.group)
	if err != nil {
		return err
	}
	for _, change := range c.group {
		l.apply(change)
	}
	if len(l.batch.Changes) == 0 {
		return nil
	}
	return c.store.Commit(ctx, &l.batch)
}
