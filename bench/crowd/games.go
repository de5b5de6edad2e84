package crowd

import (
	"embed"
	"strings"

	"github.com/muster/muster/bench/internal/population"
	"github.com/muster/muster/domain"
)

// games has the rules of the manual's recipes, which a test holds them to.
//
//go:embed games
var games embed.FS

// Games lists the kinds of game that have rules of their own here.
func Games() (names []string) {
	files, _ := games.ReadDir("games") // it is embedded
	for _, file := range files {
		names = append(names, strings.TrimSuffix(file.Name(), ".yaml"))
	}
	return names
}

// Game returns the rules of one of [Games].
func Game(name string) (domain.Rules, error) {
	text, err := games.ReadFile("games/" + strings.ToLower(strings.TrimSpace(name)) + ".yaml")
	if err != nil {
		return domain.Rules{}, domain.ErrInvalid.Errorf("%q is not one of the games %s", name, strings.Join(Games(), ", "))
	}
	return domain.ParseRules(text)
}

// recipeTags have values that read well on the dashboard. Any other tag that a constraint needs is made up.
var recipeTags = map[string]population.Tag{
	"version": {Values: map[string]float64{"2.4": 9, "2.3": 1}, Shared: true},
	"modes": {
		Values: map[string]float64{"crowns": 5, "goal": 4, "vault": 2}, Lengths: []float64{2, 2, 1}, Shared: true,
	},
	"clocks":   {Values: map[string]float64{"3+2": 5, "5+0": 4, "10+0": 3, "1+0": 2}, Lengths: []float64{3, 2, 1}},
	"language": {Values: map[string]float64{"en": 6, "de": 2, "fr": 2, "pl": 1}, Shared: true},
	"hero": {Values: equallyLikely(
		"archer", "bard", "baron", "brute", "chef", "clown", "diver", "druid", "duchess", "ghost", "golem", "jester",
		"knight", "mage", "medic", "miner", "monk", "ninja", "pilot", "pirate", "ranger", "robot", "scout", "witch",
	)},
}

func equallyLikely(values ...string) map[string]float64 {
	weights := map[string]float64{}
	for _, value := range values {
		weights[value] = 1
	}
	return weights
}
