package band

import (
	"github.com/asynkron/protoactor-go/actor"
	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// An update gives a leaf the changes in its own cells, and the time.
type update struct {
	handover
	changes []change
	now     int64
	census  bool
	board   *board
}

// A report answers one update or broadcast, to the parent.
type report struct {
	leaf int
	notice
	woken []*search.Entry
	cells map[int]Tally // for a census
	// messages is how many broadcasts follow this report, and told how many changes they carry.
	messages, told int
}

// A leaf owns some cells.
type leaf struct {
	subscribers
	number    int
	partition *shards.Partition
	parent    *actor.PID
	cells     map[int]*Tally // those that have had a ticket
	audience  []int          // scratch
}

func (l *leaf) Receive(ctx actor.Context) {
	l.guard(func() {
		switch m := ctx.Message().(type) {
		case *update:
			l.update(ctx, m)
		case broadcast:
			woken := l.hear(m)
			ctx.Send(l.parent, &report{leaf: l.number, woken: woken, notice: l.notice()})
		}
	})
}

func (l *leaf) update(ctx actor.Context, u *update) {
	l.take(u.handover)
	woken := l.sleepers.wakeDue(l.hear(u.changes), u.now)
	outbox := l.address(u)
	r := &report{leaf: l.number, notice: l.notice(), woken: woken, messages: len(outbox)}
	l.tally(u.changes)
	if u.census {
		r.cells = l.census()
	}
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
	add := func(to *actor.PID, c *change) {
		for i := range outbox {
			if outbox[i].to == to {
				outbox[i].changes = append(outbox[i].changes, *c)
				return
			}
		}
		outbox = append(outbox, letter{to, broadcast{*c}})
	}
	plane := l.partition.Plane
	leaves := u.board.leaves
	asleep, watching := u.board.listening(l.number)
	for i := range u.changes {
		c := &u.changes[i]
		if c.quiet {
			continue
		}
		if c.outgrown || u.board.parent.concerns(plane, c) {
			add(l.parent, c)
		}
		mayWake := asleep && c.arrived
		if !c.moved && !watching && !mayWake {
			continue
		}
		l.audience = l.partition.Audience(l.audience[:0], c.at)
		for _, band := range l.audience {
			running := band < len(leaves) && leaves[band].pid != nil
			if running && (c.moved || leaves[band].concerns(plane, c)) {
				add(leaves[band].pid, c)
			}
		}
	}
	return outbox
}

func (l *leaf) tally(changes []change) {
	for _, c := range changes {
		if c.again {
			continue
		}
		cell := l.partition.Plane.CellOf(c.at)
		by := Tally{1, c.entry.Size()}
		if !c.arrived {
			by = Tally{-1, -by.Players}
		}
		tally := l.cells[cell]
		if tally == nil {
			tally = new(Tally)
			l.cells[cell] = tally
		}
		tally.add(by)
	}
}

// census returns the cells that have a ticket.
func (l *leaf) census() map[int]Tally {
	cells := map[int]Tally{}
	for cell, tally := range l.cells {
		if tally.Tickets > 0 {
			cells[cell] = *tally
		}
	}
	return cells
}
