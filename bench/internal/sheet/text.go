package sheet

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/muster/muster/domain"
)

// rounded is how a spreadsheet saves a long number, once it has lost its last digits.
var rounded = regexp.MustCompile(`^\d[.,]\d+E\+\d\d$`)

func needsGuard(text string) bool {
	text = strings.TrimLeft(text, "'")
	return text != strings.TrimSpace(text) || strings.IndexAny(text, "=+-@") == 0 || rounded.MatchString(text)
}

// Guard puts an apostrophe before a text that a spreadsheet would run as a formula, or that
// would not be read back as it is. [Column.Text] takes it off.
func Guard(text string) string {
	if needsGuard(text) {
		return "'" + text
	}
	return text
}

// Text returns a cell without its guard, or else without outer spaces.
func (c Column) Text(r Row) string {
	if text, guarded := strings.CutPrefix(c.cell(r), "'"); guarded && needsGuard(text) {
		return text
	}
	return strings.TrimSpace(c.cell(r))
}

// ID returns a cell that must be an id.
func (c Column) ID(r Row) (string, error) {
	id := c.Text(r)
	if !utf8.ValidString(id) {
		return "", r.Errorf("%s: %q is not UTF-8; save the file as CSV UTF-8", c.Name, id)
	}
	if rounded.MatchString(strings.TrimSpace(c.cell(r))) {
		const advice = "format the column as text, and enter it again"
		return "", r.Errorf("%s: %s is an id that a spreadsheet has rounded; %s", c.Name, id, advice)
	}
	if err := domain.CheckID(c.Name, id); err != nil {
		return "", r.Errorf("%v", err)
	}
	return id, nil
}
