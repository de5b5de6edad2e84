package band

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A Host spawns a tree's actors. Both an actor's context and a root context are one.
type Host interface {
	Spawn(*actor.Props) *actor.PID
	Send(*actor.PID, any)
	Stop(*actor.PID)
}

// A Guard runs a band's work, and turns a panic into an error.
type Guard func(work func()) error

// A Tree is its owner's handle on a hierarchy of band actors. It is for one goroutine.
type Tree struct {
	host       Host
	guard      Guard
	dispatcher *dispatcher
	partition  *shards.Partition

	board  *board
	done   chan summary
	faults chan error
	fault  error // until the next rebuild

	branches []*branch // by number; nil for a leaf with no actor
	live     []*branch // the others
	noted    int       // changes since the last delivery
	busy     []*branch // those with an update for the next round

	watchers []*Watcher
	pruning  *atomic.Bool // a watcher sets it when it ends
	// outgrown has the tickets still here that the parent has served, and whether each sleeps there now.
	outgrown map[*search.Entry]bool
	usage    usage
}

// A branch is what the tree keeps for one leaf.
type branch struct {
	number  int
	tickets int
	changes []change
	update  *update
}

// NewTree starts a hierarchy with no tickets. Leaves start when they are first needed.
func NewTree(host Host, guard Guard, partition *shards.Partition) *Tree {
	t := &Tree{host: host, guard: guard, dispatcher: new(dispatcher), board: new(board), pruning: new(atomic.Bool)}
	t.Rebuild(partition, nil)
	return t
}

// Rebuild replaces every band by those of a partition, and hands them the
// tickets and the watchers. Sleepers are forgotten, so the owner must treat all as awake.
func (t *Tree) Rebuild(partition *shards.Partition, tickets []*search.Entry) {
	t.Stop()
	t.usage.nextPartition()
	t.partition = partition
	t.outgrown = nil
	t.fault = nil
	t.done, t.faults = make(chan summary, 1), make(chan error, 1)
	t.board.parent.pid = t.spawn(&parent{subscribers: t.newSubscribers(), done: t.done})
	for _, e := range tickets {
		t.usage.serve(t.note(change{entry: e, arrived: true, quiet: true}))
	}
	t.attach(t.watchers...)
}

func (t *Tree) newSubscribers() subscribers {
	guard, faults := t.guard, t.faults
	plane := t.partition.Plane
	return subscribers{sleeperIndex{plane: plane}, watcherSet{plane: plane}, func(work func()) {
		if err := guard(work); err != nil {
			select {
			case faults <- err:
			default:
			}
		}
	}}
}

func (t *Tree) spawn(band actor.Actor) *actor.PID {
	return t.host.Spawn(actor.PropsFromProducer(func() actor.Actor { return band }, actor.WithDispatcher(t.dispatcher)))
}

func (t *Tree) ownerOf(at shards.Point) int { return t.partition.Owner(t.partition.Plane.CellOf(at)) }

func (t *Tree) branchAt(at shards.Point) *branch {
	number := t.ownerOf(at)
	if more := number + 1 - len(t.branches); more > 0 {
		t.branches = append(t.branches, make([]*branch, more)...)
		t.board.leaves = append(t.board.leaves, make([]listing, more)...)
	}
	if t.branches[number] == nil {
		pid := t.spawn(&leaf{
			subscribers: t.newSubscribers(), number: number, partition: t.partition,
			parent: t.board.parent.pid, cells: map[int]*Tally{},
		})
		t.branches[number] = &branch{number: number}
		t.board.leaves[number] = listing{pid, notice{due: search.Never}}
		t.live = append(t.live, t.branches[number])
	}
	return t.branches[number]
}

// note keeps a change for the next round, and returns its owner.
func (t *Tree) note(c change) (leaf int) {
	c.at = t.partition.Plane.Locate(c.entry)
	b := t.branchAt(c.at)
	t.noted++
	if len(b.changes) == cap(b.changes) {
		b.changes = slices.Grow(b.changes, max(len(b.changes), 4)) // append alone would copy a burst many times over
	}
	b.changes = append(b.changes, c)
	if !c.arrived {
		b.tickets--
	} else if !c.again {
		b.tickets++
	}
	return b.number
}

// Arrive notes a ticket for the next round.
func (t *Tree) Arrive(e *search.Entry) { t.usage.serve(t.note(change{entry: e, arrived: true})) }

// Return notes for the next round that a ticket is still here, which some sleepers took to be gone.
func (t *Tree) Return(e *search.Entry) { t.note(change{entry: e, arrived: true, again: true}) }

// Depart notes for the next round that a ticket has gone.
func (t *Tree) Depart(e *search.Entry) {
	t.note(change{entry: e, outgrown: t.outgrown[e]})
	delete(t.outgrown, e)
	if len(t.outgrown) == 0 {
		t.outgrown = nil
	}
}

// Move notes that an entity which never sleeps has a new place. Inside one band that is news to nobody.
func (t *Tree) Move(from, to *search.Entry) {
	quiet := t.ownerOf(t.partition.Plane.Locate(from)) == t.ownerOf(t.partition.Plane.Locate(to))
	t.note(change{entry: from, moved: true, quiet: quiet})
	t.note(change{entry: to, arrived: true, moved: true, quiet: quiet})
}

// Sleep hands each anchor to its leaf, or to the parent if it sees beyond the leaf's neighbourhood.
func (t *Tree) Sleep(sleepers []search.Sleeper) {
	if len(sleepers) == 0 {
		return
	}
	plane := t.partition.Plane
	b := &begin{now: math.MinInt64}
	for _, s := range sleepers {
		if at := plane.Locate(s.Anchor); t.partition.Hears(at, plane.SightOf(&s).Rect) {
			u := t.updateFor(t.branchAt(at))
			u.sleepers = append(u.sleepers, s)
			continue
		}
		if t.outgrown == nil {
			t.outgrown = map[*search.Entry]bool{}
		}
		if _, served := t.outgrown[s.Anchor]; !served {
			t.usage.byParent++
		}
		t.outgrown[s.Anchor] = true
		b.sleepers = append(b.sleepers, s)
	}
	t.round(b)
}

// Watch adds a watcher whose snapshot has every change so far. They must all have been delivered.
func (t *Tree) Watch(w *Watcher) {
	w.onEnd(t.pruning)
	t.watchers = append(t.watchers, w)
	t.attach(w)
}

func (t *Tree) attach(watchers ...*Watcher) {
	b := &begin{now: math.MinInt64}
	for _, w := range watchers {
		to := &b.handover
		if t.ownerOf(w.at) != shards.NoBand && t.partition.Hears(w.at, w.sees.Rect) {
			to = &t.updateFor(t.branchAt(w.at)).handover
		}
		to.watchers = append(to.watchers, w)
	}
	t.round(b)
}

// Watched reports whether anyone is waiting to hear of changes.
func (t *Tree) Watched() bool { return len(t.watchers) > 0 }

// EndWatches ends every watch with err.
func (t *Tree) EndWatches(err error) {
	for _, w := range t.watchers {
		w.End(err)
	}
	t.watchers = nil
}

// Stop stops the actors. Watchers are left as they are.
func (t *Tree) Stop() {
	for _, b := range t.live {
		t.host.Stop(t.board.leaves[b.number].pid)
	}
	if t.board.parent.pid != nil {
		t.host.Stop(t.board.parent.pid)
	}
	t.board = &board{parent: listing{notice: notice{due: search.Never}}}
	t.branches = nil
	t.live = nil
}
