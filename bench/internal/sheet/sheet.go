// Package sheet reads CSV as spreadsheets export it, and writes text that they will not run.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/muster/muster/domain"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// mostTitleLines is how far down the header is looked for.
	mostTitleLines = 50
	// mostHeaderShown is how many characters of a header an error quotes.
	mostHeaderShown = 2000
)

// A Sheet is the rows under a header, less blank ones and repeats of the header.
type Sheet struct {
	Rows []Row

	header    Row
	separator rune
	decimal   rune // once a cell has left no doubt of it
}

// A Row has a cell for each column of the header.
type Row struct {
	Line  int
	cells []string
}

// A Need is a column that a sheet must have, under any one of these names.
type Need []string

// Advice says what to do about a file whose header, which has these names, lacks a column.
type Advice func(names []string) string

// Decode turns a file into UTF-8, by its byte-order mark.
func Decode(r io.Reader) io.Reader { return transform.NewReader(r, unicode.BOMOverride(transform.Nop)) }

// Read takes decoded text. Its header is the first line that has the columns needed, with any usual
// separator. If there is none, the error ends with the advice.
func Read(r io.Reader, needs []Need, advice Advice) (*Sheet, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	} else if bytes.HasPrefix(text, []byte("PK\x03\x04")) || bytes.IndexByte(text, 0) >= 0 {
		return nil, domain.ErrInvalid.Errorf("this is not a text file; save it as CSV UTF-8")
	}
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	nearest := &Sheet{}
	lacks := needs
	number := 0
	for line := range bytes.Lines(text) {
		number++
		if number > mostTitleLines {
			break
		}
		text = text[len(line):]
		for _, separator := range ",;\t|" {
			s := &Sheet{separator: separator, header: Row{Line: number}}
			s.header.cells, _ = s.reader(line).Read() // a line that is not CSV is no header
			missing := slices.DeleteFunc(slices.Clone(needs), func(n Need) bool { return slices.ContainsFunc(n, s.Has) })
			if len(missing) == 0 {
				return s, s.readRows(text)
			}
			wider := len(s.header.cells) > len(nearest.header.cells)
			if len(missing) < len(lacks) || len(missing) == len(lacks) && wider {
				nearest, lacks = s, missing
			}
		}
	}
	if nearest.header.Line == 0 {
		return nil, domain.ErrInvalid.Errorf("the file has no header; %s", advice(nil))
	}
	names := make([]string, len(lacks))
	for i, need := range lacks {
		names[i] = strings.Join(need, " or ")
	}
	return nil, nearest.header.Errorf("the header %.*q has no column %s; %s",
		mostHeaderShown, strings.Join(nearest.Names(), ","), strings.Join(names, ", and no "), advice(nearest.Names()))
}

func (s *Sheet) reader(text []byte) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma = s.separator
	r.FieldsPerRecord = -1
	r.TrimLeadingSpace = s.separator != '\t'
	return r
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

func (s *Sheet) readRows(text []byte) error {
	width := len(s.header.cells)
	for r := s.reader(text); ; {
		cells, err := r.Read()
		if broken, ok := errors.AsType[*csv.ParseError](err); ok {
			row := Row{Line: s.header.Line + broken.StartLine}
			return row.Errorf(`%v; a cell with a quote in it is written "like ""this"""`, broken.Err)
		} else if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, _ := r.FieldPos(0)
		row := Row{s.header.Line + line, cells}
		if len(cells) > width && slices.ContainsFunc(cells[width:], filled) {
			return row.Errorf("it has %d cells, and the header %d; a cell with %q in it needs quotes around it",
				len(cells), width, s.separator)
		}
		if slices.ContainsFunc(cells, filled) && !slices.EqualFunc(cells, s.header.cells, sameName) {
			s.Rows = append(s.Rows, row)
		}
	}
}

func plain(name string) string { return strings.Trim(name, " \t\u00a0\ufeff") }

func sameName(a, b string) bool { return strings.EqualFold(plain(a), plain(b)) }

// Names lists the columns that have one.
func (s *Sheet) Names() (names []string) {
	for _, cell := range s.header.cells {
		if name := plain(cell); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Has reports whether the header has a name, in any letter case.
func (s *Sheet) Has(name string) bool {
	return slices.ContainsFunc(s.header.cells, func(cell string) bool { return sameName(cell, name) })
}

// A Column reads one cell of each row. That of a name which the header lacks is blank.
type Column struct {
	Name  string
	sheet *Sheet
	index int
}

// Column finds a column by its name, which the header may have only once. The empty name finds none.
func (s *Sheet) Column(name string) (Column, error) {
	named := func(cell string) bool { return name != "" && sameName(cell, name) }
	c := Column{name, s, slices.IndexFunc(s.header.cells, named)}
	if slices.ContainsFunc(s.header.cells[c.index+1:], named) {
		return c, s.header.Errorf("two columns are named %s; rename one", name)
	}
	return c, nil
}

func (c Column) cell(r Row) string {
	if c.index < 0 || c.index >= len(r.cells) {
		return ""
	}
	return r.cells[c.index]
}

// Blank reports whether the column has nothing in a row.
func (c Column) Blank(r Row) bool { return !filled(c.cell(r)) }

// Errorf returns an error of bad input that names the row's line.
func (r Row) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", r.Line, domain.ErrInvalid.Errorf(format, args...))
}
