package report

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// A Cell is a text, a number or a truth value. A number that is not finite is shown as missing.
type Cell struct {
	Text  string
	Value float64
	// Margin is the half-width of a mean's 95% confidence interval.
	Margin float64

	numeric, sampled, label, boolean bool
	digits                           int
}

// Text returns a cell that stays text in every format.
func Text(text string) Cell { return Cell{Text: text} }

// Label returns a name in a person's words. A program gets them in lower case, joined by hyphens.
func Label(words string) Cell { return Cell{Text: words, label: true} }

// Bool returns a cell that JSON does not quote.
func Bool(yes bool) Cell { return Cell{Text: strconv.FormatBool(yes), boolean: true} }

// Number returns a cell that is shown with so many digits after the point.
func Number(value float64, digits int) Cell { return Cell{Value: value, numeric: true, digits: digits} }

// Count returns a whole number's cell.
func Count(n int) Cell { return Number(float64(n), 0) }

// Missing returns a cell with nothing in it.
func Missing() Cell { return Number(math.NaN(), 0) }

// Mean returns the mean of independent runs, with its interval by Student's t.
// Runs that have no value, which is NaN, are left out.
func Mean(runs []float64, digits int) Cell {
	runs = slices.DeleteFunc(slices.Clone(runs), math.IsNaN)
	c := Number(stat.Mean(runs, nil), digits)
	if n := float64(len(runs)); n > 1 {
		t := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.975)
		c.Margin = t * stat.StdErr(stat.StdDev(runs, nil), n)
		c.sampled = true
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

// Quantile is the least of some sorted values that a share of them do not exceed, or NaN if there are none.
func Quantile(share float64, sorted []float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	return stat.Quantile(share, stat.Empirical, sorted, nil)
}

// Known reports whether a cell has anything in it.
func (c Cell) Known() bool { return !c.numeric || !math.IsNaN(c.Value) && !math.IsInf(c.Value, 0) }

// String is the cell as a person reads it.
func (c Cell) String() string {
	switch {
	case !c.numeric:
		return c.Text
	case !c.Known():
		return "-"
	case !c.sampled && math.Round(c.Value*math.Pow10(c.digits)) == 0:
		return strconv.FormatFloat(0, 'f', c.digits, 64) // never -0.0
	case c.sampled:
		return strconv.FormatFloat(c.Value, 'f', c.digits, 64) + " ±" + strconv.FormatFloat(c.Margin, 'f', c.digits, 64)
	}
	return strconv.FormatFloat(c.Value, 'f', c.digits, 64)
}

// exact is the cell as a program reads it. A number has two more digits than a person gets.
func (c Cell) exact() string {
	if c.label {
		separates := func(r rune) bool { return unicode.IsSpace(r) || r == ',' }
		return strings.Join(strings.FieldsFunc(strings.ToLower(c.Text), separates), "-")
	}
	if !c.numeric {
		return c.Text
	}
	scale := math.Pow10(c.digits + 2)
	return strconv.FormatFloat(math.Round(c.Value*scale)/scale, 'f', -1, 64)
}
