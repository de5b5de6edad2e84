// Package shards is the plane of one region, of MMR by latency or by site: the
// queue that holds its tickets, and the layouts that share its cells among
// bands. It knows nothing of actors.
//
// It is exported only so that Muster's other folders can import it, and may change in any release.
package shards

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/muster/muster/domain"
	"github.com/muster/muster/domain/search"
)

// A Point has MMR as X and latency as Y.
type Point struct{ X, Y float64 }

// pointOf returns where a ticket lies.
func pointOf(e *search.Entry) Point { return Point{e.MMR, e.Latency} }

// A Rect includes its edges.
type Rect struct{ Min, Max Point }

// Around returns the rectangle that reaches so far each way from p.
func (p Point) Around(reach Point) Rect { return Rect{p, p}.grow(reach) }

func (r Rect) grow(by Point) Rect {
	return Rect{Point{r.Min.X - by.X, r.Min.Y - by.Y}, Point{r.Max.X + by.X, r.Max.Y + by.Y}}
}

// Holds reports whether p lies in r.
func (r Rect) Holds(p Point) bool {
	return r.Min.X <= p.X && p.X <= r.Max.X && r.Min.Y <= p.Y && p.Y <= r.Max.Y
}

// Join returns the smallest rectangle around both.
func (r Rect) Join(other Rect) Rect {
	return Rect{
		Point{min(r.Min.X, other.Min.X), min(r.Min.Y, other.Min.Y)},
		Point{max(r.Max.X, other.Max.X), max(r.Max.Y, other.Max.Y)},
	}
}

// A Plane is cut into equal cells from the origin, numbered row by row.
//
// In a queue with sites each row is a site, and holds the tickets whose best it is.
// Such rows have no order, so a neighbourhood spans them all, and a [Sight] picks among them.
type Plane struct {
	Cell          Point // one cell's size
	Columns, Rows int
	// Disabled marks the cells that nothing can reach. It may be nil.
	Disabled []bool

	sited *domain.Queue // nil on a plane of latencies
}

// planeOf returns a region's plane, with the cells outside its declared range disabled.
func planeOf(q *domain.Queue, region string) *Plane {
	p := &Plane{Cell: Point{q.Bands.CellMMR, q.Bands.CellLatencyMS}}
	p.Columns, p.Rows = int(domain.MaxMMR/p.Cell.X)+1, int(domain.MaxLatencyMS/p.Cell.Y)+1
	r := q.Bands.Range(region)
	if len(q.Sites) > 0 {
		p.sited = q
		p.Cell.Y = 1
		p.Rows = len(q.Sites)
		r.MinLatencyMS, r.MaxLatencyMS = 0, domain.MaxSites // enables every row
		if slices.Contains(q.Sites, domain.AnySite) {
			p.Rows = domain.MaxSites
		}
	}
	p.Disabled = slices.Repeat([]bool{true}, p.cells())
	declared := Rect{Point{r.MinMMR, r.MinLatencyMS}, Point{r.MaxMMR, r.MaxLatencyMS}}
	for cell := range p.in(p.blockOf(declared.grow(Point{rounding, rounding}))) {
		p.Disabled[cell] = false
	}
	return p
}

// rounding is more than the error of any sum or mean of coordinates.
const rounding = 1e-9

// CellOf returns the cell that holds a point, or the nearest one.
func (p *Plane) CellOf(at Point) int { return p.row(at.Y)*p.Columns + p.column(at.X) }

// neighbourhood returns a point's cell with its eight neighbours.
func (p *Plane) neighbourhood(at Point) Rect {
	corner := Point{float64(p.column(at.X)) * p.Cell.X, float64(p.row(at.Y)) * p.Cell.Y}
	own := Rect{corner, Point{corner.X + p.Cell.X - rounding, corner.Y + p.Cell.Y - rounding}}
	return own.grow(p.margin())
}

// margin is how far a neighbourhood reaches beyond its cells.
func (p *Plane) margin() Point {
	if p.sited != nil {
		return Point{p.Cell.X, 4 * domain.MaxLatencyMS}
	}
	return p.Cell
}

func (p *Plane) column(x float64) int { return clamp(x/p.Cell.X, p.Columns) }
func (p *Plane) row(y float64) int    { return clamp(y/p.Cell.Y, p.Rows) }
func (p *Plane) cells() int           { return p.Columns * p.Rows }

func (p *Plane) enabled(cell int) bool { return p.Disabled == nil || !p.Disabled[cell] }

func clamp(position float64, count int) int {
	if position >= float64(count) {
		return count - 1
	}
	if position > 0 {
		return int(position)
	}
	return 0
}

// A block is a rectangle of cells, with both ends included.
type block struct {
	left, right, bottom, top int
	// skipped has a bit for each row that is left out, on a plane of sites.
	skipped uint64
}

func (p *Plane) blockOf(r Rect) block {
	return block{left: p.column(r.Min.X), right: p.column(r.Max.X), bottom: p.row(r.Min.Y), top: p.row(r.Max.Y)}
}

// at returns a block's columns in the rows of some sites.
func (b block) at(sites uint64) block {
	b.bottom, b.top = bits.TrailingZeros64(sites), bits.Len64(sites)-1
	b.skipped = ^sites
	return b
}

// above returns the block's next row, which may be past its top.
func (b block) above(row int) int { return row + 1 + bits.TrailingZeros64(^(b.skipped >> (row + 1))) }

func (p *Plane) in(b block) iter.Seq[int] {
	return func(yield func(int) bool) {
		for row := b.bottom; row <= min(b.top, p.Rows-1); row = b.above(row) {
			for column := b.left; column <= min(b.right, p.Columns-1); column++ {
				if !yield(row*p.Columns + column) {
					return
				}
			}
		}
	}
}
