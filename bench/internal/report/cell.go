package report

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Cell is a text or a number. A number that is not finite is shown as missing.
type Cell struct {
	Text  string
	Value float64
	// Margin is the half-width of a mean's 95% confidence interval.
	Margin float64

	numeric, sampled bool
	digits           int
}

// Text returns a cell that stays text in every format.
func Text(text string) Cell { return Cell{Text: text} }

// Number returns a cell that is shown with so many digits after the point.
func Number(value float64, digits int) Cell { return Cell{Value: value, numeric: true, digits: digits} }

// Count returns a whole number's cell.
func Count(n int) Cell { return Number(float64(n), 0) }

// Missing returns a number's cell with nothing in it.
func Missing() Cell { return Number(math.NaN(), 0) }

// Mean returns the mean of independent runs, with its interval by Student's t.
// Runs that have no value, which is NaN, are left out.
func Mean(runs []float64, digits int) Cell {
	runs = slices.DeleteFunc(slices.Clone(runs), math.IsNaN)
	c := Number(stat.Mean(runs, nil), digits)
	if n := float64(len(runs)); n > 1 {
		c.sampled, c.Margin = true, distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)*stat.StdErr(stat.StdDev(runs, nil), n)
	}
	return c
}

// MeanOf is the [Mean] of one measure of each run.
func MeanOf[Run any](runs []Run, digits int, measure func(Run) float64) Cell {
	values := make([]float64, len(runs))
	for i, run := range runs {
		values[i] = measure(run)
	}
	return Mean(values, digits)
}

func (c Cell) missing() bool { return c.numeric && (math.IsNaN(c.Value) || math.IsInf(c.Value, 0)) }

// String is the cell as a person reads it.
func (c Cell) String() string {
	switch {
	case !c.numeric:
		return c.Text
	case c.missing():
		return "-"
	case c.sampled:
		return strconv.FormatFloat(c.Value, 'f', c.digits, 64) + " ±" + strconv.FormatFloat(c.Margin, 'f', c.digits, 64)
	}
	return strconv.FormatFloat(c.Value, 'f', c.digits, 64)
}

// exact is a number as a program reads it, with two more digits than a person gets.
func (c Cell) exact() string {
	scale := math.Pow10(c.digits + 2)
	return strconv.FormatFloat(math.Round(c.Value*scale)/scale, 'f', -1, 64)
}
