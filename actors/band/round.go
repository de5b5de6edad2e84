package band

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/muster/muster/domain/search"
)

// sharedFrom is how many changes, sleepers and tellings of a watcher make a round worth sharing among processors.
const sharedFrom = 4096

// keptChanges is the most room for changes that a leaf keeps from one round to the next.
const keptChanges = 1024

// A dispatcher runs the bands of a small round on the sender's goroutine.
// Waking another would cost more than their work.
type dispatcher struct{ shared atomic.Bool }

func (d *dispatcher) Schedule(mailbox func()) {
	if d.shared.Load() {
		go mailbox()
	} else {
		mailbox()
	}
}

func (*dispatcher) Throughput() int { return math.MaxInt }

// Due is the last moment at which every sleeper still sleeps, if nothing arrives.
func (t *Tree) Due() int64 {
	if t.fault != nil {
		return math.MinInt64
	}
	due := t.board.parent.due
	for _, b := range t.live {
		due = min(due, t.board.leaves[b.number].due)
	}
	return due
}

// Undelivered is about how many changes wait for the next [Tree.Deliver].
func (t *Tree) Undelivered() int { return t.noted }

// Deliver sends out the changes noted so far, waits until every band has heard
// those that it should, and returns the anchors that woke by them or by the
// time. Some may have just departed. After an error a band has panicked, and the owner must rebuild.
func (t *Tree) Deliver(now int64) ([]*search.Entry, error) {
	s := t.deliver(&begin{now: now})
	return s.woken, t.fault
}

func (t *Tree) deliver(b *begin) summary {
	b.prune = t.pruning.Swap(false)
	if b.prune {
		t.watchers = slices.DeleteFunc(t.watchers, (*Watcher).ended)
	}
	for _, leaf := range t.live {
		known := &t.board.leaves[leaf.number]
		prune := b.prune && len(known.watchers) > 0
		hasWork := len(leaf.changes) > 0 || known.due < b.now
		if hasWork || prune || b.census {
			u := t.updateFor(leaf)
			u.changes, leaf.changes = leaf.changes, nil
			u.prune = prune
			u.census = b.census
		}
	}
	t.noted = 0
	s := t.round(b)
	t.live = slices.DeleteFunc(t.live, t.retire)
	return s
}

// updateFor returns what a leaf will be sent in the next round.
func (t *Tree) updateFor(b *branch) *update {
	if b.update == nil {
		b.update = new(update)
		t.busy = append(t.busy, b)
	}
	return b.update
}

// round sends the updates that have been drawn up, and waits for the parent to close it.
func (t *Tree) round(b *begin) (s summary) {
	work := len(b.sleepers) + len(b.watchers)
	hasWork := len(t.busy)+work > 0 || t.board.parent.due < b.now
	needed := hasWork || b.census || b.prune
	idle := !needed || t.board.parent.pid == nil
	b.updates = len(t.busy)
	if !idle && t.fault == nil {
		for _, leaf := range t.busy {
			work += len(leaf.update.sleepers) + len(leaf.update.changes)*(1+len(t.watchers)/8)
		}
		t.dispatcher.shared.Store(work >= sharedFrom && len(t.busy) > 1)
		t.host.Send(t.board.parent.pid, b)
		for _, leaf := range t.busy {
			leaf.update.now, leaf.update.board = b.now, t.board
			t.host.Send(t.board.leaves[leaf.number].pid, leaf.update)
		}
		select {
		case s = <-t.done:
		case err := <-t.faults:
			t.fail(err)
		}
		t.dispatcher.shared.Store(false)
	}
	select {
	case err := <-t.faults:
		t.fail(err)
	default:
	}
	for _, leaf := range t.busy {
		if spent := leaf.update.changes; t.fault == nil && leaf.changes == nil && cap(spent) <= keptChanges {
			clear(spent)
			leaf.changes = spent[:0]
		}
		leaf.update = nil
	}
	t.busy = t.busy[:0]
	if !idle && t.fault == nil {
		t.settle(&s)
	}
	return s
}

// fail leaves the board to the leaves that may still be reading it.
func (t *Tree) fail(err error) {
	own := *t.board
	own.leaves = slices.Clone(own.leaves)
	t.fault = err
	t.board = &own
}

// settle takes in a round's summary.
func (t *Tree) settle(s *summary) {
	t.board.parent.notice = s.notice
	for _, r := range s.reports {
		t.board.post(r.leaf, r.notice)
		t.usage.broadcasts += r.told
	}
	t.usage.wakeups += len(s.woken)
	for _, e := range s.woken {
		if t.outgrown[e] {
			t.outgrown[e] = false
		}
	}
}

// retire stops a leaf that has no ticket and no watcher, and reports whether it did.
func (t *Tree) retire(b *branch) bool {
	known := &t.board.leaves[b.number]
	if b.tickets > 0 || len(known.watchers) > 0 {
		return false
	}
	t.host.Stop(known.pid)
	t.board.post(b.number, notice{})
	known.pid = nil
	t.branches[b.number] = nil
	return true
}
