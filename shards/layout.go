package shards

import (
	"math/bits"

	"github.com/muster/muster/domain"
)

// headroom is the part of the cap that a layout plans to use, since a forecast is a sample.
const headroom = 0.92

// A Layout shares a plane's cells among bands.
type Layout interface {
	// Partition plans for a forecast, which may be empty.
	Partition(*Plane, []Forecast) *Partition
}

// A Forecast is one ticket or entity to come.
type Forecast struct {
	// Roams is where it may be. For a ticket that is one point.
	Roams Rect
	// Sees is how far it looks from there.
	Sees Point
	// Sites has the rows that it looks at on a plane of sites, as bits.
	Sites uint64
}

// NewLayout returns the named layout. Those that read the forecast keep each
// band's share of it under maxShare, unless one cell alone has more.
func NewLayout(name domain.Layout, maxShare float64) Layout {
	switch name {
	case domain.LayoutSingle:
		return single{}
	case domain.LayoutQuadtree:
		return quadtree{maxShare * headroom}
	case domain.LayoutMerged:
		return merged{maxShare * headroom}
	}
	return grid{}
}

// single is one band for everything.
type single struct{}

func (single) Partition(plane *Plane, _ []Forecast) *Partition {
	return newPartition(plane, func(int) int { return 0 })
}

// grid makes each cell a band, which hears from its eight neighbours.
type grid struct{}

func (grid) Partition(plane *Plane, _ []Forecast) *Partition {
	return newPartition(plane, func(cell int) int { return cell })
}

// quadtree quarters the plane, and again each quarter that has too great a share.
type quadtree struct{ maxShare float64 }

func (q quadtree) Partition(plane *Plane, forecasts []Forecast) *Partition {
	if len(forecasts) == 0 {
		return grid{}.Partition(plane, nil)
	}
	visitors := visitorsOf(plane, forecasts)
	labels := make([]int, plane.cells())
	var split func(left, bottom, side int)
	split = func(left, bottom, side int) {
		square := block{left: left, right: left + side - 1, bottom: bottom, top: bottom + side - 1}
		var load forecastSet
		for cell := range plane.in(square) {
			labels[cell] = bottom*plane.Columns + left
			load = load.join(visitors[cell])
		}
		overloaded := float64(load.count()) > q.maxShare*float64(len(forecasts))
		if half := side / 2; half > 0 && overloaded {
			for quarter := range 4 {
				split(left+quarter%2*half, bottom+quarter/2*half, half)
			}
		}
	}
	wholeSide := 1 << bits.Len(uint(max(plane.Columns, plane.Rows)-1)) // the power of two that covers the plane
	split(0, 0, wholeSide)
	return newPartition(plane, func(cell int) int { return labels[cell] })
}

// A forecastSet has a bit for each forecast, by its index. Nil is the empty one.
type forecastSet []uint64

// visitorsOf returns the forecasts that may be in each cell.
func visitorsOf(plane *Plane, forecasts []Forecast) []forecastSet {
	visitors := make([]forecastSet, plane.cells())
	for i, f := range forecasts {
		for cell := range plane.in(plane.blockOf(f.Roams)) {
			if !plane.enabled(cell) {
				continue
			}
			if visitors[cell] == nil {
				visitors[cell] = make(forecastSet, len(forecasts)/64+1)
			}
			visitors[cell][i/64] |= 1 << (i % 64)
		}
	}
	return visitors
}

// join returns the union, and changes neither.
func (s forecastSet) join(other forecastSet) forecastSet {
	if s == nil {
		return other
	}
	if other == nil {
		return s
	}
	both := make(forecastSet, len(s))
	for i := range both {
		both[i] = s[i] | other[i]
	}
	return both
}

func (s forecastSet) count() (n int) {
	for _, word := range s {
		n += bits.OnesCount64(word)
	}
	return n
}
