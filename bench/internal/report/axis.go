package report

import (
	"image/color"
	"math"
	"slices"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// An Axis is what a chart's X stands for, if that is not any number.
type Axis interface {
	// addTo follows the series.
	addTo(*plot.Plot)
	// joins reports whether a line may run from one X to the next.
	joins(from, to float64) bool
}

// Whole is an axis of whole numbers.
type Whole struct{}

func (Whole) joins(_, _ float64) bool { return true }

func (Whole) addTo(p *plot.Plot) {
	p.X.Min, p.X.Max = p.X.Min-0.5, p.X.Max+0.5
	p.X.Tick.Marker = plot.TickerFunc(func(low, high float64) []plot.Tick {
		between := func(t plot.Tick) bool { return t.Value < low || math.Abs(t.Value-math.Round(t.Value)) > 1e-6 }
		return slices.DeleteFunc(roundTicks(low, high), between)
	})
}

// A Timeline is an axis of [Moment] cells, a Step apart. A line breaks where one is lacking.
type Timeline struct {
	From, To time.Time
	Step     time.Duration
	Marks    []Mark
}

// A Mark is an upright line at some moment.
type Mark struct {
	At    time.Time
	Label string
}

// Moment returns a time's place on a [Timeline].
func Moment(t time.Time) Cell { return Number(float64(t.Unix()), 0) }

func (t Timeline) joins(from, to float64) bool { return to-from <= t.Step.Seconds() }

func (t Timeline) addTo(p *plot.Plot) {
	p.X.Min, p.X.Max = Moment(t.From).Value, Moment(t.To).Value
	p.X.Tick.Marker = t
	p.Add(t)
}

// Ticks marks up to seven whole hours or days, for [plot.Plot].
func (t Timeline) Ticks(_, _ float64) (ticks []plot.Tick) {
	const day = 24 * time.Hour
	step := t.Step
	for _, longer := range []time.Duration{3 * time.Hour, 6 * time.Hour, 12 * time.Hour, day, 2 * day, 7 * day, 14 * day} {
		if t.To.Sub(t.From) > 6*step {
			step = max(step, longer)
		}
	}
	for at := t.From.Add(step - 1).Truncate(step).UTC(); !at.After(t.To); at = at.Add(step) {
		layout := "15:04"
		if at.Hour() == 0 {
			layout = "2 Jan"
		} else if len(ticks) == 0 {
			layout = "2 Jan 15:04"
		}
		ticks = append(ticks, plot.Tick{Value: Moment(at).Value, Label: at.Format(layout)})
	}
	return ticks
}

// Plot draws the marks, for [plot.Plot]. A label that would run into a later one is left out.
func (t Timeline) Plot(c draw.Canvas, p *plot.Plot) {
	placeOf, _ := p.Transforms(&c)
	line := draw.LineStyle{Color: color.Gray{Y: 110}, Width: 0.7, Dashes: []vg.Length{3, 3}}
	text := p.X.Tick.Label
	text.XAlign, text.YAlign = draw.XRight, draw.YTop
	free := c.Max.X // labels end to the left of this
	for _, mark := range slices.Backward(t.Marks) {
		x := placeOf(Moment(mark.At).Value)
		if !c.ContainsX(x) {
			continue
		}
		c.StrokeLine2(line, x, c.Min.Y, x, c.Max.Y)
		if x <= free {
			c.FillText(text, vg.Point{X: x - 2, Y: c.Max.Y}, mark.Label)
			free = x - text.Width(mark.Label) - 4
		}
	}
}
