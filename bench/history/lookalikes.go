package history

import (
	"fmt"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var typographic = strings.NewReplacer("’", "'", "‘", "'", "–", "-", "—", "-")

// looks is the same for ids that a person would take for one.
func looks(id string) string {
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
				if other, alike := firstLike[looks(id)]; !alike {
					firstLike[looks(id)] = id
				} else if len(warnings) < mostWarnings {
					warnings = append(warnings, fmt.Sprintf("line %d: %+q and %+q are rated as two players", e.line, id, other))
				}
			}
		}
	}
	return warnings
}
