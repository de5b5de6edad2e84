package expression

import (
	"strings"
	"testing"
)

func TestATagIsNeverTrueOrFalse(t *testing.T) {
	for source, refused := range map[string]bool{
		"players[0].tags.mic":                                        true,
		"any(players, .tags.mic)":                                    true,
		"any(players, .tags.mic == true)":                            true,
		"any(players, false != .tags['mic'])":                        true,
		"all(players, not .tags.mic)":                                true,
		"all(players, .mmr > 1 || .tags.mic)":                        true,
		"sum(players, .tags.mic ? 1 : 0) > 1":                        true,
		"count(players, .tags.mic) >= 2":                             true,
		"any(players, .tags.mic == 'true')":                          false,
		"any(players, (.tags.mic == 1) == true)":                     false,
		"sum(players, .tags.mic) >= 2":                               false,
		"len(groupBy(players, .tags.mic)) == 1":                      false,
		"all(players, (.mmr > 1 ? .tags.mic : .tags.chat) == 'yes')": false,
	} {
		_, err := Compile(Check, source, strings.ToLower)
		if (err != nil) != refused || refused && !strings.Contains(err.Error(), "the tag mic is never true or false") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}
