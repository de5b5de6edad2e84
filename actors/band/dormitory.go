package band

import (
	"container/heap"
	"slices"

	"github.com/muster/muster/domain/search"
	"github.com/muster/muster/shards"
)

// crowded is the number of arrivals near a room above which it is cheaper to
// wake the room than to ask each sleeper. A needless wake-up changes nothing.
const crowded = 64

// A dormitory holds sleeping anchors, in a room for each cell, so that an
// arrival costs nothing in the rooms that it is far from.
type dormitory struct {
	plane  *shards.Plane
	beds   map[*search.Entry]*bed
	rooms  map[int]*room
	timers timers
}

type room struct {
	beds  []*bed
	sees  shards.Rect   // at least what its sleepers do
	wants search.Traits // likewise
}

type bed struct {
	search.Sleeper
	sees shards.Rect

	cell, inRoom, inTimers int
}

func sightOf(s search.Sleeper) shards.Rect {
	return shards.PointOf(s.Anchor).Around(shards.Point{X: s.MMR, Y: s.Latency})
}

func (d *dormitory) admit(sleepers []search.Sleeper) {
	if d.beds == nil {
		d.beds, d.rooms = map[*search.Entry]*bed{}, map[int]*room{}
	}
	for _, s := range sleepers {
		b := &bed{Sleeper: s, sees: sightOf(s), cell: d.plane.CellOf(shards.PointOf(s.Anchor))}
		r := d.rooms[b.cell]
		if r == nil {
			r = &room{sees: b.sees}
			d.rooms[b.cell] = r
		}
		b.inRoom = len(r.beds)
		r.beds, r.sees, r.wants = append(r.beds, b), r.sees.Join(b.sees), r.wants|b.Wants
		d.beds[s.Anchor] = b
		heap.Push(&d.timers, b)
	}
}

func (d *dormitory) remove(b *bed) {
	r := d.rooms[b.cell]
	last := len(r.beds) - 1
	r.beds[b.inRoom], r.beds[last].inRoom = r.beds[last], b.inRoom
	if r.beds = slices.Delete(r.beds, last, last+1); last == 0 {
		delete(d.rooms, b.cell)
	}
	heap.Remove(&d.timers, b.inTimers)
	if delete(d.beds, b.Anchor); len(d.beds) == 0 {
		*d = dormitory{plane: d.plane} // maps never shrink
	}
}

// hear forgets the sleepers that left, and wakes those that an arrival might help.
func (d *dormitory) hear(changes []change) (woken []*search.Entry) {
	for _, c := range changes {
		if b := d.beds[c.entry]; b != nil && !c.arrived {
			d.remove(b)
		}
	}
	near := make([]*search.Entry, 0, crowded+1)
	for _, r := range d.rooms {
		near = near[:0]
		for _, c := range changes {
			if c.arrived && helps(c.entry, r.sees, r.wants) {
				if near = append(near, c.entry); len(near) > crowded {
					break
				}
			}
		}
		for i := len(r.beds) - 1; i >= 0 && len(near) > 0; i-- {
			b := r.beds[i]
			if len(near) > crowded || slices.ContainsFunc(near, func(e *search.Entry) bool { return b.sees.Holds(shards.PointOf(e)) && b.Helped(e) }) {
				woken = append(woken, b.Anchor)
				d.remove(b)
			}
		}
	}
	return woken
}

func helps(arrival *search.Entry, sees shards.Rect, wants search.Traits) bool {
	return arrival.Traits&wants != 0 && sees.Holds(shards.PointOf(arrival))
}

func (d *dormitory) wakeDue(now int64) (woken []*search.Entry) {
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

// interest returns, by cell, where the sleepers are looking.
func (d *dormitory) interest() map[int]shards.Rect {
	interest := make(map[int]shards.Rect, len(d.rooms))
	for cell, r := range d.rooms {
		interest[cell] = r.sees
	}
	return interest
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
