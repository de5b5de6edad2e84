// Package band keeps a region's changes local. Each leaf band is an actor that
// owns some cells of the plane, and tells only the bands around it what comes
// and goes there. Bands hold the sleeping anchors and the watchers, and report
// which anchors woke. The parent band serves those that see beyond their
// leaf's neighbourhood, and sums up the leaves' statistics.
package band

import (
	"slices"

	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// A change is a ticket coming or going.
type change struct {
	entry   *search.Entry
	arrived bool
	// quiet changes are for the owner's books, and are news to nobody.
	quiet bool
	// outgrown is set on the departure of a ticket that the parent may hold.
	outgrown bool
}

// Messages to any band.
type (
	// sleep hands over anchors to hold.
	sleep []search.Sleeper
	// broadcast tells of changes in another band's cells.
	broadcast []change
)

// update gives a leaf the changes in its own cells, and the time.
type update struct {
	changes []change
	now     int64
	leaves  map[int]*actor.PID // those that have an actor; never changed once sent
	interest
}

// interest is where the parent's sleepers and watchers are looking.
type interest struct{ sleepers, watchers []shards.Rect }

// concerns reports whether the parent needs to hear of a change. No departure can wake a sleeper.
func (i *interest) concerns(c change) bool {
	holds := func(r shards.Rect) bool { return r.Holds(shards.PointOf(c.entry)) }
	return c.outgrown || slices.ContainsFunc(i.watchers, holds) || c.arrived && slices.ContainsFunc(i.sleepers, holds)
}

// A report answers one update or broadcast, to the parent.
type report struct {
	leaf    int
	woken   []*search.Entry
	due     int64
	tallies []cellTally // how the leaf's cells changed
	// messages is how many broadcasts follow this report, and told how many changes they carry.
	messages, told int
}

type cellTally struct {
	cell int
	Tally
}

// A Tally counts tickets and their players.
type Tally struct{ Tickets, Players int }

func (t *Tally) add(other Tally) {
	t.Tickets, t.Players = t.Tickets+other.Tickets, t.Players+other.Players
}

// post is what every band has: sleepers to wake and watchers to tell.
type post struct {
	dormitory
	watchers []*Watcher
	// guard runs a message's work, and tells the tree if it panics.
	guard func(work func())
}

func (p *post) hear(changes []change) []*search.Entry {
	p.watchers = tell(p.watchers, changes)
	return p.dormitory.hear(changes)
}

// A leaf owns some cells.
type leaf struct {
	post
	number    int
	partition *shards.Partition
	parent    *actor.PID
}

func (l *leaf) Receive(ctx actor.Context) {
	l.guard(func() {
		switch m := ctx.Message().(type) {
		case *update:
			l.update(ctx, m)
		case broadcast:
			ctx.Send(l.parent, &report{leaf: l.number, woken: l.hear(m), due: l.due()})
		case sleep:
			l.admit(m)
		case *Watcher:
			l.watchers = append(l.watchers, m)
		}
	})
}

func (l *leaf) update(ctx actor.Context, u *update) {
	r := &report{leaf: l.number, woken: append(l.hear(u.changes), l.wakeDue(u.now)...), tallies: l.tally(u.changes)}
	outbox := l.address(u)
	r.due, r.messages = l.due(), len(outbox)
	for _, letter := range outbox {
		r.told += len(letter.changes)
	}
	// The report goes first, so that the parent waits for the broadcasts' reports too.
	ctx.Send(l.parent, r)
	for _, letter := range outbox {
		ctx.Send(letter.to, letter.changes)
	}
}

type letter struct {
	to      *actor.PID
	changes broadcast
}

// address sorts changes by the bands that they can matter to.
func (l *leaf) address(u *update) (outbox []letter) {
	add := func(to *actor.PID, c change) {
		for i := range outbox {
			if outbox[i].to == to {
				outbox[i].changes = append(outbox[i].changes, c)
				return
			}
		}
		outbox = append(outbox, letter{to, broadcast{c}})
	}
	audience := make([]int, 0, 8)
	for _, c := range u.changes {
		if c.quiet {
			continue
		}
		for _, band := range l.partition.Audience(audience, shards.PointOf(c.entry)) {
			if to := u.leaves[band]; to != nil {
				add(to, c)
			}
		}
		if u.concerns(c) {
			add(l.parent, c)
		}
	}
	return outbox
}

func (l *leaf) tally(changes []change) (tallies []cellTally) {
	for _, c := range changes {
		cell, i := l.partition.Plane.CellOf(shards.PointOf(c.entry)), 0
		for i < len(tallies) && tallies[i].cell != cell {
			i++
		}
		if i == len(tallies) {
			tallies = append(tallies, cellTally{cell: cell})
		}
		if c.arrived {
			tallies[i].add(Tally{1, c.entry.Size()})
		} else {
			tallies[i].add(Tally{-1, -c.entry.Size()})
		}
	}
	return tallies
}
