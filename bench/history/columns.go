package history

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/muster/muster/bench/internal/dates"
	"github.com/muster/muster/bench/internal/sheet"
	"github.com/muster/muster/domain"
)

// headings are a file's own names for some of the columns that we know.
type headings map[string]string

// of is a column's name in the file.
func (h headings) of(column string) string { return cmp.Or(h[column], column) }

// check refuses a name for any column but the known ones.
func (h headings) check(known []string, where string) error {
	for _, column := range slices.Sorted(maps.Keys(h)) {
		if !slices.Contains(known, column) {
			return domain.ErrInvalid.Errorf("--columns: %q is not one of %s, which are the columns of %s",
				column, strings.Join(known, ", "), where)
		}
	}
	return nil
}

// A table is a sheet whose columns are being looked up. It keeps the first error.
type table struct {
	*sheet.Sheet
	headings
	err error
}

// readTable demands some columns, and every other one that has been given a name.
func readTable(r io.Reader, h headings, needs []sheet.Need, advice sheet.Advice) (*table, error) {
	for _, name := range slices.Sorted(maps.Values(h)) {
		if !slices.ContainsFunc(needs, func(need sheet.Need) bool { return slices.Equal(need, sheet.Need{name}) }) {
			needs = append(needs, sheet.Need{name})
		}
	}
	s, err := sheet.Read(r, needs, advice)
	return &table{Sheet: s, headings: h}, err
}

// texts finds a column by the file's own name for it. So does numbers.
func (t *table) texts(name string) sheet.Column { return t.keep(t.Column(name)) }

func (t *table) numbers(name string) sheet.Column { return t.keep(t.Numbers(name)) }

func (t *table) keep(c sheet.Column, err error) sheet.Column {
	t.err = cmp.Or(t.err, err)
	return c
}

// given is a column's name in the file, or empty unless one was given. It is for a column whose
// plain name may well mean something else, as weight does in a table of boxers.
func (t *table) given(column string) string { return t.headings[column] }

// warnOfDates speaks up if the rows are not oldest first by a column of dates that nobody named.
func (t *table) warnOfDates() []string {
	name := firstMatch(t.Names(), dateHeading)
	column, err := t.Column(name)
	if err != nil || t.Has(t.of("at")) {
		return nil
	}
	texts := make([]string, len(t.Rows))
	for i, row := range t.Rows {
		texts[i] = column.Text(row)
	}
	read, _ := dates.Read(texts, "") // dates that are in doubt show nothing
	read = slices.DeleteFunc(read, func(d dates.Date) bool { return d.Time.IsZero() })
	if slices.IsSortedFunc(read, func(a, b dates.Date) int { return a.Time.Compare(b.Time) }) {
		return nil
	}
	return []string{fmt.Sprintf("the games are taken in the file's order, which is not that of their dates; "+
		"to take the oldest first, add --columns %s", forShell("at="+name))}
}

// readWeight leaves a game at its full weight if the cell is blank.
func readWeight(e *entry, weight sheet.Column, row sheet.Row) error {
	if weight.Blank(row) {
		return nil
	}
	n, err := weight.Number(row)
	e.Result.Weight = &n
	return err
}
