package report

import (
	"image"
	"image/color"
	"slices"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// A Figure is a [Chart] or an [Atlas].
type Figure interface {
	label() (name, title string)
	draw() (image.Image, error)
}

// A Chart plots series against two axes.
type Chart struct {
	Name, Title string
	X, Y        string // the axes' labels
	Series      []Series
	Axis        Axis // of X; may be nil
}

// A Series is a line, with an error bar at each point that has a margin.
type Series struct {
	Label  string
	X, Y   []Cell
	Dots   bool // points with no line between them
	Dashed bool // a reference, not a measurement
}

// Series returns one column against another.
func (t *Table) Series(label, x, y string) Series {
	return Series{Label: label, X: t.Column(x), Y: t.Column(y)}
}

// SeriesBy returns a series for each text in a column, in order of appearance.
func (t *Table) SeriesBy(group, x, y string) (all []Series) {
	var seen []string
	for _, cell := range t.Column(group) {
		if label := cell.String(); !slices.Contains(seen, label) {
			seen = append(seen, label)
			all = append(all, t.Where(group, label).Series(label, x, y))
		}
	}
	return all
}

// Okabe and Ito's colours, which readers with colour blindness can tell apart.
var (
	colours = []color.RGBA{
		{0, 114, 178, 255}, {213, 94, 0, 255}, {0, 158, 115, 255}, {204, 121, 167, 255},
		{230, 159, 0, 255}, {86, 180, 233, 255}, {0, 0, 0, 255},
	}
	glyphs = []draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, draw.RingGlyph{}, draw.CrossGlyph{},
	}
)

// mostGlyphs is the longest line whose points are marked.
const mostGlyphs = 30

func (c Chart) label() (name, title string) { return c.Name, c.Title }

func (c Chart) draw() (image.Image, error) {
	p := newPlot(c.Title, c.X, c.Y)
	grid := plotter.NewGrid()
	grid.Horizontal.Color, grid.Vertical.Color = color.Gray{Y: 230}, color.Gray{Y: 230}
	p.Add(grid)
	legend := plot.NewLegend()
	legend.Top = true
	legend.Left = true
	legend.TextStyle.Font = sans(10)
	legend.Padding = 3
	legendWidth := vg.Length(0)
	for i, s := range c.Series {
		thumbnails, err := s.addTo(p, i, c.Axis)
		if err != nil {
			return nil, err
		}
		legend.Add(s.Label, thumbnails...)
		legendWidth = min(max(legendWidth, legend.TextStyle.Width(s.Label)+40), 260)
	}
	if c.Axis != nil {
		c.Axis.addTo(p)
	}
	p.Y.Min, p.Y.Max = min(p.Y.Min, 0), max(p.Y.Max*1.04, 0)

	// The legend stands beside the plot, where it can hide no data.
	canvas, area := newCanvas(450+legendWidth, 290)
	p.Draw(draw.Crop(area, 0, -legendWidth, 0, 0))
	legend.Draw(draw.Crop(area, area.Size().X-legendWidth+12, 0, 0, -24))
	return canvas.Image(), nil
}

func (s Series) addTo(p *plot.Plot, nth int, axis Axis) (thumbnails []plot.Thumbnailer, err error) {
	var points struct {
		plotter.XYs
		plotter.YErrors
	}
	for i, y := range s.Y {
		if y.Known() && s.X[i].Known() {
			points.XYs = append(points.XYs, plotter.XY{X: s.X[i].Value, Y: y.Value})
			points.YErrors = append(points.YErrors, struct{ Low, High float64 }{y.Margin, y.Margin})
		}
	}
	line, dots, err := plotter.NewLinePoints(points.XYs)
	if err != nil || len(points.XYs) == 0 {
		return nil, err
	}
	colour := colours[nth%len(colours)]
	line.Color = colour
	line.Width = 1.3
	dots.GlyphStyle = draw.GlyphStyle{Color: colour, Radius: 2.6, Shape: glyphs[nth%len(glyphs)]}
	if s.Dots && len(points.XYs) == 1 {
		dots.Radius = 5.5
		dots.Shape = draw.CircleGlyph{} // a lone point is there to be found
	}
	if s.Dashed {
		line.Dashes = []vg.Length{5, 3}
	}
	if !s.Dots {
		addLine(p, *line, *dots, axis)
		thumbnails = append(thumbnails, line)
	}
	if s.Dots || len(points.XYs) <= mostGlyphs && !s.Dashed {
		p.Add(dots)
		thumbnails = append(thumbnails, dots)
	}
	if slices.ContainsFunc(s.Y, func(c Cell) bool { return c.Margin > 0 }) {
		bars, err := plotter.NewYErrorBars(points)
		if err != nil {
			return nil, err
		}
		bars.Color = colour
		bars.Width = 0.7
		bars.CapWidth = 4
		p.Add(bars)
	}
	return thumbnails, nil
}

// addLine breaks a line where its axis says so. A point that is left alone is drawn as a dot.
func addLine(p *plot.Plot, line plotter.Line, dot plotter.Scatter, axis Axis) {
	points, first := line.XYs, 0
	for i := range points {
		if i+1 < len(points) && (axis == nil || axis.joins(points[i].X, points[i+1].X)) {
			continue
		}
		line.XYs, dot.XYs = points[first:i+1], points[i:i+1]
		p.Add(new(line))
		if first == i && len(points) > mostGlyphs {
			dot.Radius = line.Width
			p.Add(new(dot))
		}
		first = i + 1
	}
}

func sans(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text = title
	p.Title.TextStyle.Font = sans(12)
	p.Title.Padding = 8
	for axis, label := range map[*plot.Axis]string{&p.X: x, &p.Y: y} {
		axis.Label.Text = label
		axis.Label.TextStyle.Font = sans(10)
		axis.Label.Padding = 4
		axis.Tick.Label.Font = sans(9)
		axis.Tick.Marker = plot.TickerFunc(roundTicks)
	}
	return p
}

// roundTicks marks up to eight multiples of 1, 2 or 5 times a power of ten.
func roundTicks(low, high float64) (ticks []plot.Tick) {
	step := 1e-6
	for i := 0; (high-low)/step > 8; i++ {
		step *= []float64{2, 2.5, 2}[i%3]
	}
	for n := int(low / step); float64(n)*step <= high; n++ {
		ticks = append(ticks, plot.Tick{Value: float64(n) * step, Label: strconv.FormatFloat(float64(n)*step, 'f', -1, 32)})
	}
	return ticks
}

func newCanvas(width, height vg.Length) (*vgimg.Canvas, draw.Canvas) {
	const margin = 8
	canvas := vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(110))
	return canvas, draw.Crop(draw.New(canvas), margin, -margin, margin, -margin)
}
