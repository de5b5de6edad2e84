// Package dates reads a column of dates and times as people and spreadsheets spell them, so that rows can be put
// in order. It takes the column whole, since only that shows whether 3/4/2025 is in March or in April.
package dates

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// An Order says which comes first in a date such as 3/4/2025. The zero value leaves it to the column to show.
type Order string

// The orders.
const (
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
)

// A Date is one cell of a column. A blank one has the zero time, and no error.
type Date struct {
	Time time.Time
	Err  error
}

// An OrderError is about a cell that can be read in two ways, where the column does not show which is right.
type OrderError struct {
	Index int
	Text  string
}

func (e *OrderError) Error() string {
	return fmt.Sprintf("%q may have its day first or its month first, and the other dates do not show which", e.Text)
}

// Read returns a date for each text. Its only error is an [*OrderError].
// Where both orders would sort the column alike it takes either, so use the times only to sort.
func Read(texts []string, order Order) ([]Date, error) {
	cells := make([]readings, len(texts))
	for i, text := range texts {
		if i > 0 && text == texts[i-1] {
			cells[i] = cells[i-1]
		} else {
			cells[i] = parse(text)
		}
	}
	if order == "" {
		order = orderShownBy(cells)
	}
	if order == "" && !slices.Equal(sorting(cells, DayFirst), sorting(cells, MonthFirst)) {
		i := slices.IndexFunc(cells, readings.ambiguous)
		return nil, &OrderError{i, texts[i]}
	}
	column := make([]Date, len(cells))
	for i, cell := range cells {
		column[i] = cell.in(cmp.Or(order, DayFirst))
		if column[i].Err != nil {
			column[i].Err = fmt.Errorf("%.40q %w", texts[i], column[i].Err)
		}
	}
	return column, nil
}

// readings are what a cell means under each order. One that is zero is no date.
type readings struct {
	dayFirst, monthFirst time.Time
	blank                bool
}

func either(t time.Time) readings { return readings{dayFirst: t, monthFirst: t} }

func (r readings) ambiguous() bool {
	return !r.dayFirst.IsZero() && !r.monthFirst.IsZero() && !r.dayFirst.Equal(r.monthFirst)
}

var (
	errNoDate     = errors.New("is not a date such as 2026-01-31, 31/01/2026 or 31 Jan 2026 18:30")
	errNotInOrder = errors.New("has its day and month the other way round from the other dates")
)

func (r readings) in(order Order) Date {
	ours, other := r.dayFirst, r.monthFirst
	if order == MonthFirst {
		ours, other = other, ours
	}
	switch {
	case r.blank || !ours.IsZero():
		return Date{Time: ours}
	case other.IsZero():
		return Date{Err: errNoDate}
	}
	return Date{Err: errNotInOrder}
}

// orderShownBy is the order of most of the cells that have only one, or empty if that leaves it open.
func orderShownBy(cells []readings) Order {
	dayFirstLead := 0
	for _, cell := range cells {
		if cell.monthFirst.IsZero() {
			dayFirstLead++
		}
		if cell.dayFirst.IsZero() {
			dayFirstLead--
		}
	}
	switch {
	case dayFirstLead < 0:
		return MonthFirst
	case dayFirstLead > 0, !slices.ContainsFunc(cells, readings.ambiguous):
		return DayFirst
	}
	return ""
}

// sorting lists the cells' indexes from the earliest to the latest.
func sorting(cells []readings, order Order) []int {
	indexes := make([]int, len(cells))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cells[a].in(order).Time.Compare(cells[b].in(order).Time) })
	return indexes
}
