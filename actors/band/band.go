// Package band keeps a region's changes local. Each leaf band is an actor that
// owns some cells of the plane, and tells the bands around it what comes and
// goes there: an arrival only where someone sleeps or watches, and a departure
// only where someone watches. Bands hold the sleeping anchors and the watchers,
// and report which anchors woke. The parent band serves those that see beyond
// their leaf's neighbourhood, and sums up the leaves' statistics.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package band

import (
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A change is a ticket coming or going.
type change struct {
	entry   *search.Entry
	at      shards.Point
	arrived bool
	// quiet changes are for the owner's books, and are news to nobody.
	quiet bool
	// again is set on the arrival of a ticket that never left. It is news to sleepers alone.
	again bool
	// moved is set for an entity that never sleeps. All such see one another, so every band around is told.
	moved bool
	// outgrown is set on the departure of a ticket that sleeps at the parent.
	outgrown bool
}

// A broadcast tells a band of changes in another's cells.
type broadcast []change

// A handover is what a band is given to hold.
type handover struct {
	sleepers []search.Sleeper
	watchers []*Watcher
	// prune says that some watcher has ended.
	prune bool
}

// A notice is what a band makes known of itself. Its lists never change.
type notice struct {
	due      int64
	sleepers []interest
	watchers []shards.Sight
}

// concerns reports whether a band needs to hear of a change. No departure can wake a sleeper.
func (n *notice) concerns(plane *shards.Plane, c *change) bool {
	for i := range n.watchers {
		if !c.again && plane.Sees(&n.watchers[i], c.entry) {
			return true
		}
	}
	for i := range n.sleepers {
		if c.arrived && n.sleepers[i].metBy(plane, c.entry) {
			return true
		}
	}
	return false
}

// subscribers are what every band has: sleepers to wake and watchers to tell.
type subscribers struct {
	sleepers sleeperIndex
	watchers watcherSet
	// guard runs a message's work, and tells the tree if it panics.
	guard func(work func())
}

func (p *subscribers) take(h handover) {
	p.sleepers.admit(h.sleepers)
	p.watchers.admit(h.watchers)
	if h.prune {
		p.watchers.prune()
	}
}

func (p *subscribers) hear(changes []change) (woken []*search.Entry) {
	p.watchers.tell(changes)
	return p.sleepers.hear(changes)
}

func (p *subscribers) notice() notice {
	return notice{p.sleepers.due(), p.sleepers.interests(), p.watchers.sights}
}
