package shards

import (
	"cmp"
	"math"
	"slices"
)

// merged joins cells whose border is predicted to be crossed, busiest border
// first, while the band stays under the cap. A cell that no forecast comes near
// stays a band of its own.
type merged struct{ maxShare float64 }

// A border lies between two cells next to each other, or of one column at two sites that a ticket sees.
type border struct {
	a, b      int
	crossings int
}

// Partition tries three orders of joining, since the busiest border first can
// wall a band in: vertical borders last, horizontal borders last, and no preference.
func (m merged) Partition(plane *Plane, forecasts []Forecast) *Partition {
	if len(forecasts) == 0 {
		return grid{}.Partition(plane, nil)
	}
	t := newTraffic(plane, forecasts)
	borders := t.borders()
	limit := int(m.maxShare * float64(len(forecasts)))
	var best []int
	least := math.MaxInt
	for _, firstStep := range []int{plane.Columns, 1, 0} {
		comesLater := func(b border) bool { return min(b.b-b.a, plane.Columns) != firstStep }
		first := slices.DeleteFunc(slices.Clone(borders), comesLater)
		labels := t.join(append(first, borders...), limit)
		t.refine(labels, borders, limit)
		if cost := t.cost(t.ranges, func(cell int) int { return labels[cell] }); cost < least {
			best, least = labels, cost
		}
	}
	return newPartition(plane, func(cell int) int { return best[cell] })
}

// borders lists those that some range lies across, busiest first.
func (t *traffic) borders() (all []border) {
	crossings := map[[2]int]int{}
	for _, r := range t.ranges {
		for cell := range t.plane.in(r.block) {
			if cell%t.plane.Columns < r.right {
				crossings[[2]int{cell, cell + 1}] += r.weight
			}
			if row := cell / t.plane.Columns; row < r.top {
				crossings[[2]int{cell, cell + (r.above(row)-row)*t.plane.Columns}] += r.weight
			}
		}
	}
	for cells, n := range crossings {
		if t.plane.enabled(cells[0]) && t.plane.enabled(cells[1]) {
			all = append(all, border{cells[0], cells[1], n})
		}
	}
	slices.SortFunc(all, func(x, y border) int { return cmp.Or(y.crossings-x.crossings, x.a-y.a, x.b-y.b) })
	return all
}

// fits reports whether a band may take on more visitors. A cell that is over
// the limit joins only empty ones: its neighbour's visitors may be among its
// own in the forecast, and yet never come to it.
func fits(band, more forecastSet, limit int) bool {
	return band == nil || more == nil || band.join(more).count() <= limit
}

// join removes each border in turn that the limit allows, and labels every cell with its band. It is a union-find.
func (t *traffic) join(borders []border, limit int) []int {
	labels := make([]int, t.plane.cells())
	loads := slices.Clone(t.visitors)
	for cell := range labels {
		labels[cell] = cell
	}
	find := func(cell int) int {
		for labels[cell] != cell {
			labels[cell] = labels[labels[cell]]
			cell = labels[cell]
		}
		return cell
	}
	for _, edge := range borders {
		if a, b := find(edge.a), find(edge.b); a != b && fits(loads[a], loads[b], limit) {
			labels[b] = a
			loads[a] = loads[a].join(loads[b])
		}
	}
	for cell := range labels {
		labels[cell] = find(cell)
	}
	return labels
}

// refine moves single cells over a border wherever that saves broadcasts.
func (t *traffic) refine(labels []int, borders []border, limit int) {
	label := func(cell int) int { return labels[cell] }
	const maxPasses = 4
	budget := 200_000 // ranges to weigh, since a plane of many sites has borders without end
	moved := true
	for pass := 0; moved && pass < maxPasses; pass++ {
		moved = false
		loads := t.loads(label)
		for _, edge := range borders {
			for _, move := range [][2]int{{edge.a, edge.b}, {edge.b, edge.a}} {
				cell := move[0]
				from, to := labels[cell], labels[move[1]]
				if from == to || !fits(loads[to], t.visitors[cell], limit) {
					continue
				}
				budget -= len(t.over[cell])
				if budget < 0 {
					return
				}
				if t.saving(cell, to, labels) > 0 {
					labels[cell] = to
					loads[to] = loads[to].join(t.visitors[cell])
					moved = true
				}
			}
		}
	}
}
