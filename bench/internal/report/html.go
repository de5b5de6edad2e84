package report

import (
	"bytes"
	_ "embed"
	"encoding/base64"
	"errors"
	"html/template"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
)

//go:embed page.html
var pageHTML string

// A picture is a figure as the page embeds it.
type picture struct {
	Title  string
	Source template.URL
}

// WriteDir fills a directory with index.html, which needs no other file, and with a CSV for each table and a PNG
// for each figure.
func (p Page) WriteDir(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, s := range p.Sections {
		for _, t := range slices.Concat(s.Tables, s.Data) {
			if err := create(filepath.Join(dir, t.Name+".csv"), t.WriteCSV); err != nil {
				return err
			}
		}
	}
	page, err := template.New("page").Funcs(template.FuncMap{
		"picture": func(f Figure) (picture, error) { return save(dir, f) },
		"numeric": func(c Cell) bool { return c.numeric },
	}).Parse(pageHTML)
	if err != nil {
		return err
	}
	return create(filepath.Join(dir, "index.html"), func(w io.Writer) error { return page.Execute(w, p) })
}

func save(dir string, f Figure) (picture, error) {
	drawn, err := f.draw()
	if err != nil {
		return picture{}, err
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, drawn); err != nil {
		return picture{}, err
	}
	name, title := f.label()
	source := template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(encoded.Bytes()))
	return picture{title, source}, os.WriteFile(filepath.Join(dir, name+".png"), encoded.Bytes(), 0o666)
}

func create(path string, write func(io.Writer) error) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
