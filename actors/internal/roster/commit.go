package roster

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/muster/muster/actors/internal/store"
	"github.com/muster/muster/domain"
)

// maxConflicts is how often a group is tried against other writers of the same records.
const maxConflicts = 20

// A Change is what one region wants stored.
type Change struct {
	Fence store.Fence
	Queue *domain.Queue
	// Rules are for the other queues of its tickets.
	Rules domain.Rules
	At    time.Time

	Decided
	// Proposals are judged in order, after what is decided.
	Proposals []Proposal
	// Lesson, if set, replaces what the region is stored as having learned.
	Lesson []byte
}

// rulesFor returns those of the queue in whose terms a ticket is. One that has gone has the defaults.
func (c *Change) rulesFor(t *store.Ticket) *domain.Queue {
	if len(t.Others) == 0 {
		return c.Queue
	}
	if _, q, err := c.Rules.Queue(t.Queue); err == nil {
		return q
	}
	return domain.DefaultQueue()
}

// Decided is changes that their region has the last word on.
type Decided struct {
	Updates  []store.Change
	Offences []Offence
}

// An Offence earns a player a cooldown, unless it is excused: see [MayExcuse].
type Offence struct {
	Player, Queue string
	Match         string
	Reason        domain.Reason
	Excused       bool
}

// A Proposal is a change that depends on records which others write too.
type Proposal interface {
	want(*wants, *Change)
	judge(*ledger, *Change) Verdict
}

// A Verdict answers a [Proposal].
type Verdict struct {
	// Err is set if it was refused.
	Err *domain.Error
	// Tickets are those that it queued or took, as they are stored.
	Tickets []*store.Ticket
	// Earlier is the ticket that has the id of one to admit, or that an unnamed one repeats.
	Earlier *store.Ticket
	// EarlierMatch is the one that has the id of a match that is given.
	EarlierMatch *store.Match
}

// An Outcome has a verdict for each of a change's proposals, or an error as [store.Store.Commit] gives.
type Outcome struct {
	Verdicts []Verdict
	Err      error
}

// Commit stores a group in one transaction, and returns an outcome for each change.
// One that can never be stored fails alone.
func Commit(ctx context.Context, to store.Store, group []*Change) []Outcome {
	verdicts, err := try(ctx, to, group)
	retryable := func() bool { return errors.Is(err, store.ErrConflict) && culprit(group, err) < 0 }
	for conflicts := 1; conflicts < maxConflicts && retryable(); conflicts++ {
		verdicts, err = try(ctx, to, group)
	}
	if i := culprit(group, err); i >= 0 {
		return slices.Insert(Commit(ctx, to, slices.Delete(slices.Clone(group), i, i+1)), i, Outcome{Err: err})
	}
	outcomes := make([]Outcome, len(group))
	for i := range outcomes {
		outcomes[i].Err = err
		if err == nil {
			outcomes[i].Verdicts = verdicts[i]
		}
	}
	return outcomes
}

// culprit finds the change whose region has a newer owner, or decided on a stale record. It is -1 if there is none.
func culprit(group []*Change, err error) int {
	if fenced, ok := errors.AsType[*store.FencedError](err); ok {
		oldest := -1 // two owners of one region can share a group
		for i, c := range group {
			if c.Fence.Key == fenced.Key && (oldest < 0 || c.Fence.Epoch < group[oldest].Fence.Epoch) {
				oldest = i
			}
		}
		return oldest
	}
	stale, ok := errors.AsType[*store.StaleError](err)
	return slices.IndexFunc(group, func(c *Change) bool {
		return ok && slices.ContainsFunc(c.Updates, func(u store.Change) bool {
			return u.Ticket != nil && u.Ticket.ID == stale.Ticket || u.Match != nil && u.Match.ID == stale.Match
		})
	})
}

func try(ctx context.Context, to store.Store, group []*Change) ([][]Verdict, error) {
	ctx, cancel := store.Within(ctx)
	defer cancel()
	records, err := Read(ctx, to, group)
	if err != nil {
		return nil, err
	}
	batch, verdicts := Settle(records, group)
	if batch.Empty() {
		return verdicts, nil
	}
	return verdicts, to.Commit(ctx, batch)
}
