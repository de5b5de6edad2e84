// Package report holds what an experiment found, as tables and figures, and
// writes it as text, JSON, CSV and one HTML page. It knows nothing of matchmaking.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// A Page is one command's findings.
type Page struct {
	Title    string
	Sections []Section
}

// A Section is one experiment.
type Section struct {
	Heading string
	// Notes are paragraphs on the method, and on how to read the result.
	Notes   []string
	Tables  []*Table
	Figures []Figure
	// Data are tables that are too long to read, and are written only as CSV.
	Data []*Table
}

// WriteText prints the tables and notes for a terminal.
func (p Page) WriteText(w io.Writer) error {
	var text strings.Builder
	for _, s := range p.Sections {
		fmt.Fprintf(&text, "== %s ==\n\n", s.Heading)
		for _, t := range s.Tables {
			fmt.Fprintf(&text, "%s\n%s\n", t.Caption, t.Text())
		}
		for _, note := range s.Notes {
			fmt.Fprintf(&text, "%s\n\n", wrap(note))
		}
	}
	_, err := fmt.Fprintln(w, strings.TrimRight(text.String(), "\n"))
	return err
}

func wrap(paragraph string) string {
	const width = 100
	lines := []string{""}
	for word := range strings.FieldsSeq(paragraph) {
		if last := &lines[len(lines)-1]; len(*last)+len(word) < width {
			*last = strings.TrimSpace(*last + " " + word)
		} else {
			lines = append(lines, word)
		}
	}
	return strings.Join(lines, "\n")
}

// MarshalJSON writes an object with each table's rows under its name.
func (p Page) MarshalJSON() ([]byte, error) {
	tables := map[string]*Table{}
	for _, s := range p.Sections {
		for _, t := range s.Tables {
			tables[t.Name] = t
		}
	}
	return json.Marshal(tables)
}

// WriteJSON prints a value indented, on lines of its own.
func WriteJSON(w io.Writer, value json.Marshaler) error {
	compact, err := value.MarshalJSON()
	if err != nil {
		return err
	}
	var text bytes.Buffer
	if err := json.Indent(&text, compact, "", "  "); err != nil {
		return err
	}
	_, err = fmt.Fprintln(w, &text)
	return err
}
