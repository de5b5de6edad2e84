package band

import (
	"slices"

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
	host      Host
	guard     Guard
	partition *shards.Partition

	parent   *actor.PID
	done     chan *summary
	faults   chan error
	due      int64
	interest map[int]shards.Rect

	branches map[int]*branch    // the bands that are not empty, or were not at the last round
	leaves   map[int]*actor.PID // their actors; nil when it must be listed again
	watchers []*Watcher
	// outgrown is the tickets still here that the parent has served.
	outgrown map[*search.Entry]bool
	usage    usage
}

// A branch is what the tree knows of one leaf.
type branch struct {
	pid     *actor.PID
	tickets int
	watched bool
	changes []change
	due     int64
}

// NewTree starts a hierarchy with no tickets. Leaves start when they are first needed.
func NewTree(host Host, guard Guard, partition *shards.Partition) *Tree {
	t := &Tree{host: host, guard: guard}
	t.Rebuild(partition, nil)
	return t
}

// Rebuild replaces every band by those of a partition, and hands them the
// tickets and the watchers. Sleepers are forgotten, so the owner must treat all as awake.
func (t *Tree) Rebuild(partition *shards.Partition, tickets []*search.Entry) {
	t.stopActors()
	t.usage.nextPartition()
	t.partition, t.due, t.interest, t.outgrown = partition, search.Never, map[int]shards.Rect{}, nil
	t.done, t.faults = make(chan *summary, 1), make(chan error, 1)
	t.branches, t.leaves = map[int]*branch{}, nil
	t.parent = t.spawn(&parent{post: t.newPost(), done: t.done, cells: map[int]Tally{}})
	for _, e := range tickets {
		t.usage.serve(t.ownerOf(shards.PointOf(e)))
		t.note(change{entry: e, arrived: true, quiet: true})
	}
	for _, w := range t.watchers {
		t.attach(w)
	}
}

func (t *Tree) newPost() post {
	guard, faults := t.guard, t.faults
	return post{dormitory: dormitory{plane: t.partition.Plane}, guard: func(work func()) {
		if err := guard(work); err != nil {
			select {
			case faults <- err:
			default:
			}
		}
	}}
}

func (t *Tree) spawn(band actor.Actor) *actor.PID {
	return t.host.Spawn(actor.PropsFromProducer(func() actor.Actor { return band }))
}

func (t *Tree) ownerOf(at shards.Point) int { return t.partition.Owner(t.partition.Plane.CellOf(at)) }

func (t *Tree) branchAt(at shards.Point) *branch {
	number := t.ownerOf(at)
	b := t.branches[number]
	if b == nil {
		pid := t.spawn(&leaf{post: t.newPost(), number: number, partition: t.partition, parent: t.parent})
		b = &branch{pid: pid, due: search.Never}
		t.branches[number], t.leaves = b, nil
	}
	return b
}

func (t *Tree) note(c change) {
	b := t.branchAt(shards.PointOf(c.entry))
	if len(b.changes) == cap(b.changes) {
		b.changes = slices.Grow(b.changes, len(b.changes)) // append alone would copy a burst many times over
	}
	if b.changes = append(b.changes, c); c.arrived {
		b.tickets++
	} else {
		b.tickets--
	}
}

// Arrive notes a ticket for the next round.
func (t *Tree) Arrive(e *search.Entry) {
	t.usage.serve(t.ownerOf(shards.PointOf(e)))
	t.note(change{entry: e, arrived: true})
}

// Depart notes for the next round that a ticket has gone.
func (t *Tree) Depart(e *search.Entry) {
	t.note(change{entry: e, outgrown: t.outgrown[e]})
	if delete(t.outgrown, e); len(t.outgrown) == 0 {
		t.outgrown = nil
	}
}

// Move notes that an entity which never sleeps has a new place. Inside one band that is news to nobody.
func (t *Tree) Move(from, to *search.Entry) {
	quiet := t.ownerOf(shards.PointOf(from)) == t.ownerOf(shards.PointOf(to))
	t.note(change{entry: from, quiet: quiet})
	t.note(change{entry: to, arrived: true, quiet: quiet})
}

// Sleep hands each anchor to its leaf, or to the parent if it sees beyond the leaf's neighbourhood.
func (t *Tree) Sleep(sleepers []search.Sleeper) {
	letters := map[*actor.PID]sleep{}
	for _, s := range sleepers {
		at, sees := shards.PointOf(s.Anchor), sightOf(s)
		if t.partition.Hears(at, sees) {
			b := t.branchAt(at)
			b.due, letters[b.pid] = min(b.due, s.Until), append(letters[b.pid], s)
			continue
		}
		t.due, letters[t.parent] = min(t.due, s.Until), append(letters[t.parent], s)
		cell := t.partition.Plane.CellOf(at)
		if known, ok := t.interest[cell]; ok {
			sees = sees.Join(known)
		}
		t.interest[cell] = sees
		if t.outgrown == nil {
			t.outgrown = map[*search.Entry]bool{}
		}
		if !t.outgrown[s.Anchor] {
			t.outgrown[s.Anchor] = true
			t.usage.byParent++
		}
	}
	for to, letter := range letters {
		t.host.Send(to, letter)
	}
}

// Watch adds a watcher whose snapshot has every change so far. They must all have been delivered.
func (t *Tree) Watch(w *Watcher) {
	t.watchers = append(t.watchers, w)
	t.attach(w)
}

func (t *Tree) attach(w *Watcher) {
	if t.inLeaf(w) {
		t.host.Send(t.branchAt(w.at).pid, w)
	} else {
		t.host.Send(t.parent, w)
	}
}

func (t *Tree) inLeaf(w *Watcher) bool {
	return t.ownerOf(w.at) != shards.NoBand && t.partition.Hears(w.at, w.sees)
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
	t.stopActors()
	t.parent, t.branches = nil, nil
}

func (t *Tree) stopActors() {
	for _, b := range t.branches {
		t.host.Stop(b.pid)
	}
	if t.parent != nil {
		t.host.Stop(t.parent)
	}
}
