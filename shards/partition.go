package shards

import "slices"

// NoBand owns the disabled cells.
const NoBand = -1

// A Partition gives each cell of a plane to a band, and never changes. A
// band's neighbourhood is its cells and one more all round, whatever the layout.
type Partition struct {
	Plane  *Plane
	owners []int32
	bands  int
}

// newPartition numbers the bands from 0, given any label for each cell.
func newPartition(plane *Plane, label func(cell int) int) *Partition {
	p := &Partition{Plane: plane, owners: make([]int32, plane.cells())}
	bands := slices.Repeat([]int32{NoBand}, plane.cells())
	for cell := range p.owners {
		if !plane.enabled(cell) {
			p.owners[cell] = NoBand
			continue
		}
		band := &bands[label(cell)]
		if *band == NoBand {
			*band = int32(p.bands)
			p.bands++
		}
		p.owners[cell] = *band
	}
	return p
}

// Owner returns a cell's band.
func (p *Partition) Owner(cell int) int { return int(p.owners[cell]) }

// Audience appends to bands each one, but the point's owner, whose neighbourhood holds the point.
func (p *Partition) Audience(bands []int, at Point) []int {
	if p.bands == 1 {
		return bands
	}
	owner := p.Owner(p.Plane.CellOf(at))
	near := at.Around(p.Plane.margin()).grow(Point{2 * rounding, 2 * rounding})
	for cell := range p.Plane.in(p.Plane.blockOf(near)) {
		if band := p.Owner(cell); band != owner && band != NoBand && !slices.Contains(bands, band) {
			bands = append(bands, band)
		}
	}
	return bands
}

// Hears reports whether the owner of a point is told of every change in a rectangle around it.
func (p *Partition) Hears(at Point, r Rect) bool {
	if p.bands == 1 {
		return true
	}
	// Every point of r is within the margin of some point of core, but for a rounding that Audience allows.
	margin := p.Plane.margin()
	core := r.grow(Point{-margin.X - rounding, -margin.Y - rounding})
	core = Rect{
		Point{min(core.Min.X, at.X), min(core.Min.Y, at.Y)},
		Point{max(core.Max.X, at.X), max(core.Max.Y, at.Y)},
	}
	owner := p.Owner(p.Plane.CellOf(at))
	for cell := range p.Plane.in(p.Plane.blockOf(core)) {
		if p.Owner(cell) != owner {
			return false
		}
	}
	return true
}
