package flexmatch

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A phrase is the text of one of Muster's expressions that gives true or false. The zero phrase always holds.
type phrase struct {
	text string
	// joint is its outermost operator, if it needs brackets inside another: && or ||, or the ; of a let.
	joint string
}

func say(format string, args ...any) phrase { return phrase{text: fmt.Sprintf(format, args...)} }

func (p phrase) String() string {
	if p.text == "" {
		return "true"
	}
	return p.text
}

func (p phrase) not() phrase { return say("!(%s)", p) }

// where gives the phrase a variable.
func (p phrase) where(name, value string) phrase {
	if p.text == "" {
		return p
	}
	return phrase{fmt.Sprintf("let %s = %s; %s", name, value, p), ";"}
}

func allOf(parts ...phrase) phrase {
	return joined("&&", slices.DeleteFunc(slices.Clone(parts), func(p phrase) bool { return p.text == "" }))
}

func anyOf(parts ...phrase) phrase {
	if slices.Contains(parts, phrase{}) {
		return phrase{}
	}
	return joined("||", parts)
}

// lineLength is that past which each part of a phrase has a line.
const lineLength = 100

// joined does not say a part twice running.
func joined(operator string, parts []phrase) phrase {
	parts = slices.Compact(slices.Clone(parts))
	switch len(parts) {
	case 0:
		return phrase{}
	case 1:
		return parts[0]
	}
	texts := make([]string, len(parts))
	for i, p := range parts {
		texts[i] = p.text
		if p.joint != "" && p.joint != operator {
			texts[i] = "(" + strings.ReplaceAll(p.text, "\n", "\n    ") + ")"
		}
	}
	text := strings.Join(texts, " "+operator+" ")
	if len(text) > lineLength {
		text = strings.Join(texts, "\n"+operator+" ")
	}
	return phrase{text, operator}
}

func numeral(n float64) string {
	if n > 1e15 || n < -1e15 {
		return strconv.FormatFloat(n, 'e', -1, 64)
	}
	return strconv.FormatFloat(n, 'f', -1, 64)
}

func quotedList(texts []string) string {
	items := make([]string, len(texts))
	for i, text := range texts {
		items[i] = strconv.Quote(text)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

var identifier = regexp.MustCompile(`^[a-zA-Z_]\w*$`)

// tagField reads a tag of the player that stands before it.
func tagField(name string) string {
	if identifier.MatchString(name) {
		return ".tags." + name
	}
	return ".tags[" + strconv.Quote(name) + "]"
}
