package band

import "github.com/asynkron/protoactor-go/actor"

// A board has every band's address and last notice. The tree writes it between rounds, and leaves read it during them.
type board struct {
	parent listing
	leaves []listing // by number, up to the highest that has had an actor
	// How many leaves hold a sleeper, and how many a watcher.
	asleep, watched int
}

// A listing has no pid while its leaf has no actor.
type listing struct {
	pid *actor.PID
	notice
}

func (b *board) post(leaf int, n notice) {
	old := &b.leaves[leaf].notice
	b.asleep += min(len(n.sleepers), 1) - min(len(old.sleepers), 1)
	b.watched += min(len(n.watchers), 1) - min(len(old.watchers), 1)
	*old = n
}

// listening reports whether any leaf but one holds a sleeper, and whether any holds a watcher.
func (b *board) listening(but int) (asleep, watched bool) {
	own := &b.leaves[but]
	return b.asleep > min(len(own.sleepers), 1), b.watched > min(len(own.watchers), 1)
}
