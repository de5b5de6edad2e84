package band

import (
	"container/heap"
	"slices"

	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

const (
	// crowded is the number of arrivals near a room above which it is cheaper to
	// wake the room than to ask each sleeper. A needless wake-up changes nothing.
	crowded = 64
	// fewBeds is how many a room may have for its hope to shrink when a sleeper leaves.
	fewBeds = 16
)

// A hope is the arrivals that may help some sleepers.
type hope struct {
	sees  shards.Sight
	wants search.Traits
}

func (h *hope) metBy(plane *shards.Plane, arrival *search.Entry) bool {
	return arrival.Traits&h.wants != 0 && plane.Sees(&h.sees, arrival)
}

func (h hope) join(other hope) hope { return hope{h.sees.Join(other.sees), h.wants | other.wants} }

// A dormitory holds sleeping anchors, in a room for each cell, so that an
// arrival costs nothing in the rooms that it is far from.
type dormitory struct {
	plane  *shards.Plane
	beds   map[*search.Entry]*bed
	rooms  []*room // in the order of their cells
	timers timers
	listed []hope // the rooms', or nil if they must be listed again
}

type room struct {
	cell int
	beds []*bed
	hope // at least that of its sleepers
}

type bed struct {
	search.Sleeper
	hope

	room             *room
	inRoom, inTimers int
}

func (d *dormitory) admit(sleepers []search.Sleeper) {
	if d.beds == nil && len(sleepers) > 0 {
		d.beds = map[*search.Entry]*bed{}
	}
	for _, s := range sleepers {
		b := &bed{Sleeper: s, hope: hope{d.plane.SightOf(&s), s.Wants}}
		cell := d.plane.CellOf(d.plane.Locate(s.Anchor))
		at, found := d.find(cell)
		if !found {
			d.rooms = slices.Insert(d.rooms, at, &room{cell: cell, hope: b.hope})
		}
		r := d.rooms[at]
		b.room, b.inRoom = r, len(r.beds)
		r.beds = append(r.beds, b)
		r.hope = r.join(b.hope)
		d.beds[s.Anchor] = b
		d.listed = nil
		heap.Push(&d.timers, b)
	}
}

func (d *dormitory) find(cell int) (at int, found bool) {
	return slices.BinarySearchFunc(d.rooms, cell, func(r *room, cell int) int { return r.cell - cell })
}

func (d *dormitory) remove(b *bed) {
	r := b.room
	last := len(r.beds) - 1
	r.beds[b.inRoom] = r.beds[last]
	r.beds[b.inRoom].inRoom = b.inRoom
	r.beds = slices.Delete(r.beds, last, last+1)
	d.listed = nil
	if last == 0 {
		at, _ := d.find(r.cell)
		d.rooms = slices.Delete(d.rooms, at, at+1)
	} else if last <= fewBeds {
		r.hope = r.beds[0].hope
		for _, other := range r.beds[1:] {
			r.hope = r.join(other.hope)
		}
	}
	heap.Remove(&d.timers, b.inTimers)
	delete(d.beds, b.Anchor)
	if len(d.beds) == 0 && cap(d.timers) > fewBeds {
		*d = dormitory{plane: d.plane} // maps never shrink
	}
}

// hear forgets the sleepers that left, and wakes those that an arrival might help.
func (d *dormitory) hear(changes []change) (woken []*search.Entry) {
	if len(d.beds) == 0 || len(changes) == 0 {
		return nil
	}
	for _, c := range changes {
		if c.arrived {
			continue
		} else if b := d.beds[c.entry]; b != nil {
			d.remove(b)
		}
	}
	near := make([]*search.Entry, 0, crowded+1)
	for _, r := range slices.Backward(d.rooms) { // a room that empties goes
		near = near[:0]
		for i := range changes {
			if c := &changes[i]; c.arrived && !c.quiet && r.metBy(d.plane, c.entry) {
				near = append(near, c.entry)
				if len(near) > crowded {
					break
				}
			}
		}
		for i := len(r.beds) - 1; i >= 0 && len(near) > 0; i-- {
			b := r.beds[i]
			wakes := func(e *search.Entry) bool { return b.metBy(d.plane, e) && b.Wakes(e) }
			if len(near) > crowded || slices.ContainsFunc(near, wakes) {
				woken = append(woken, b.Anchor)
				d.remove(b)
			}
		}
	}
	return woken
}

// wakeDue appends to woken those whose time has passed.
func (d *dormitory) wakeDue(woken []*search.Entry, now int64) []*search.Entry {
	for d.due() < now {
		woken = append(woken, d.timers[0].Anchor)
		d.remove(d.timers[0])
	}
	return woken
}

// due is the last moment at which everyone is still asleep.
func (d *dormitory) due() int64 {
	if len(d.timers) == 0 {
		return search.Never
	}
	return d.timers[0].Until
}

// hopes lists the rooms'.
func (d *dormitory) hopes() []hope {
	if d.listed == nil && len(d.rooms) > 0 {
		d.listed = make([]hope, 0, len(d.rooms))
		for _, r := range d.rooms {
			d.listed = append(d.listed, r.hope)
		}
	}
	return d.listed
}

// timers is a heap of beds, soonest first.
type timers []*bed

func (t timers) Len() int           { return len(t) }
func (t timers) Less(i, j int) bool { return t[i].Until < t[j].Until }

func (t timers) Swap(i, j int) {
	t[i], t[j] = t[j], t[i]
	t[i].inTimers, t[j].inTimers = i, j
}

func (t *timers) Push(b any) {
	b.(*bed).inTimers = len(*t)
	*t = append(*t, b.(*bed))
}

func (t *timers) Pop() any {
	last := len(*t) - 1
	b := (*t)[last]
	*t = slices.Delete(*t, last, last+1)
	return b
}
