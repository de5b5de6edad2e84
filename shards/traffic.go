package shards

import "slices"

// roamingWeight is how much more a border counts when it is walked over than when it is seen over.
const roamingWeight = 16

// traffic is a forecast in terms of cells.
type traffic struct {
	plane    *Plane
	visitors []forecastSet
	ranges   []cellRange
	over     map[int][]cellRange // by cell
}

// A cellRange stands for all the forecasts whose range is the same block.
type cellRange struct {
	block
	weight int
}

func newTraffic(plane *Plane, forecasts []Forecast) *traffic {
	t := &traffic{plane: plane, visitors: visitorsOf(plane, forecasts), over: map[int][]cellRange{}}
	index := map[block]int{}
	add := func(b block, weight int) {
		if _, known := index[b]; !known {
			index[b] = len(t.ranges)
			t.ranges = append(t.ranges, cellRange{block: b})
		}
		t.ranges[index[b]].weight += weight
	}
	for _, f := range forecasts {
		sees := Point{min(f.Sees.X, plane.Cell.X), min(f.Sees.Y, plane.Cell.Y)}
		seen := plane.blockOf(f.Roams.grow(sees))
		if f.Sites != 0 {
			seen = seen.at(f.Sites)
		}
		add(seen, 1)
		if f.Roams.Min != f.Roams.Max {
			add(plane.blockOf(f.Roams), roamingWeight)
		}
	}
	for _, r := range t.ranges {
		for cell := range plane.in(r.block) {
			t.over[cell] = append(t.over[cell], r)
		}
	}
	return t
}

// cost predicts broadcasts: each range pays for every band that it touches but one.
func (t *traffic) cost(ranges []cellRange, label func(cell int) int) (sum int) {
	bands := make([]int, 0, 16)
	for _, r := range ranges {
		bands = bands[:0]
		for cell := range t.plane.in(r.block) {
			if t.plane.enabled(cell) && !slices.Contains(bands, label(cell)) {
				bands = append(bands, label(cell))
			}
		}
		sum += r.weight * max(0, len(bands)-1)
	}
	return sum
}

// saving is how much the cost falls if a cell that is enabled moves to another band.
func (t *traffic) saving(cell, to int, labels []int) (sum int) {
	from := labels[cell]
	for _, r := range t.over[cell] {
		keepsFrom, hasTo := false, false
		for other := range t.plane.in(r.block) {
			if other != cell && t.plane.enabled(other) {
				keepsFrom = keepsFrom || labels[other] == from
				hasTo = hasTo || labels[other] == to
			}
			if keepsFrom && hasTo {
				break
			}
		}
		if !keepsFrom {
			sum += r.weight
		}
		if !hasTo {
			sum -= r.weight
		}
	}
	return sum
}

// loads returns each band's visitors.
func (t *traffic) loads(label func(cell int) int) map[int]forecastSet {
	loads := map[int]forecastSet{}
	for cell, visitors := range t.visitors {
		if visitors != nil {
			loads[label(cell)] = loads[label(cell)].join(visitors)
		}
	}
	return loads
}
