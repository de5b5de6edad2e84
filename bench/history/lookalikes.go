package history

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agext/levenshtein"
	"github.com/muster/muster/domain"
	"golang.org/x/text/unicode/norm"
)

var typographic = strings.NewReplacer("’", "'", "‘", "'", "–", "-", "—", "-")

// appearance is the same for ids that a person would take for one.
func appearance(id string) string {
	return strings.TrimSuffix(strings.ToLower(typographic.Replace(norm.NFKC.String(id))), ".")
}

// warnOfLookalikes names ids that may be one player's, typed in two ways. They are not merged, since
// the service tells them apart, and a game's own ids may well differ in letter case alone.
func warnOfLookalikes(entries []*entry) (warnings []string) {
	seen := map[string]bool{}
	firstLike := map[string]string{}
	for _, e := range entries {
		for _, team := range e.Teams {
			for _, id := range team {
				if seen[id] {
					continue
				}
				seen[id] = true
				if other, alike := firstLike[appearance(id)]; !alike {
					firstLike[appearance(id)] = id
				} else if len(warnings) < mostWarnings {
					warnings = append(warnings, fmt.Sprintf("line %d: %+q and %+q are rated as two players", e.line, id, other))
				}
			}
		}
	}
	return warnings
}

const (
	// usualSides is how many of a history's commonest sides the others are compared with.
	usualSides = 16
	// mostSlips is the edit distance of two letters that have changed places.
	mostSlips = 2
)

// warnOfMistypedSides names each side that is spelled nearly as a far commoner one, and plays in its place.
// They are not merged, since a game may well have both dust and dust2.
func warnOfMistypedSides(entries []*entry) (warnings []string) {
	games := map[string]int{}
	for _, e := range entries {
		for _, side := range e.Sides {
			games[domain.Fold(side)]++
		}
	}
	delete(games, "")
	usual := slices.SortedFunc(maps.Keys(games), func(a, b string) int {
		return cmp.Or(games[b]-games[a], cmp.Compare(a, b))
	})
	usual = usual[:min(len(usual), usualSides)]
	seen := map[string]bool{"": true}
	for _, e := range entries {
		for _, spelled := range e.Sides {
			side := domain.Fold(spelled)
			if seen[side] {
				continue
			}
			seen[side] = true
			meant := slices.IndexFunc(usual, func(other string) bool {
				return games[other] >= 2*games[side] && !e.hasSide(other) && isSlipFor(side, other)
			})
			if meant >= 0 && len(warnings) < mostWarnings {
				warnings = append(warnings,
					fmt.Sprintf("line %d: %q and %q are learned as two sides", e.line, spelled, usual[meant]))
			}
		}
	}
	return warnings
}

func (e *entry) hasSide(folded string) bool {
	return slices.ContainsFunc(e.Sides, func(side string) bool { return domain.Fold(side) == folded })
}

// isSlipFor reports whether some text is a slip or two from a word, and has half of it right at least.
func isSlipFor(text, word string) bool {
	return levenshtein.Distance(text, word, nil) <= min(mostSlips, utf8.RuneCountInString(word)/2)
}
