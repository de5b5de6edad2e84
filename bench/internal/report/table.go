package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/muster/muster/bench/internal/sheet"
)

// A Table has one name for each column, in text, JSON and CSV alike.
type Table struct {
	Name    string // its key in JSON, and its file
	Caption string
	Columns []string
	Rows    [][]Cell
	// Hidden names the columns that a person is not shown. Programs get them all.
	Hidden []string
}

// NewTable returns a table with no rows, and the columns named in a list that spaces separate.
func NewTable(name, caption, columns string) *Table {
	return &Table{Name: name, Caption: caption, Columns: strings.Fields(columns)}
}

// Add appends a row.
func (t *Table) Add(row ...Cell) { t.Rows = append(t.Rows, row) }

// Column returns the cells of a column, which must exist.
func (t *Table) Column(name string) (cells []Cell) {
	at := slices.Index(t.Columns, name)
	for _, row := range t.Rows {
		cells = append(cells, row[at])
	}
	return cells
}

// Where returns the rows in which a column reads as text.
func (t *Table) Where(column, text string) *Table {
	found := &Table{Name: t.Name, Caption: t.Caption, Columns: t.Columns}
	for i, cell := range t.Column(column) {
		if cell.String() == text {
			found.Add(t.Rows[i]...)
		}
	}
	return found
}

// Shown returns the table without its hidden columns.
func (t *Table) Shown() *Table {
	shown := &Table{Name: t.Name, Caption: t.Caption, Rows: make([][]Cell, len(t.Rows))}
	for at, name := range t.Columns {
		if !slices.Contains(t.Hidden, name) {
			shown.Columns = append(shown.Columns, name)
			for i, row := range t.Rows {
				shown.Rows[i] = append(shown.Rows[i], row[at])
			}
		}
	}
	return shown
}

// Text lays the table out in columns, with numbers to the right.
func (t *Table) Text() string {
	t = t.Shown()
	lines := make([]string, len(t.Rows)+1)
	for at, name := range t.Columns {
		texts := []string{name}
		width := len(name)
		for _, row := range t.Rows {
			texts = append(texts, row[at].String())
			width = max(width, len([]rune(row[at].String())))
		}
		if len(t.Rows) == 0 || !t.Rows[0][at].numeric {
			width = -width
		}
		for i, text := range texts {
			lines[i] += fmt.Sprintf("  %*s", width, text)
		}
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

// flat moves the margins to columns of their own, whose names end in _ci95.
func (t *Table) flat() *Table {
	flat := &Table{Rows: make([][]Cell, len(t.Rows))}
	for at, name := range t.Columns {
		sampled := slices.ContainsFunc(t.Rows, func(row []Cell) bool { return row[at].sampled })
		flat.Columns = append(flat.Columns, name)
		if sampled {
			flat.Columns = append(flat.Columns, name+"_ci95")
		}
		for i, row := range t.Rows {
			flat.Rows[i] = append(flat.Rows[i], row[at])
			if row[at].sampled {
				flat.Rows[i] = append(flat.Rows[i], Number(row[at].Margin, row[at].digits))
			} else if sampled {
				flat.Rows[i] = append(flat.Rows[i], Missing())
			}
		}
	}
	return flat
}

// MarshalJSON writes a list with one object a row.
func (t *Table) MarshalJSON() ([]byte, error) {
	flat := t.flat()
	objects := make([]string, len(t.Rows))
	for i, row := range flat.Rows {
		fields := make([]string, len(row))
		for at, cell := range row {
			value := "null"
			if !cell.numeric && !cell.boolean {
				quoted, err := json.Marshal(cell.exact())
				if err != nil {
					return nil, err
				}
				value = string(quoted)
			} else if cell.Known() {
				value = cell.exact()
			}
			fields[at] = fmt.Sprintf("%q:%s", flat.Columns[at], value)
		}
		objects[i] = "{" + strings.Join(fields, ",") + "}"
	}
	return []byte("[" + strings.Join(objects, ",") + "]"), nil
}

// WriteCSV writes the table with a header. A text that a spreadsheet would run as a formula gets an apostrophe in
// front.
func (t *Table) WriteCSV(w io.Writer) error {
	flat := t.flat()
	records := [][]string{flat.Columns}
	for _, row := range flat.Rows {
		record := make([]string, len(row))
		for at, cell := range row {
			if !cell.numeric {
				record[at] = sheet.Guard(cell.exact())
			} else if cell.Known() {
				record[at] = cell.exact()
			}
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}
