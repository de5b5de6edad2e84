package report

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An Atlas shows maps of one plane side by side.
type Atlas struct {
	Name, Title string
	X, Y        string // the axes' labels
	Maps        []Map
}

// A Map shades tiles by their density, and draws a line wherever two owners meet.
type Map struct {
	Title         string
	Width, Height float64 // of a tile
	Tiles         map[image.Point]Tile
}

// A Tile is one square of a [Map]. One with a negative owner is out of use, and grey.
type Tile struct {
	Owner   int
	Density float64
}

const atlasKey = "Darker blue is denser, grey is disabled, and lines are the borders of bands."

func (a Atlas) label() (name, title string) { return a.Name, a.Title }

func (a Atlas) draw() (image.Image, error) {
	const side, heading = 215, 40
	rows := (len(a.Maps) + 2) / 3
	columns := (len(a.Maps) + rows - 1) / rows
	canvas, area := newCanvas(vg.Length(max(columns, 2)*side), vg.Length(rows*side+heading))
	style := newPlot("", "", "").Title.TextStyle
	area.FillText(style, vg.Point{X: area.Center().X, Y: area.Max.Y}, a.Title)
	style.Font = sans(9)
	area.FillText(style, vg.Point{X: area.Center().X, Y: area.Max.Y - 17}, atlasKey)

	area = draw.Crop(area, 0, 0, 0, -heading)
	tiles := draw.Tiles{Cols: columns, Rows: rows, PadX: 12, PadY: 12}
	for i, m := range a.Maps {
		p := newPlot(m.Title, a.X, a.Y)
		p.Title.TextStyle.Font = sans(10)
		p.X.Tick.Label.Font = sans(8)
		p.Y.Tick.Label.Font = sans(8)
		p.Add(m)
		p.Draw(tiles.At(area, i%columns, i/columns))
	}
	return canvas.Image(), nil
}

// DataRange is the extent of the tiles, for [plot.Plot].
func (m Map) DataRange() (left, right, bottom, top float64) {
	var all image.Rectangle
	for at := range m.Tiles {
		all = all.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
	}
	left, right = float64(all.Min.X)*m.Width, float64(all.Max.X)*m.Width
	bottom, top = float64(all.Min.Y)*m.Height, float64(all.Max.Y)*m.Height
	return left, right, bottom, top
}

// Plot draws the map, for [plot.Plot].
func (m Map) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	corner := func(at image.Point, right, up int) vg.Point {
		return vg.Point{X: x(float64(at.X+right) * m.Width), Y: y(float64(at.Y+up) * m.Height)}
	}
	densest := math.SmallestNonzeroFloat64
	for _, tile := range m.Tiles {
		densest = max(densest, tile.Density)
	}
	order := m.order()
	for _, at := range order {
		outline := []vg.Point{corner(at, 0, 0), corner(at, 1, 0), corner(at, 1, 1), corner(at, 0, 1)}
		c.FillPolygon(m.Tiles[at].shade(densest), outline)
	}
	border := draw.LineStyle{Color: colours[1], Width: 1.1}
	for _, at := range order {
		for _, step := range []image.Point{{1, 0}, {0, 1}} {
			if next, ok := m.Tiles[at.Add(step)]; ok && next.Owner != m.Tiles[at].Owner {
				c.StrokeLines(border, []vg.Point{corner(at, step.X, step.Y), corner(at, 1, 1)})
			}
		}
	}
}

// order lists the tiles row by row, so that the same map gives the same pixels.
func (m Map) order() []image.Point {
	return slices.SortedFunc(maps.Keys(m.Tiles), func(a, b image.Point) int { return cmp.Or(a.Y-b.Y, a.X-b.X) })
}

func (t Tile) shade(densest float64) color.Color {
	if t.Owner < 0 {
		return color.Gray{Y: 150}
	}
	depth := math.Sqrt(t.Density / densest)
	fade := func(full uint8) uint8 { return 255 - uint8(depth*float64(255-full)) }
	return color.RGBA{fade(colours[0].R), fade(colours[0].G), fade(colours[0].B), 255}
}
