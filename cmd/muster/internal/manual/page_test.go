package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

const root = "../../../.."

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A row is a table's cells by the names of their columns.
type row map[string]string

// A page is a file of Markdown, or one section of it.
type page struct {
	name, text string
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	return page{name, read(t, "docs/"+name)}
}

// section returns what stands between a heading and the next one.
func (p page) section(t *testing.T, heading string) page {
	t.Helper()
	_, rest, found := strings.Cut(p.text, "# "+heading+"\n")
	if !found {
		t.Fatalf("%s has no heading %q", p.name, heading)
	}
	text, _, _ := strings.Cut(rest, "\n##")
	return page{p.name + ", " + heading, text}
}

// rows returns those of every table whose first column has a name.
func (p page) rows(first string) (rows []row) {
	for paragraph := range strings.SplitSeq(p.text, "\n\n") {
		paragraph = strings.TrimSpace(paragraph)
		if !strings.HasPrefix(paragraph, "| "+first+" |") {
			continue
		}
		lines := strings.Split(paragraph, "\n")
		columns := cellsOf(lines[0])
		for _, line := range lines[2:] {
			r := row{}
			for i, cell := range cellsOf(line) {
				r[columns[i]] = cell
			}
			rows = append(rows, r)
		}
	}
	return rows
}

func cellsOf(line string) []string {
	cells := strings.Split(strings.Trim(line, "|"), "|")
	for i := range cells {
		cells[i] = strings.TrimSpace(cells[i])
	}
	return cells
}

// listed returns the code in the first column of the tables where that has a name.
func (p page) listed(first string) (names []string) {
	for _, r := range p.rows(first) {
		names = append(names, codeIn(r[first])...)
	}
	return names
}

func (p page) yamlBlocks() []string { return captures("(?s)```yaml\n(.*?)```", p.text) }

func codeIn(text string) []string { return captures("`([^`]+)`", text) }

// captures returns the first group of each match.
func captures(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// agree wants a page and the code to have the same names.
func (p page) agree(t *testing.T, onPage, inCode []string) {
	t.Helper()
	if len(inCode) == 0 {
		t.Errorf("found nothing in the code to compare with %s", p.name)
	}
	for _, name := range inCode {
		if !slices.Contains(onPage, name) {
			t.Errorf("%s lacks %s", p.name, name)
		}
	}
	for _, name := range onPage {
		if !slices.Contains(inCode, name) {
			t.Errorf("%s has %s, which the code lacks", p.name, name)
		}
	}
}

// source returns the Go files that match some patterns as one text, without their tests.
func source(t *testing.T, patterns ...string) string {
	t.Helper()
	var text strings.Builder
	for _, pattern := range patterns {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			if !strings.HasSuffix(path, "_test.go") {
				text.WriteString(read(t, strings.TrimPrefix(path, root)))
			}
		}
	}
	return text.String()
}
