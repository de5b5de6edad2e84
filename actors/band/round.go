package band

import (
	"maps"
	"slices"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain/search"
)

// Due is the last moment at which every sleeper still sleeps, if nothing arrives.
func (t *Tree) Due() int64 {
	due := t.due
	for _, b := range t.branches {
		due = min(due, b.due)
	}
	return due
}

// Deliver sends out the changes noted so far, waits until every band has heard
// those that it should, and returns the anchors that woke by them or by the
// time. After an error a band has panicked, and the owner must rebuild.
func (t *Tree) Deliver(now int64) ([]*search.Entry, error) {
	s, err := t.round(begin{now: now})
	return s.woken, err
}

func (t *Tree) round(b begin) (*summary, error) {
	u := update{now: b.now, interest: t.survey(), leaves: t.listLeaves()}
	var busy []*branch
	for _, leaf := range t.branches {
		if len(leaf.changes) > 0 || leaf.due < b.now {
			busy = append(busy, leaf)
		}
	}
	s := &summary{due: t.due, interest: t.interest}
	if b.updates = len(busy); b.updates > 0 || t.due < b.now || b.census || len(t.faults) > 0 {
		t.host.Send(t.parent, b)
		for _, leaf := range busy {
			own := u
			own.changes, leaf.changes = leaf.changes, nil
			t.host.Send(leaf.pid, &own)
		}
		select {
		case s = <-t.done:
		case err := <-t.faults:
			return s, err
		}
	}
	t.settle(s)
	// A band that panicked on being handed sleepers has lost them, though it went on to answer.
	select {
	case err := <-t.faults:
		return s, err
	default:
		return s, nil
	}
}

// survey drops the watchers that have ended, and returns where the parent is looking.
func (t *Tree) survey() interest {
	looking := interest{sleepers: slices.Collect(maps.Values(t.interest))}
	for _, b := range t.branches {
		b.watched = false
	}
	t.watchers = tell(t.watchers, nil)
	for _, w := range t.watchers {
		if t.inLeaf(w) {
			t.branchAt(w.at).watched = true
		} else if !slices.Contains(looking.watchers, w.sees) {
			looking.watchers = append(looking.watchers, w.sees)
		}
	}
	return looking
}

func (t *Tree) listLeaves() map[int]*actor.PID {
	if t.leaves == nil {
		t.leaves = make(map[int]*actor.PID, len(t.branches))
		for number, b := range t.branches {
			t.leaves[number] = b.pid
		}
	}
	return t.leaves
}

// settle takes in a round's summary, and stops the leaves that are empty.
func (t *Tree) settle(s *summary) {
	t.due, t.interest = s.due, s.interest
	t.usage.broadcasts += s.broadcasts
	for _, d := range s.dues {
		t.branches[d.leaf].due = d.due
	}
	for number, b := range t.branches {
		if b.tickets == 0 && !b.watched {
			t.host.Stop(b.pid)
			delete(t.branches, number)
			t.leaves = nil
		}
	}
}
