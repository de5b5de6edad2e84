package sheet

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// withPoint and withComma are the spellings of a number under each decimal mark.
	withPoint = regexp.MustCompile(`^[-+]?(\d+|[1-9]\d{0,2}([, '’\x{a0}\x{202f}]\d{3})+|)(\.\d+)?([eE][-+]?\d{1,2})?$`)
	withComma = regexp.MustCompile(`^[-+]?(\d+|[1-9]\d{0,2}([. '’\x{a0}\x{202f}]\d{3})+|)(,\d+)?([eE][-+]?\d{1,2})?$`)
)

// readAs returns a number as it reads under a decimal mark.
func readAs(text string, decimal rune) (float64, bool) {
	if decimal == '.' && !withPoint.MatchString(text) || decimal == ',' && !withComma.MatchString(text) {
		return 0, false
	}
	n, err := strconv.ParseFloat(strings.Map(func(r rune) rune {
		if r == decimal {
			return '.'
		} else if !strings.ContainsRune("0123456789+-eE", r) {
			return -1
		}
		return r
	}, text), 64)
	return n, err == nil
}

// Numbers finds a column of numbers. A cell of it that reads in only one way shows how the sheet writes them all.
func (s *Sheet) Numbers(name string) (Column, error) {
	c, err := s.Column(name)
	for i := 0; i < len(s.Rows) && s.decimal == 0; i++ {
		if text := c.digits(s.Rows[i]); strings.ContainsAny(text, ".,") {
			_, point := readAs(text, '.')
			if _, comma := readAs(text, ','); point && !comma {
				s.decimal = '.'
			} else if comma && !point {
				s.decimal = ','
			}
		}
	}
	return c, err
}

func (c Column) digits(r Row) string { return strings.ReplaceAll(c.Text(r), "−", "-") }

// Number returns a cell of a column from [Sheet.Numbers]. It does not guess at one such as 1,500.
func (c Column) Number(r Row) (float64, error) {
	text := c.digits(r)
	marks := strings.Trim(text, "0123456789")
	if n, err := strconv.ParseFloat(text, 64); err == nil && (marks == "" || marks == "." && c.sheet.decimal == '.') {
		return n, nil // as nearly all are
	}
	byPoint, point := readAs(text, '.')
	byComma, comma := readAs(text, ',')
	switch s := c.sheet; {
	case text == "":
		return 0, r.Errorf("%s: is blank, and needs a number", c.Name)
	case !point && !comma:
		return 0, r.Errorf("%s: %.40q is not a number", c.Name, text)
	case !point || comma && s.decimal == ',':
		return byComma, nil
	case !comma || byPoint == byComma || s.decimal == '.' || s.separator != ';' && strings.Contains(text, "."):
		return byPoint, nil
	}
	return 0, r.Errorf("%s: %q may be %v or %v; write it as %v, or with a fourth decimal as %s0",
		c.Name, text, max(byPoint, byComma), min(byPoint, byComma), max(byPoint, byComma), text)
}
